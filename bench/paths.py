"""CPU seconds to explore every path of the programs in tests/paths, against KLEE's.

Both engines start from bitcode, use one job and write every test. KLEE's times are those recorded in
expected.json, unless $KLEE names a binary to run side by side; $KLEE_CLANG then names the compiler whose
bitcode it reads. The recorded times come from another machine, so they are good to about a factor of two.
"""

import argparse
import json
import os
import resource
import shutil
import statistics
import sys
import tempfile
from pathlib import Path

from tools import CLANG, EVERYPATH, HEADERS, ROOT, Command, Failure, Summary, output_of, read_summary

PROGRAMS = ROOT / "tests/paths"
KLEE_FASTEST = ["--use-forked-solver=false", "--search=dfs", "--output-istats=false", "--output-stats=false"]
# Below this, KLEE's time is its start-up.
SHORTEST_COUNTED = 0.1


def main() -> int:
    parser = argparse.ArgumentParser(prog="./dev bench paths", description=__doc__)
    parser.add_argument("--runs", type=int, default=5, help="the median of this many counts")
    runs = parser.parse_args().runs
    ratios, speed = [], 0.0
    print(f"{'program':16} {'paths':>6} {'everypath':>11} {'KLEE':>9} {'ratio':>8}")
    for name, expected in json.loads((PROGRAMS / "expected.json").read_text()).items():
        with tempfile.TemporaryDirectory() as folder:
            scratch = Path(folder)
            bitcode, out = compile_program(CLANG, name, scratch), scratch / "out"
            ours = median_seconds(
                [EVERYPATH, "run", bitcode, "--jobs=1", "--tests=all", "--out", out], out, runs
            )
            summary = read_summary(out)
            check(name, summary, expected, out)
            theirs = klee_seconds(name, scratch) or expected["klee_cpu_seconds"]
        counts = expected["klee_cpu_seconds"] > SHORTEST_COUNTED
        if counts:
            ratios.append(theirs / ours)
        if name == "sieve":
            speed = summary["instructions"] / ours
        row = f"{name:16} {expected['paths']:6} {ours:9.3f} s {theirs:7.2f} s {theirs / ours:7.1f}x"
        print(row if counts else f"{row}  (not counted)", flush=True)
    baseline = "run side by side" if os.environ.get("KLEE") else "recorded"
    print(f"sieve: {speed / 1e6:.0f} million instructions a second")
    print(
        f"paths: {statistics.geometric_mean(ratios):.1f}x KLEE ({baseline}; geometric mean of {len(ratios)})"
    )
    return 0


def compile_program(clang: str, name: str, scratch: Path) -> Path:
    bitcode = scratch / f"{name}.bc"
    output_of([clang, "-O0", "-g", "-c", "-emit-llvm", "-I", HEADERS, PROGRAMS / f"{name}.c", "-o", bitcode])
    return bitcode


def median_seconds(command: Command, out: Path, runs: int) -> float:
    """User and system time of the whole process and its children."""
    times = []
    for _ in range(runs):
        shutil.rmtree(out, ignore_errors=True)
        before = resource.getrusage(resource.RUSAGE_CHILDREN)
        output_of(command)
        after = resource.getrusage(resource.RUSAGE_CHILDREN)
        times.append(after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime)
    return statistics.median(times)


def klee_seconds(name: str, scratch: Path) -> float | None:
    if not (klee := os.environ.get("KLEE")):
        return None
    bitcode, out = compile_program(os.environ.get("KLEE_CLANG", CLANG), name, scratch), scratch / "klee"
    return median_seconds([klee, *KLEE_FASTEST, f"--output-dir={out}", bitcode], out, runs=1)


def check(name: str, summary: Summary, expected: dict[str, float], out: Path) -> None:
    constraints = summary["most_constrained"]["constraints"]
    for what, got, wanted in [
        ("complete", summary["complete"], True),
        ("paths", summary["paths"]["completed"], expected["paths"]),
        ("tests", len(list(out.glob("*.ktest"))), expected["paths"]),
        ("most constraints", constraints, expected.get("constraints", constraints)),
    ]:
        if got != wanted:
            raise Failure(f"{name}: {what} is {got}, and should be {wanted}")


if __name__ == "__main__":
    try:
        sys.exit(main())
    except Failure as failure:
        sys.exit(f"paths: {failure}")
