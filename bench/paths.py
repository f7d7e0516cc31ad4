"""CPU seconds to explore every path of the programs in tests/paths, against KLEE's.

Both engines start from bitcode, use one job, make KLEE's checks and write every test. KLEE's times are those
recorded in expected.json, unless $KLEE names a binary. The two then run in turn, on the same bitcode from
$KLEE_CLANG. The recorded times come from another machine, so they are good to about a factor of two.
"""

import argparse
import json
import sys
import tempfile
from pathlib import Path

from race import BASELINE, RACE_CLANG, Race, race
from scoreboard import Row, add_race_flags, chosen, print_heading, print_row, print_totals
from tools import HEADERS, ROOT, Failure, output_of

PROGRAMS = ROOT / "tests/paths"
# Below this, KLEE's time is its start-up.
SHORTEST_COUNTED = 0.1


def main() -> int:
    parser = argparse.ArgumentParser(prog="./dev bench paths", description=__doc__)
    add_race_flags(parser)
    parser.add_argument("--no-tests", action="store_true", help="neither engine writes tests")
    arguments = parser.parse_args()
    write_tests = not arguments.no_tests
    programs = json.loads((PROGRAMS / "expected.json").read_text())
    rows, speed = [], None
    print_heading()
    for name in chosen(arguments.names, programs):
        expected = programs[name]
        with tempfile.TemporaryDirectory() as folder:
            bitcode, out = Path(folder) / f"{name}.bc", Path(folder) / "out"
            source = PROGRAMS / f"{name}.c"
            output_of([RACE_CLANG, "-O0", "-g", "-c", "-emit-llvm", "-I", HEADERS, source, "-o", bitcode])
            raced = race(bitcode, out, arguments.runs, write_tests=write_tests)
            check(name, raced, expected, out, tests=expected["paths"] if write_tests else 0)
        seconds, megabytes = expected["klee_cpu_seconds" + ("" if write_tests else "_no_tests")], None
        if raced.klee:
            seconds, megabytes = raced.klee.cost.cpu_seconds, raced.klee.cost.peak_megabytes
        counted = expected["klee_cpu_seconds"] > SHORTEST_COUNTED
        rows.append(Row(name, raced.ours.paths, raced.ours.cost, seconds, megabytes, counted))
        print_row(rows[-1])
        if name == "sieve":
            speed = raced.summary["instructions"] / raced.ours.cost.cpu_seconds
    if speed:
        print(f"sieve: {speed / 1e6:.0f} million instructions a second")
    tests = "every test" if write_tests else "no tests"
    print_totals("paths", rows, f"{BASELINE}, {tests} written", arguments.save)
    return 0


def check(name: str, raced: Race, expected: dict[str, float], out: Path, tests: int) -> None:
    constraints = raced.summary["most_constrained"]["constraints"]
    for what, got, wanted in [
        ("paths", raced.ours.paths, expected["paths"]),
        ("KLEE's paths", (raced.klee or raced.ours).paths, expected["paths"]),
        ("tests", len(list(out.glob("*.ktest"))), tests),
        ("most constraints", constraints, expected.get("constraints", constraints)),
    ]:
        if got != wanted:
            raise Failure(f"{name}: {what} is {got}, and should be {wanted}")


if __name__ == "__main__":
    try:
        sys.exit(main())
    except Failure as failure:
        sys.exit(f"paths: {failure}")
