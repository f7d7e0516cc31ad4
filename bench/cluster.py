"""One Dask worker against two on a run of a minute, and the cost of a unit of work. Needs a quiet machine."""

import argparse
import subprocess
import sys
import tempfile
from pathlib import Path

from tools import EVERYPATH, ROOT, Failure, Summary, read_summary

LEAST_SPEED_UP = 1.6


def run(name: str, count: int, *flags: str) -> Summary:
    with tempfile.TemporaryDirectory() as scratch:
        out, program = Path(scratch) / "out", ROOT / "bench/scaling/sorting.c"
        command = [str(EVERYPATH), "run", str(program), f"-DCOUNT={count}", f"--out={out}", *flags]
        done = subprocess.run([*command, "--tests=new", "--profile"], capture_output=True, text=True)
        if done.returncode != 0 or not (summary := read_summary(out))["complete"]:
            raise Failure(f"{name} is incomplete: {done.stderr[-500:]}")
    print(f"{name}: {summary['paths']['completed']:,} paths in {summary['seconds']:.1f} s")
    for line in done.stderr.splitlines():
        if "work unit" in line or line.startswith("  "):
            print(f"  {line}", flush=True)
    return summary


def main() -> int:
    parser = argparse.ArgumentParser(prog="./dev bench cluster", description=__doc__)
    parser.add_argument("count", type=int, nargs="?", default=10, help="how many numbers are sorted")
    count = parser.parse_args().count
    run("first start-up", 2, "--cluster=local", "--jobs=1")
    run("start-up", 2, "--cluster=local", "--jobs=1")
    alone = run("no cluster, one job", count, "--jobs=1")
    one = run("one worker", count, "--cluster=local", "--jobs=1")
    two = run("two workers", count, "--cluster=local", "--jobs=2")
    if not alone["paths"] == one["paths"] == two["paths"]:
        raise Failure("the runs have different paths")
    speed_up = one["seconds"] / two["seconds"]
    print(f"two workers are {speed_up:.2f}x as fast as one (target: {LEAST_SPEED_UP}x)")
    return 0 if speed_up >= LEAST_SPEED_UP else 1


if __name__ == "__main__":
    sys.exit(main())
