"""Differences between tools of GNU coreutils and Debian's busybox.

Each pair is compared on one core. The example of each group is then run natively in the replay sandbox,
on both programs, and counts as confirmed if their status, output or files differ.
"""

import argparse
import json
import re
import shlex
import shutil
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path

import busybox_build
import coreutils_build
from tools import EVERYPATH, Command, Failure, Summary, read_summary

INPUTS = "--sym-args 0 2 3 --sym-files 1 4 --sym-stdin 4".split()
LEAST_TOOLS = 5
INSTALLED_BUSYBOX = Path("/bin/busybox")

# It stands in for a program in a replay, and prints one line for all that can be seen of it.
WITNESS = """#!/bin/bash
export PATH=/usr/bin:/bin
set -o pipefail
output=$( (exec -c -a {name} {program} "$@") | sha256sum)
status=$?
files=$( (find . -printf '%p %y %m %l\\n' | sort; find . -type f -exec sha256sum {{}} + | sort) | sha256sum)
echo "seen $status ${{output%% *}} ${{files%% *}}"
"""


def main() -> int:
    parser = argparse.ArgumentParser(prog="./dev bench busybox", description=__doc__)
    parser.add_argument("tools", nargs="*", help=f"by default {', '.join(busybox_build.APPLETS)}")
    parser.add_argument("--seconds", type=float, default=10, help="for each tool")
    parser.add_argument("--keep", type=Path, help="a folder in which to leave each tool's results")
    options = parser.parse_args()
    if unknown := set(options.tools) - set(busybox_build.APPLETS):
        parser.error(f"the build of busybox has no {', '.join(sorted(unknown))}")
    coreutils_build.build()
    busybox = busybox_build.build()
    names, totals = options.tools or busybox_build.APPLETS, Counter[str]()
    columns = ["groups", "confirmed", "installed", "mispredicted", "bugs"]
    print(f"{'tool':10}", *(f"{column:>12}" for column in columns), " cuts")
    with tempfile.TemporaryDirectory() as scratch:
        for name in names:
            folder = (options.keep or Path(scratch)).resolve() / name
            counts, summary = measure(folder, busybox, options.seconds)
            totals += counts + Counter(tools=int(counts["confirmed"] > 0))
            cuts = sorted({cut["message"] for cut in summary["cuts"] if cut["reason"] != "time-limit"})
            figures = (f"{counts[column]:12}" for column in columns)
            print(f"{name:10}", *figures, "", "; ".join(cuts[:2]), flush=True)
    print("`installed` counts those that this machine's own tool and busybox show too")
    confirmed = f"{totals['confirmed']} of {totals['groups']} differences confirmed natively"
    print(f"busybox: {confirmed}, in {totals['tools']} of {len(names)} tools")
    return int(totals["confirmed"] < totals["groups"] or totals["tools"] < min(LEAST_TOOLS, len(names)))


def measure(folder: Path, busybox: Path, seconds: float) -> tuple[Counter[str], Summary]:
    name, out = folder.name, folder / "out"
    programs = [coreutils_build.executable(coreutils_build.PLAIN, name), busybox]
    flags = ["--jobs=1", f"--max-time={seconds}", "--checks=-leak", *INPUTS]
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "report.txt").write_bytes(run([EVERYPATH, "equiv", *programs, "--out", out, *flags]))
    summary = read_summary(out)
    tests = [out / bug["test"] for bug in summary["bugs"] if bug["kind"] == "difference"]
    counts = Counter(groups=len(tests), bugs=len(summary["bugs"]) - len(tests))
    counts["confirmed"] = count_differences(folder, programs, tests)
    if INSTALLED_BUSYBOX.exists() and (tool := shutil.which(name)):
        counts["installed"] = count_differences(folder, [Path(tool), INSTALLED_BUSYBOX], tests)
    for side, program in zip(["left", "right"], programs, strict=True):
        replayed = run([EVERYPATH, "replay", out / side, "--binary", program, "--jobs=1", "--json"])
        counts["mispredicted"] += json.loads(replayed)["differ"]
    return counts, summary


def count_differences(folder: Path, programs: list[Path], tests: list[Path]) -> int:
    """A difference counts only if the left program does not also differ from itself."""
    runs = (seen_natively(folder, program, tests) for program in [*programs, programs[0]])
    return sum(left != right and left == again for left, right, again in zip(*runs, strict=True))


def seen_natively(folder: Path, program: Path, tests: list[Path]) -> list[bytes]:
    seen = []
    with tempfile.TemporaryDirectory(dir=folder) as name:
        # The sandbox shows the folder of the executable, so the program goes there too.
        copy, witness = shutil.copy(program, Path(name) / "program"), Path(name) / "witness"
        witness.write_text(WITNESS.format(name=shlex.quote(folder.name), program=shlex.quote(str(copy))))
        witness.chmod(0o755)
        for test in tests:
            # Outside its run, a test is replayed without loading the program.
            printed = run([EVERYPATH, "replay", shutil.copy(test, name), "--binary", witness])
            if not (found := re.search(rb"seen (\d+) \w{64} \w{64}", printed)) or found[1] in (
                b"126",
                b"127",
            ):
                raise Failure(f"{program} does not run on {test}: {printed.decode(errors='replace')}")
            seen.append(found[0])
    return seen


def run(command: Command) -> bytes:
    done = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True)
    if done.returncode not in (0, 1, 3):
        raise Failure(
            f"everypath exits with {done.returncode}: {done.stderr.decode(errors='replace')[-500:]}"
        )
    return done.stdout


if __name__ == "__main__":
    try:
        sys.exit(main())
    except Failure as failure:
        sys.exit(f"busybox: {failure}")
