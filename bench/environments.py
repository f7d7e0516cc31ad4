"""Runs a library under a budget of faults: as it is published, and with a fault planted in a copy."""

import argparse
import shutil
import tempfile
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from tools import EVERYPATH, Failure, Summary, cuts_of, explore, output_of


@dataclass(frozen=True)
class Plant:
    """Replaces the only occurrence of a text in a file of the library."""

    name: str
    file: str
    old: str
    new: str


@dataclass(frozen=True)
class Library:
    harness: Path
    source: Path
    # Within `source`.
    files: Sequence[str]
    headers: str
    flags: Sequence[str | Path]


@dataclass(frozen=True)
class Trial:
    flags: Sequence[str]
    # With one, the run must find a bug that takes exactly one fault. Without, it must find none.
    plant: Plant | None = None


def measure(library: Library, trials: Sequence[Trial], seconds: float) -> int:
    """Prints a line for each trial, and returns how many passed."""
    passed = 0
    for trial in trials:
        name = " ".join(trial.flags) + (f", with {trial.plant.name}" if trial.plant else "")
        try:
            print(f"{name}: {judge(trial, run(library, trial, seconds))}", flush=True)
            passed += 1
        except Failure as failure:
            print(f"{name}: FAILED: {failure}", flush=True)
    return passed


def seconds_allowed(description: str | None) -> float:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("seconds", type=float, nargs="?", default=300, help="the most for each run")
    return float(parser.parse_args().seconds)


def run(library: Library, trial: Trial, seconds: float) -> Summary:
    with tempfile.TemporaryDirectory() as name:
        copy, out = shutil.copytree(library.source, Path(name) / "library"), Path(name) / "out"
        if plant := trial.plant:
            text = (copy / plant.file).read_text()
            if text.count(plant.old) != 1:
                raise Failure(f"{plant.file} does not have `{plant.old}` just once")
            (copy / plant.file).write_text(text.replace(plant.old, plant.new))
        program = [*(copy / file for file in library.files), "-I", copy / library.headers, *library.flags]
        summary = explore(
            library.harness, out, *program, *trial.flags, f"--max-time={seconds}", "--tests=new"
        )
        output_of([EVERYPATH, "replay", out, f"--max-time={seconds}"])
        return summary


def judge(trial: Trial, summary: Summary) -> str:
    paths, bugs = summary["paths"], summary["bugs"]
    figures = f"{paths['completed'] + paths['failed']:,} paths in {summary['seconds']:.2f} s"
    figures += f" ({paths['excluded']:,} more excluded)" if paths["excluded"] else ""
    found = "; ".join(f"{bug['kind']} at {Path(bug['file']).name}:{bug['line']}" for bug in bugs)
    if not summary["complete"]:
        raise Failure(f"incomplete after {figures}: {cuts_of(summary)}")
    if not trial.plant:
        if bugs:
            raise Failure(found)
        return f"complete, no bug, {figures}"
    if {bug["faults"] for bug in bugs} != {1}:
        raise Failure(f"{found} shows without a fault" if bugs else "no bug is found")
    return f"{found}, on {paths['failed']:,} of {figures}"
