"""Proves that zlib's adler32 equals that of the crate zlib-rs, on up to 8 bytes.

They agree on running checksums whose halves are below the modulus, which are all that either returns.
Fails unless that is proved, and unless they are told apart on other values, with an input that replays.
"""

import argparse
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from sources import debian_source
from tools import EVERYPATH, Command, Failure, output_of, read_summary

MOST_BYTES = 8
STATUSES = {"proved": 0, "refuted": 1}
# Without its default features the crate runs its portable code, whatever the processor.
MANIFEST = """[package]
name = "checksum"
edition = "2021"
[lib]
path = "lib.rs"
[dependencies]
zlib-rs = { version = "=0.6.10", default-features = false }
[workspace]
"""
LIBRARY = """fn adler32(start: u32, data: &[u8]) -> u32 {
    zlib_rs::adler32::adler32(start, data)
}

fn is_checksum(start: u32, _data: &[u8]) -> bool {
    (start & 0xffff < 65521) & (start >> 16 < 65521)
}
"""


def compare(package: Path, expected: str, limit: float, *flags: str) -> float:
    """Gives the seconds that it took, with compiling."""
    zlib, out = debian_source("zlib", "1.2.13.dfsg"), package / expected
    sides: Command = [f"{zlib / 'adler32.c'}:adler32", f"{package}:adler32"]
    options: Command = [
        f"--max-elements={MOST_BYTES}",
        f"--max-time={limit}",
        "--clang-flag=-w",
        "--out",
        out,
    ]
    command: Command = [EVERYPATH, "equiv", *sides, *options, *flags]
    start = time.monotonic()
    done = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, text=True, errors="replace")
    seconds = time.monotonic() - start
    if done.returncode != STATUSES[expected] or read_summary(out)["proofs"][-1]["verdict"] != expected:
        report = (done.stdout + done.stderr).strip()[-500:]
        raise Failure(f"it is not {expected}; everypath exits with {done.returncode}: {report}")
    return seconds


def measure(limit: float = 120) -> tuple[float, float]:
    """The seconds for the proof and for the refutation."""
    with tempfile.TemporaryDirectory() as name:
        package = Path(name)
        (package / "Cargo.toml").write_text(MANIFEST)
        (package / "lib.rs").write_text(LIBRARY)
        proving = compare(package, "proved", limit, "--requires=is_checksum")
        refuting = compare(package, "refuted", limit)
        output_of([EVERYPATH, "replay", package / "refuted"])
    return proving, refuting


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("seconds", type=float, nargs="?", default=120, help="for each comparison")
    try:
        proving, refuting = measure(parser.parse_args().seconds)
    except Failure as failure:
        print(f"FAILED: {failure}")
        return 1
    print(
        f"zlib's adler32 equals zlib-rs's on up to {MOST_BYTES} bytes, proved in {proving:.1f} s; "
        f"on a start that is no checksum they differ, shown in {refuting:.1f} s"
    )
    return 0


if __name__ == "__main__":
    sys.exit(main())
