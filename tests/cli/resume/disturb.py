"""Ends runs with a signal at seeded random moments, resumes them, and compares each with an unbroken run.

Takes the signal's name, how many must hit, and the arguments of `run`. It starts more runs until that many
have hit, so that the machine's speed decides nothing.
"""

import os
import random
import shutil
import signal
import subprocess
import sys
import time
from pathlib import Path

from results import EVERYPATH, expect_same, results_of

OUT = Path("out")
MOST_RUNS = 200
POLL_SECONDS = 0.001


def main(ending: signal.Signals, wanted_hits: int, arguments: list[str]) -> None:
    status = subprocess.run([EVERYPATH, "run", "--out=unbroken", *arguments]).returncode
    expected, seeded = results_of(Path("unbroken")), random.Random(13)
    assert expected["complete"]
    hits, resumptions = 0, 0
    for _ in range(MOST_RUNS):
        shutil.rmtree(OUT, ignore_errors=True)
        command = ["run", "--out", str(OUT), *arguments]
        while True:
            # At least one resumption must be from a checkpoint, and not from the start.
            is_enough = hits >= wanted_hits and resumptions > 0
            ended, errors = attempt(command, seeded, None if is_enough else ending)
            resumptions += "resuming after" in errors
            assert "warning" not in errors, errors
            if ended != -ending and "everypath resume" not in Path("stdout").read_text():
                assert ended == status, errors
                break
            hits, command = hits + 1, ["resume", str(OUT)]
        expect_same(expected, OUT)
        if hits >= wanted_hits and resumptions > 0:
            print(f"{hits} hits, and {resumptions} resumptions from a checkpoint")
            return
    sys.exit(f"{MOST_RUNS} runs had only {hits} hits, and {resumptions} resumptions from a checkpoint")


def attempt(command: list[str], seeded: random.Random, ending: signal.Signals | None) -> tuple[int, str]:
    """The moment is a little after the start, or after one of the next checkpoints."""
    checkpoints, delay = seeded.choice([0, 1, 1, 1, 2]), seeded.uniform(0, 0.03)
    flags = ["--checkpoint-interval=1ms", f"--jobs={seeded.choice([1, 2, 3])}"]
    with open("stdout", "w") as stdout, open("stderr", "w") as stderr:
        last = checkpoint_stamp()
        # As from a terminal or a job scheduler, the signal also goes to the solver's processes.
        process = subprocess.Popen(
            [EVERYPATH, *command, *flags], stdout=stdout, stderr=stderr, start_new_session=True
        )
        while ending and process.poll() is None and (checkpoints > 0 or not (OUT / "paths.log").exists()):
            time.sleep(POLL_SECONDS)
            if (stamp := checkpoint_stamp()) not in (last, None):
                checkpoints, last = checkpoints - 1, stamp
        time.sleep(delay)
        if ending and process.poll() is None:
            os.killpg(process.pid, ending)
        try:
            return process.wait(timeout=300), Path("stderr").read_text()
        finally:
            process.kill()


def checkpoint_stamp() -> tuple[int, int] | None:
    try:
        status = (OUT / "checkpoint").stat()
    except FileNotFoundError:
        return None
    return status.st_ino, status.st_mtime_ns


if __name__ == "__main__":
    main(signal.Signals[f"SIG{sys.argv[1]}"], int(sys.argv[2]), sys.argv[3:])
