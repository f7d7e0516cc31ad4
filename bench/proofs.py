"""Times proofs about real code, and about a loop and a caller of our own.

Fails unless each is proved in time, and is refuted, with an input that replays, once one line has a fault.
"""

import argparse
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path

from sources import debian_source
from tools import EVERYPATH, ROOT, Command, Failure, confirm_bugs, read_summary

HARNESSES = ROOT / "bench/proofs"
STATUSES = {"proved": 0, "refuted": 1}


@dataclass(frozen=True)
class Fault:
    """Text that occurs once in a source file, and what a copy has in its place."""

    file: Path
    right: str
    wrong: str


@dataclass(frozen=True)
class Proof:
    files: list[Path]
    flags: Command
    fault: Fault
    entry: str = "main"


def crc32() -> Proof:
    zlib = debian_source("zlib", "1.2.13.dfsg")
    fault = Fault(
        zlib / "crc32.c", "return crc ^ 0xffffffff;\n}\n\n#endif\n\n", "return crc;\n}\n\n#endif\n\n"
    )
    return Proof([HARNESSES / "crc32.c", fault.file], ["-I", zlib], fault)


def hash_block(name: str, right: str, wrong: str) -> Proof:
    """The fault is in gnulib's side."""
    coreutils, libmd = debian_source("coreutils", "9.1"), debian_source("libmd", "1.0.4")
    files = [
        HARNESSES / "hashes.c",
        *(coreutils / f"lib/{file}.c" for file in ("md5", "sha1", "sha256")),
        *(libmd / f"src/{file}.c" for file in ("md5", "sha1", "sha2")),
    ]
    flags: Command = ["-I", HARNESSES, "-I", coreutils, "-I", libmd / "include"]
    return Proof(files, flags, Fault(coreutils / f"lib/{name}.c", right, wrong), f"{name}_spec")


def own(name: str, right: str, wrong: str, *flags: str) -> Proof:
    return Proof([HARNESSES / name], flags, Fault(HARNESSES / name, right, wrong))


WITHOUT_SPEC, WITH_SPEC = "caller without a spec", "caller with a spec"
PROOFS: dict[str, Callable[[], Proof]] = {
    "zlib's crc32": crc32,
    "MD5": lambda: hash_block("md5", "17, 0xffff5bb1", "16, 0xffff5bb1"),
    "SHA-1": lambda: hash_block("sha1", "F4, K4, M(62)", "F3, K4, M(62)"),
    "SHA-256": lambda: hash_block("sha256", "K(40), M(40)", "K(41), M(40)"),
    "sum by invariant": lambda: own("sum.c", "sum += 3;", "sum += done == 5 ? 4 : 3;"),
    WITHOUT_SPEC: lambda: own("product.c", "a >= modulus - b", "a > modulus - b"),
    # Here the fault is in the spec. It claims too much, and would let the caller's proof pass.
    WITH_SPEC: lambda: own("product.c", "b, modulus) < modulus)", "b, modulus) < modulus - 1)", "-DUSE_SPEC"),
}


def verify(proof: Proof, expected: str, out: Path, limit: float) -> float:
    """Gives the seconds that it took, with compiling."""
    options: Command = ["--entry", proof.entry, f"--max-time={limit}", "--out", out]
    command: Command = [EVERYPATH, "verify", *proof.files, *proof.flags, "--clang-flag=-w", *options]
    start = time.monotonic()
    done = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, text=True, errors="replace")
    seconds = time.monotonic() - start
    report = done.stdout + done.stderr
    if done.returncode != STATUSES[expected] or f"\n{expected}: " not in f"\n{report}":
        raise Failure(
            f"it is not {expected}; everypath exits with {done.returncode}: {report.strip()[-500:]}"
        )
    verdict = next(it["verdict"] for it in read_summary(out)["proofs"] if it["name"] == proof.entry)
    if (verdict == "proved") != (expected == "proved"):
        raise Failure(f"`{proof.entry}` is {verdict}")
    if seconds > limit:
        raise Failure(f"it takes {seconds:.0f} s")
    return seconds


def with_fault(proof: Proof, scratch: Path) -> Proof:
    fault = proof.fault
    text = fault.file.read_bytes()
    if text.count(fault.right.encode()) != 1:
        raise Failure(f"{fault.file.name} does not have {fault.right!r} exactly once")
    copy = scratch / fault.file.name
    copy.write_bytes(text.replace(fault.right.encode(), fault.wrong.encode()))
    files = [copy if file == fault.file else file for file in proof.files]
    return replace(proof, files=files, flags=[*proof.flags, f"--clang-flag=-iquote{fault.file.parent}"])


def measure(proof: Proof, limit: float) -> tuple[float, float]:
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        proving = verify(proof, "proved", scratch / "right", limit)
        out = scratch / "wrong"
        refuting = verify(with_fault(proof, scratch), "refuted", out, limit)
        folders = {(out / bug["test"]).parent for bug in read_summary(out)["bugs"]}
        if not folders or not all(confirm_bugs(read_summary(folder), folder) for folder in folders):
            raise Failure("the fault is refuted without a test")
    return proving, refuting


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("seconds", type=float, nargs="?", default=60, help="for each proof")
    limit = parser.parse_args().seconds
    times: dict[str, float] = {}
    print(f"{'proof':24}{'proved':>10}{'fault refuted':>16}")
    for name, prepare in PROOFS.items():
        try:
            times[name], refuting = measure(prepare(), limit)
            print(f"{name:24}{times[name]:8.2f} s{refuting:14.2f} s", flush=True)
        except Failure as failure:
            print(f"{name:24}FAILED: {failure}", flush=True)
    if len(times) < len(PROOFS):
        print(f"{len(times)} of {len(PROOFS)} proofs hold and are refuted with a fault")
        return 1
    gain = times[WITHOUT_SPEC] / times[WITH_SPEC]
    print(
        f"{len(times)} of {len(PROOFS)} proofs hold and are refuted with a fault, "
        f"the slowest in {max(times.values()):.1f} s; the spec makes its caller's proof {gain:.1f}x as fast"
    )
    return 0 if gain > 1 else 1


if __name__ == "__main__":
    sys.exit(main())
