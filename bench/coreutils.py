"""Line coverage of GNU coreutils, in the experiment that KLEE is known for.

Each tool is explored on one core with symbolic arguments, a file and standard input. Its tests are replayed
natively in a sandbox, and gcov gives the share of lines that they reach in the tool's own source file.
"""

import argparse
import itertools
import json
import statistics
import subprocess
import sys
import tempfile
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

import coreutils_build as builds
import coreutils_suite
import tools
from tools import EVERYPATH, Command, Failure, Summary

# KLEE 3.3-pre's coverage in 60 s.
KLEE = {
    **{"base64": 93.2, "basename": 100, "cat": 80.4, "comm": 96.0, "cut": 89.3, "dirname": 100, "echo": 82.5},
    **{"expand": 93.3, "expr": 71.6, "fold": 67.0, "head": 59.5, "join": 63.9, "nl": 78.5, "od": 81.2},
    **{"paste": 94.3, "printf": 92.5, "seq": 72.0, "tr": 57.7, "uniq": 76.1, "wc": 57.0},
}
INPUTS = "--sym-args 0 1 10 --sym-args 0 2 2 --sym-files 1 8 --sym-stdin 8 --sym-stdout".split()
BUDGETS = {"time-limit", "memory-limit"}


@dataclass(frozen=True)
class Result:
    coverage: builds.Coverage
    summary: Summary
    replays: Counter[str]


def main() -> int:
    parser = argparse.ArgumentParser(prog="./dev bench coreutils", description=__doc__)
    parser.add_argument("tools", nargs="*", help="by default, the 20 for which KLEE's figure is known")
    parser.add_argument("--others", action="store_true", help="the other tools, beside their own test suite")
    parser.add_argument("--seconds", type=float, help="for each tool: 60, or 10 with --others")
    parser.add_argument("--at-once", type=int, default=tools.CORES, help="how many tools run at a time")
    parser.add_argument("--keep", type=Path, help="a folder in which to leave each tool's results")
    options = parser.parse_args()
    builds.build()
    with tempfile.TemporaryDirectory() as scratch:
        # The first run compiles the runtime, which is no part of any tool's time.
        tools.explore(builds.executable(builds.PLAIN, "true"), Path(scratch) / "out")
    others = [name for name in builds.all_tools() if name not in KLEE]
    names = options.tools or (others if options.others else list(KLEE))
    seconds = options.seconds or (10 if options.others else 60)
    suite = coreutils_suite.coverage() if options.others else {}
    peer = "suite" if options.others else "KLEE"
    print(f"{'tool':10} {'lines':>6} {peer:>6} {'paths':>8} {'tests':>6} {'differ':>6} {'bugs':>4}  cuts")
    ours, theirs, replays = [], [], Counter[str]()
    with tempfile.TemporaryDirectory() as scratch, ThreadPoolExecutor(options.at_once) as pool:
        folders = [(options.keep or Path(scratch)).resolve() / name for name in names]
        for name, result in zip(names, pool.map(measure, folders, itertools.repeat(seconds)), strict=True):
            ours.append(result.coverage.percent)
            theirs.append(suite.get(result.coverage.object_name, 0) if options.others else KLEE.get(name, 0))
            replays += result.replays
            print(row(name, result, theirs[-1]), flush=True)
    compared = replays["agree"] + replays["differ"]
    share = replays["agree"] / max(compared, 1)
    print(f"{replays['agree']} of {compared} tests replay as predicted ({share:.2%})")
    means = f"{statistics.mean(ours):.1f}% of lines in {seconds:g} s ({peer}: {statistics.mean(theirs):.1f}%)"
    print(f"coreutils: {means}, mean of {len(names)} tools")
    return 0


def measure(folder: Path, seconds: float) -> Result:
    name, out, counts = folder.name, folder / "out", folder / "counts"
    counts.mkdir(parents=True, exist_ok=True)
    for old in counts.iterdir():
        old.unlink()
    environment = ["--env", f"GCOV_PREFIX={counts}", "--env", "GCOV_PREFIX_STRIP=99"]
    flags = [f"--max-time={seconds}", "--max-memory=4G", "--tests=new", *environment, "--", *INPUTS]
    summary = tools.explore(builds.executable(builds.PLAIN, name), out, *flags)
    native = builds.executable(builds.COUNTING, name)
    command: Command = [EVERYPATH, "replay", out, "--binary", native, "--writable", counts]
    done = subprocess.run([*command, "--jobs=1", "--max-time=1", "--json"], capture_output=True)
    (folder / "replay.json").write_bytes(done.stdout)
    if done.returncode not in (0, 1, 3):
        raise Failure(f"{name}: replay exits with {done.returncode}: {done.stderr.decode(errors='replace')}")
    totals = json.loads(done.stdout)
    return Result(
        builds.coverage_in(counts), summary, Counter({key: totals[key] for key in ("agree", "differ")})
    )


def row(name: str, result: Result, theirs: float) -> str:
    summary, cuts = result.summary, Counter[str]()
    for cut in summary["cuts"]:
        if cut["reason"] not in BUDGETS:
            cuts[cut["message"]] += cut["count"]
    paths = summary["paths"]["completed"] + summary["paths"]["failed"]
    figures = f"{result.coverage.percent:6.1f} {theirs:6.1f} {paths:8} {summary['tests']['written']:6}"
    reasons = "; ".join(f"{message} ({count})" for message, count in cuts.most_common(3))
    return f"{name:10} {figures} {result.replays['differ']:6} {len(summary['bugs']):4}  {reasons}"


if __name__ == "__main__":
    try:
        sys.exit(main())
    except Failure as failure:
        sys.exit(f"coreutils: {failure}")
