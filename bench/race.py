"""Measures whole processes, and runs everypath and KLEE in turn on the same bitcode."""

import os
import re
import shutil
import statistics
import subprocess
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

from tools import CLANG, EVERYPATH, Command, Failure, Summary, read_summary

KLEE = os.environ.get("KLEE")
# KLEE reads only the bitcode of its own LLVM, so in a race both engines get that.
RACE_CLANG = os.environ.get("KLEE_CLANG", CLANG) if KLEE else CLANG
BASELINE = "run side by side" if KLEE else "recorded"
KLEE_FASTEST = ["--use-forked-solver=false", "--search=dfs", "--output-istats=false", "--output-stats=false"]


@dataclass(frozen=True)
class Cost:
    """Of a process and its children."""

    cpu_seconds: float
    wall_seconds: float
    peak_megabytes: float


@dataclass(frozen=True)
class Result:
    cost: Cost
    paths: int


@dataclass(frozen=True)
class Race:
    ours: Result
    summary: Summary
    klee: Result | None


def race(bitcode: Path, out: Path, runs: int, *, write_tests: bool) -> Race:
    """Takes the medians. Alternating spreads any change in the machine's load over both engines."""
    command: Command = [EVERYPATH, "run", bitcode, "--jobs=1", "--checks=klee", "--out", out]
    ours, theirs = [], []
    for _ in range(runs):
        shutil.rmtree(out, ignore_errors=True)
        ours.append(cost_of([*command, "--tests=all" if write_tests else "--tests=none"]))
        if KLEE:
            theirs.append(run_klee(KLEE, bitcode, [] if write_tests else ["--write-no-tests"]))
    summary = read_summary(out)
    if not summary["complete"]:
        raise Failure(f"everypath does not finish {bitcode.stem}: {summary['cuts'][:3]}")
    klee = Result(median_cost([run.cost for run in theirs]), theirs[0].paths) if theirs else None
    return Race(Result(median_cost(ours), summary["paths"]["completed"]), summary, klee)


def run_klee(klee: str, bitcode: Path, flags: list[str]) -> Result:
    with tempfile.TemporaryDirectory(dir=bitcode.parent) as folder:
        out = Path(folder) / "out"
        cost = cost_of([klee, *KLEE_FASTEST, *flags, f"--output-dir={out}", bitcode])
        totals = dict(re.findall(r"KLEE: done: (.+) = (\d+)", (out / "info").read_text()))
        if totals["partially completed paths"] != "0":
            raise Failure(f"KLEE does not finish {bitcode.stem}: {(out / 'messages.txt').read_text()[-500:]}")
    return Result(cost, int(totals["completed paths"]))


def cost_of(command: Command, statuses: tuple[int, ...] = (0,)) -> Cost:
    with tempfile.TemporaryFile() as log:
        start = time.perf_counter()
        with subprocess.Popen(command, stdin=subprocess.DEVNULL, stdout=log, stderr=log) as process:
            _, status, usage = os.wait4(process.pid, 0)
            process.returncode = os.waitstatus_to_exitcode(status)
        wall_seconds = time.perf_counter() - start
        if process.returncode not in statuses:
            log.seek(0)
            message = log.read().decode(errors="replace").strip()[-500:]
            raise Failure(f"{Path(command[0]).name} exits with {process.returncode}: {message}")
    return Cost(usage.ru_utime + usage.ru_stime, wall_seconds, usage.ru_maxrss / 1024)


def median_cost(costs: list[Cost]) -> Cost:
    return Cost(
        statistics.median(cost.cpu_seconds for cost in costs),
        statistics.median(cost.wall_seconds for cost in costs),
        statistics.median(cost.peak_megabytes for cost in costs),
    )
