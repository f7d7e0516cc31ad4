"""CPU seconds to explore every path of harnesses over real libraries, against KLEE's.

Both engines use one job, make KLEE's checks and write no tests. With $KLEE and $KLEE_CLANG set they run in
turn on the same bitcode. Otherwise KLEE's figures are those in workloads/klee.json, which may come from
another machine and are then good to about a factor of two.
"""

import argparse
import json
import sys
import tempfile
from pathlib import Path

from race import BASELINE, KLEE, RACE_CLANG, race
from scoreboard import Row, add_race_flags, chosen, print_heading, print_row, print_totals
from tools import Failure
from workload_list import FOLDER, WORKLOADS, link_bitcode

RECORD = FOLDER / "klee.json"


def main() -> int:
    parser = argparse.ArgumentParser(prog="./dev bench workloads", description=__doc__)
    add_race_flags(parser)
    parser.add_argument("--record", action="store_true", help="keep KLEE's figures as the baseline")
    parser.add_argument("--keep", type=Path, metavar="DIR", help="leave the bitcode and the results here")
    arguments = parser.parse_args()
    if arguments.record and not KLEE:
        raise Failure("--record needs $KLEE")
    recorded = json.loads(RECORD.read_text())
    rows, mismatches = [], []
    print_heading()
    for name in chosen(arguments.names, WORKLOADS):
        with tempfile.TemporaryDirectory() as scratch:
            folder = arguments.keep or Path(scratch)
            folder.mkdir(parents=True, exist_ok=True)
            bitcode = folder / f"{name}.bc"
            link_bitcode(WORKLOADS[name], RACE_CLANG, bitcode)
            raced = race(bitcode, folder / f"{name}-out", arguments.runs, write_tests=False)
        if raced.klee:
            recorded[name] = {
                "paths": raced.klee.paths,
                "cpu_seconds": round(raced.klee.cost.cpu_seconds, 2),
                "peak_megabytes": round(raced.klee.cost.peak_megabytes),
            }
        elif name not in recorded:
            raise Failure(f"{RECORD.name} lacks {name}; set $KLEE, and pass --record")
        ours, klee = raced.ours, recorded[name]
        rows.append(Row(name, ours.paths, ours.cost, klee["cpu_seconds"], klee["peak_megabytes"]))
        print_row(rows[-1])
        if ours.paths != klee["paths"]:
            mismatches.append(f"{name} has {ours.paths} paths, and {klee['paths']} under KLEE")
    if arguments.record:
        lines = [f'  "{name}": {json.dumps(figures)}' for name, figures in sorted(recorded.items())]
        RECORD.write_text("{\n" + ",\n".join(lines) + "\n}\n")
    if mismatches:
        raise Failure("; ".join(mismatches))
    print_totals("workloads", rows, f"{BASELINE}, no tests written", arguments.save)
    return 0


if __name__ == "__main__":
    try:
        sys.exit(main())
    except Failure as failure:
        sys.exit(f"workloads: {failure}")
