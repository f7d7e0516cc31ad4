"""How time and memory grow with the work and shrink with the jobs. Needs a quiet machine with two cores."""

import argparse
import itertools
import shutil
import sys
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from race import Cost, cost_of, median_cost
from scoreboard import chosen
from tools import CLANG, EVERYPATH, HEADERS, ROOT, Failure, Summary, output_of, read_summary

PROGRAMS = ROOT / "bench/scaling"
LEAST_SPEED_UP = 1.7
MOST_WAITING_MEGABYTES = 2048
MOST_GROWTH = 10
# A tenfold run also has deeper paths and misses the processor's caches more.
GROWTH_TOLERANCE = 1.3
MOST_START_UP_SECONDS = 0.1
LEAST_INSTRUCTIONS_A_SECOND = 150e6


@dataclass(frozen=True)
class Figure:
    text: str
    on_target: bool


@dataclass(frozen=True)
class Bench:
    scratch: Path
    quick: bool

    def compile(self, source: Path, *defines: str) -> Path:
        bitcode = self.scratch / "program.bc"
        flags = ["-O0", "-g", "-c", "-emit-llvm", f"-I{HEADERS}", *(f"-D{define}" for define in defines)]
        output_of([CLANG, *flags, source, "-o", bitcode])
        return bitcode

    def run(self, program: Path, *flags: str, jobs: int = 1) -> tuple[Cost, Summary]:
        out = self.scratch / "out"
        shutil.rmtree(out, ignore_errors=True)
        cost = cost_of([EVERYPATH, "run", program, f"--jobs={jobs}", "--out", out, *flags])
        summary = read_summary(out)
        if not summary["complete"]:
            raise Failure(f"a run is incomplete: {summary['stopped_by'] or summary['cuts'][:3]}")
        return cost, summary


def main() -> int:
    measures = {"jobs": jobs, "waiting": waiting, "growth": growth, "start": start, "concrete": concrete}
    parser = argparse.ArgumentParser(prog="./dev bench scaling", description=__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME", help=f"only these: {', '.join(measures)}")
    parser.add_argument("--quick", action="store_true", help="use sizes too small to judge by")
    arguments = parser.parse_args()
    verdicts = []
    with tempfile.TemporaryDirectory() as scratch:
        for name in chosen(arguments.names, measures):
            for figure in measures[name](Bench(Path(scratch), arguments.quick)):
                print(f"{'ok' if figure.on_target else 'MISSED':7}{figure.text}", flush=True)
                verdicts.append(figure.on_target)
    print(f"scaling: {sum(verdicts)} of {len(verdicts)} figures are on target")
    return 0


def jobs(bench: Bench) -> Iterator[Figure]:
    """Grows each program until one job needs long enough."""
    for name, macro, first in [("wide", "DEPTH", 14), ("sorting", "COUNT", 6)]:
        for size in itertools.count(first):
            program = bench.compile(PROGRAMS / f"{name}.c", f"{macro}={size}")
            one, alone = bench.run(program, "--tests=none")
            if bench.quick or one.wall_seconds > 5:
                break
        two, together = bench.run(program, "--tests=none", jobs=2)
        if alone["paths"] != together["paths"]:
            raise Failure(f"{name}: one job finds {alone['paths']}, and two find {together['paths']}")
        speed_up = one.wall_seconds / two.wall_seconds
        yield Figure(
            f"two jobs on {name}, {alone['paths']['completed']:,} paths: {speed_up:.2f}x "
            f"({one.wall_seconds:.1f} s to {two.wall_seconds:.1f} s)",
            speed_up >= LEAST_SPEED_UP,
        )


def waiting(bench: Bench) -> Iterator[Figure]:
    depth = 14 if bench.quick else 20
    program = bench.compile(PROGRAMS / "wide.c", f"DEPTH={depth}")
    cost, summary = bench.run(program, "--search=bfs", "--tests=none")
    if summary["paths"]["completed"] != 2**depth:
        raise Failure(f"wide has {summary['paths']['completed']} paths, and should have {2**depth}")
    yield Figure(
        f"{2**depth:,} waiting paths, breadth first: {cost.peak_megabytes:,.0f} MB, "
        f"{cost.cpu_seconds:.1f} s, {summary['rebuilt_paths']:,} rebuilt",
        cost.peak_megabytes < MOST_WAITING_MEGABYTES,
    )


def growth(bench: Bench) -> Iterator[Figure]:
    for what, name, macro, size in [
        ("paths", "branches", "PATHS", 50_000),
        ("loop length", "loop", "LENGTH", 2_000),
        ("object size", "object", "SIZE", 100_000),
    ]:
        size //= 20 if bench.quick else 1
        small, large = (
            bench.run(bench.compile(PROGRAMS / f"{name}.c", f"{macro}={value}"), "--tests=none")[0]
            for value in (size, size * 10)
        )
        time, memory = large.cpu_seconds / small.cpu_seconds, large.peak_megabytes / small.peak_megabytes
        yield Figure(
            f"ten times the {what}, from {size:,}: {time:.1f}x the time ({large.cpu_seconds:.2f} s), "
            f"{memory:.1f}x the memory ({large.peak_megabytes:.0f} MB)",
            max(time, memory) <= MOST_GROWTH * GROWTH_TOLERANCE,
        )


def start(bench: Bench) -> Iterator[Figure]:
    """The first run warms the caches."""
    costs = [bench.run(PROGRAMS / "trivial.c")[0] for _ in range(3 if bench.quick else 12)]
    seconds = median_cost(costs[1:]).wall_seconds
    yield Figure(
        f"a trivial .c file, clang included: {seconds * 1000:.0f} ms", seconds < MOST_START_UP_SECONDS
    )


def concrete(bench: Bench) -> Iterator[Figure]:
    for source in (ROOT / "tests/paths/sieve.c", PROGRAMS / "calls.c"):
        program = bench.compile(source)
        for checks in ("klee", "all"):
            runs = [bench.run(program, f"--checks={checks}") for _ in range(1 if bench.quick else 5)]
            speed = runs[0][1]["instructions"] / median_cost([cost for cost, _ in runs]).cpu_seconds
            yield Figure(
                f"{source.stem}, --checks={checks}: {speed / 1e6:.0f} million instructions a second",
                speed >= LEAST_INSTRUCTIONS_A_SECOND,
            )


if __name__ == "__main__":
    try:
        sys.exit(main())
    except Failure as failure:
        sys.exit(f"scaling: {failure}")
