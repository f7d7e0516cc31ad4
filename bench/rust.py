"""Explores published Rust crates, through our harnesses, `cargo fuzz` targets and their own Kani harnesses.

Fails if a path is cut, a test does not replay natively, or a known bug is missed.
"""

import argparse
import json
import re
import shutil
import subprocess
import sys
import time
from pathlib import Path

from sources import FOLDER, crate_source
from tools import EVERYPATH, ROOT, Command, Failure, Summary, confirm_bugs, cuts_of, read_summary

# Cargo writes a lock file and its builds beside each package, so the packages are copied.
WORK = FOLDER / "rust"
ROUND_TRIP, OVERFLOW = "base64_round_trip", "smallvec_insert_many"
LONGEST_START = 1.0
# Each has the harnesses that rightly fail. This one equates two errors that differ in `is_signed`.
WITH_KANI_HARNESSES: dict[tuple[str, str], set[str]] = {
    ("bitcoin-units", "0.1.101"): {"bitcoin_units::amount::verification::s_amount_add_homomorphic"},
    ("virtio-queue", "0.17.0"): set(),
}


def main() -> int:
    argparse.ArgumentParser(prog="./dev bench rust", description=__doc__).parse_args()
    shutil.copytree(ROOT / "bench/rust", WORK, dirs_exist_ok=True)
    harnesses = explore_crates()
    if [proof["verdict"] for proof in only(WORK / "crates", ROUND_TRIP, "--prove")[0]["proofs"]] != [
        "proved"
    ]:
        raise Failure(f"{ROUND_TRIP} is not proved")
    print(f"{ROUND_TRIP}: proved")
    if not (bugs := confirm_bugs(*only(WORK / "old", OVERFLOW))):
        raise Failure("the overflow in smallvec 1.6.0 is not found")
    print(f"smallvec 1.6.0: {bugs}")
    explore_fuzz_targets()
    kani = [
        run_kani_harnesses(crate, version, wrong) for (crate, version), wrong in WITH_KANI_HARNESSES.items()
    ]
    if subprocess.run([sys.executable, "-B", ROOT / "bench/rust_adler32.py"]).returncode != 0:
        raise Failure("adler32 is not proved equal")
    start = time_to_start()
    if start >= LONGEST_START:
        raise Failure(f"a second run takes {start:.2f} s to start exploring")
    print(f"rust: {harnesses} harnesses complete, {sum(kani)} of Kani's decided; restart in {start:.2f} s")
    return 0


def cargo_everypath(package: Path, *flags: str) -> dict[str, tuple[Summary, Path]]:
    """The summary and the folder of each harness."""
    out = package / "out"
    shutil.rmtree(out, ignore_errors=True)
    command: Command = [EVERYPATH, "cargo", "--jobs=1", "--out", out, *flags]
    done = subprocess.run(command, cwd=package, capture_output=True, text=True)
    if done.returncode not in (0, 1, 3):
        raise Failure(f"everypath exits with {done.returncode}: {done.stderr.strip()[-500:]}")
    folders = {entry["name"]: out / entry["folder"] for entry in read_summary(out)["functions"]}
    return {name: (read_summary(folder), folder) for name, folder in folders.items()}


def only(package: Path, harness: str, *flags: str) -> tuple[Summary, Path]:
    (result,) = cargo_everypath(package, harness, *flags).values()
    return result


def expect_complete_and_replayed(name: str, summary: Summary, out: Path) -> None:
    if not summary["complete"]:
        raise Failure(f"{name} is incomplete: {cuts_of(summary)}")
    done = subprocess.run([EVERYPATH, "replay", out, "--json"], capture_output=True, text=True)
    counts = re.findall(r'"(?:differ|unconfirmed)":(\d+)', done.stdout)
    if counts != ["0", "0"]:
        raise Failure(f"{name} does not replay: {(done.stderr + done.stdout)[-500:]}")
    print(f"{name:72} {summary['tests']['written']:5} tests replayed, {len(summary['bugs'])} failing")


def explore_crates() -> int:
    results = cargo_everypath(WORK / "crates")
    for name, (summary, out) in results.items():
        expect_complete_and_replayed(name, summary, out)
        if summary["bugs"]:
            raise Failure(f"{name} has a bug: {json.dumps(summary['bugs'][0])}")
    return len(results)


def explore_fuzz_targets() -> None:
    results = cargo_everypath(WORK / "fuzz")
    for name, line in [("bytes", 5), ("structured", 11)]:
        summary, out = results[name]
        expect_complete_and_replayed(f"fuzz target {name}", summary, out)
        if [(bug["kind"], bug["line"]) for bug in summary["bugs"]] != [("panic", line)]:
            raise Failure(f"the fuzz target {name} should panic at line {line}")


def run_kani_harnesses(crate: str, version: str, wrong: set[str]) -> int:
    package = WORK / crate
    if not package.exists():
        shutil.copytree(crate_source(crate, version), package)
        # Otherwise Cargo takes it for a forgotten member of the workspace above it.
        with (package / "Cargo.toml").open("a") as manifest:
            manifest.write("\n[workspace]\n")
    results = cargo_everypath(package)
    for name, (summary, out) in results.items():
        expect_complete_and_replayed(name, summary, out)
    if {name for name, (summary, _) in results.items() if summary["bugs"]} != wrong:
        raise Failure(f"the harnesses of {crate} that should fail are {sorted(wrong)}")
    print(f"{crate} {version}: {len(results) - len(wrong)} of {len(results)} Kani harnesses pass")
    return len(results)


def time_to_start() -> float:
    """The whole of a run that explores next to nothing, at its best of three."""
    times = []
    for _ in range(3):
        started = time.monotonic()
        only(WORK / "crates", OVERFLOW)
        times.append(time.monotonic() - started)
    return min(times)


if __name__ == "__main__":
    try:
        sys.exit(main())
    except Failure as failure:
        sys.exit(f"rust: {failure}")
