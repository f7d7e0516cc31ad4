"""Paths, time and memory of 2 to 20 nodes on a line, with one lost packet.

Fails unless each run is complete and clean, and each further node adds as many paths as the one before.
"""

import argparse
import sys
import tempfile
from itertools import pairwise
from pathlib import Path

from race import cost_of
from tools import EVERYPATH, ROOT, Command, Failure, cuts_of, read_summary

NODE_COUNTS = range(2, 21)


def main() -> int:
    argparse.ArgumentParser(prog="./dev bench network", description=__doc__).parse_args()
    try:
        # The first run fills the cache of compiled code.
        measure(NODE_COUNTS[0])
        print("nodes  paths  seconds    MiB")
        paths = []
        for nodes in NODE_COUNTS:
            count, seconds, mebibytes = measure(nodes)
            print(f"{nodes:5} {count:6} {seconds:8.2f} {mebibytes:6.0f}")
            paths.append(count)
    except Failure as failure:
        print(f"network: {failure}")
        return 1
    steps = {later - earlier for earlier, later in pairwise(paths)}
    growth = f"{min(steps)} more for each node" if len(steps) == 1 else "which is not linear"
    print(f"network: {paths[-1]} paths for {NODE_COUNTS[-1]} nodes, {growth}")
    return 0 if len(steps) == 1 else 1


def measure(nodes: int) -> tuple[int, float, float]:
    """Returns the paths, with those that were left as repetitions, the CPU time and the peak memory."""
    with tempfile.TemporaryDirectory() as out:
        network = [f"--nodes={nodes}", "--topology=line", "--drop=1"]
        program = ROOT / "bench/network/relay.c"
        command: Command = [EVERYPATH, "run", program, *network, "--jobs=1", "--out", out]
        cost = cost_of(command)
        summary = read_summary(Path(out))
    if not summary["complete"]:
        raise Failure(f"the run of {nodes} nodes is incomplete: {cuts_of(summary)}")
    paths = summary["paths"]["completed"] + summary["paths"]["excluded"]
    return paths, cost.cpu_seconds, cost.peak_megabytes


if __name__ == "__main__":
    sys.exit(main())
