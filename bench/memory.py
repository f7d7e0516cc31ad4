"""Resident memory over a depth-first run that never finishes. It must stay flat."""

import argparse
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from tools import EVERYPATH, ROOT, Command, read_summary

PARTS = 6
# Bounded caches fill during the first third, so growth is measured from its end.
WARM_UP_PARTS = 2
MOST_GROWTH = 1.1


def main() -> int:
    parser = argparse.ArgumentParser(prog="./dev bench memory", description=__doc__)
    parser.add_argument("--seconds", type=int, default=60)
    seconds = parser.parse_args().seconds
    with tempfile.TemporaryDirectory() as out:
        program = ROOT / "bench/endless_paths.c"
        command: Command = [EVERYPATH, "run", program, "--search=dfs", f"--max-time={seconds}", "--out", out]
        samples = []
        with subprocess.Popen(command, stdout=subprocess.DEVNULL) as engine:
            while engine.poll() is None:
                samples.append(resident_mebibytes(engine.pid))
                time.sleep(0.1)
        if engine.returncode != 0 or (summary := read_summary(Path(out)))["stopped_by"] != "time-limit":
            print(f"memory: the run did not last until its time limit (status {engine.returncode})")
            return 1
    size = len(samples) / PARTS
    peaks = [max(samples[round(part * size) : round((part + 1) * size)]) for part in range(PARTS)]
    for part, peak in enumerate(peaks, 1):
        print(f"up to {part * seconds / PARTS:4.0f} s: {peak:7.1f} MiB")
    growth = max(peaks[WARM_UP_PARTS:]) / max(peaks[:WARM_UP_PARTS])
    paths = summary["paths"]["completed"]
    print(f"memory: {max(peaks):.0f} MiB at most over {paths:,} paths, {growth:.2f}x that of the first third")
    return 0 if growth <= MOST_GROWTH else 1


def resident_mebibytes(process: int) -> float:
    done = subprocess.run(["ps", "-o", "rss=", "-p", str(process)], capture_output=True, text=True)
    return int(done.stdout.strip() or 0) / 1024


if __name__ == "__main__":
    sys.exit(main())
