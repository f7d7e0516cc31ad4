"""The share of a run's time that its checkpoints take, on runs with few waiting paths and with very many.

Comparing runs with and without checkpoints would drown so small a share in noise. So this is the time from
each call for a checkpoint until the workers go on, as if all of them stood still for all of it.
"""

import argparse
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

from race import cost_of
from tools import EVERYPATH, ROOT, Command, Failure, read_summary

TARGET_PERCENT = 3
KINDS = {
    "few waiting, depth first": ["endless_paths.c", "--search=dfs"],
    "the default search": ["endless_paths.c"],
    "solver at work": ["scaling/sorting.c", "-DCOUNT=14"],
    "very many, breadth first": ["scaling/wide.c", "-DDEPTH=40", "--search=bfs"],
}


@dataclass(frozen=True)
class Measurement:
    percent: float
    seconds: float
    waiting: int
    checkpoint_bytes: int


def main() -> int:
    parser = argparse.ArgumentParser(prog="./dev bench checkpoints", description=__doc__)
    parser.add_argument("seconds", type=int, nargs="?", default=35, help="for each kind of run")
    seconds = parser.parse_args().seconds
    print(f"{'run':26} seconds    waiting  checkpoint KiB    cost")
    most = 0.0
    for name, (program, *flags) in KINDS.items():
        try:
            run = measure(ROOT / "bench" / program, flags, seconds)
        except Failure as failure:
            print(f"checkpoints: {name}: {failure}")
            return 1
        size = run.checkpoint_bytes / 1024
        print(f"{name:26} {run.seconds:7.1f} {run.waiting:10,} {size:15,.0f} {run.percent:6.2f}%", flush=True)
        most = max(most, run.percent)
    print(f"checkpoints: at most {most:.2f}% of a run's time; the target is under {TARGET_PERCENT}%")
    return 0 if most < TARGET_PERCENT else 1


def measure(program: Path, flags: list[str], seconds: int) -> Measurement:
    """The waiting paths and the size are those of the last checkpoint, at which the run stopped."""
    with tempfile.TemporaryDirectory() as folder:
        out = Path(folder)
        limits = [f"--max-time={seconds}s", "--tests=none"]
        command: Command = [EVERYPATH, "run", program, *flags, *limits, "--out", out]
        cost_of(command, statuses=(0, 3))
        summary = read_summary(out)
        if not summary.get("resumable") or not summary["checkpoint_seconds"]:
            raise Failure("the run ended before its first checkpoint")
        percent = 100 * summary["checkpoint_seconds"] / summary["seconds"]
        size = (out / "checkpoint").stat().st_size
        return Measurement(percent, summary["seconds"], summary["paths"]["cut"], size)


if __name__ == "__main__":
    sys.exit(main())
