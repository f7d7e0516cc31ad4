"""Runs `--function all` on every C file under a folder, and has sanitizers judge the bugs that it reports."""

import argparse
import json
import subprocess
import sys
import tempfile
from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path

from tools import EVERYPATH, Command, Summary, read_summary

# A run hangs if it takes this much longer than the limits of this many functions allow.
SPARE_SECONDS = 60
MOST_FUNCTIONS = 200


@dataclass
class Figures:
    files: Counter[str] = field(default_factory=Counter)
    functions: Counter[str] = field(default_factory=Counter)
    reported: Counter[str] = field(default_factory=Counter)
    confirmed: Counter[str] = field(default_factory=Counter)
    faults: int = 0


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, metavar="DIR")
    parser.add_argument("--seconds", type=float, default=0.3, help="the limit for each function")
    parser.add_argument("--every", type=int, default=1, metavar="N", help="take only every N-th file")
    parser.add_argument("--first", type=int, default=0, metavar="K", help="start at the K-th file, from 0")
    arguments = parser.parse_args()
    figures = Figures()
    for file in sorted(arguments.folder.resolve().rglob("*.c"))[arguments.first :: arguments.every]:
        with tempfile.TemporaryDirectory() as scratch:
            try_file(file, Path(scratch) / "out", arguments.seconds, figures)
    print_figures(figures)
    return 1 if figures.faults else 0


def call(command: Command, seconds: float, figures: Figures) -> subprocess.CompletedProcess[str] | None:
    """Returns None after a fault of the engine."""
    try:
        done = subprocess.run(
            command,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            errors="replace",
            timeout=seconds,
        )
        if 0 <= done.returncode < 4:
            return done
        problem = f"status {done.returncode}: {done.stderr.strip()[-300:]}"
    except subprocess.TimeoutExpired:
        problem = "it hangs"
    figures.faults += 1
    print(f"FAULT {' '.join(map(str, command[1:3]))}: {problem}", flush=True)
    return None


def try_file(file: Path, out: Path, seconds: float, figures: Figures) -> None:
    flags = ["--function=all", "--jobs=1", "--tests=bugs", f"--max-time={seconds}", f"--out={out}"]
    done = call([EVERYPATH, "run", file, *flags], SPARE_SECONDS + MOST_FUNCTIONS * seconds, figures)
    if done is None or done.returncode == 2:
        refusal = "do not compile" if done and "does not compile" in done.stderr else "refused"
        figures.files["with a fault" if done is None else refusal] += 1
        return
    figures.files["run"] += 1
    summary = read_summary(out)
    for function in summary["functions"]:
        result = "complete" if function["complete"] else "incomplete"
        figures.functions["skipped" if function["skipped"] else result] += 1
        if "does not build" in (function["skipped"] or ""):
            print(f"no harness {file}: {function['name']}: {function['skipped']}", flush=True)
    confirm(file, summary, out, figures)


def confirm(file: Path, summary: Summary, out: Path, figures: Figures) -> None:
    """A bug is a kind and a line. If several functions lead to it, the first one's test is replayed."""
    bugs = {(bug["kind"], bug["file"], bug["line"]): bug for bug in reversed(summary["bugs"])}
    verdicts: dict[str, dict[str, str]] = {}
    for folder in sorted({bug["test"].split("/")[0] for bug in bugs.values()}):
        command: Command = [
            EVERYPATH,
            "replay",
            out / folder,
            "--sanitize",
            "--json",
            "--jobs=1",
            "--max-time=2",
        ]
        done = call(command, SPARE_SECONDS, figures)
        notable = json.loads(done.stdout)["notable"] if done and done.stdout else []
        verdicts.update({f"{folder}/{test['test']}": test for test in notable})
    for bug in bugs.values():
        verdict = verdicts.get(bug["test"], {"verdict": "unbuilt", "reason": "it does not build natively"})
        figures.reported[bug["kind"]] += 1
        if verdict["verdict"] == "confirmed":
            figures.confirmed[bug["kind"]] += 1
        else:
            print(
                f"{verdict['verdict']} {file}: {bug['test']}: {bug['message']}: {verdict['reason']}",
                flush=True,
            )


def print_figures(figures: Figures) -> None:
    for name, counts in [("files", figures.files), ("functions", figures.functions)]:
        print(
            f"{counts.total()} {name}: "
            + ", ".join(f"{count} {what}" for what, count in counts.most_common())
        )
    print(f"{'kind':20} {'reported':>8} {'confirmed':>9}")
    for kind, count in figures.reported.most_common():
        print(f"{kind:20} {count:8} {figures.confirmed[kind]:9}")
    bugs = f"{figures.reported.total()} bugs reported, {figures.confirmed.total()} confirmed"
    print(f"{bugs}, {figures.faults} engine faults")


if __name__ == "__main__":
    sys.exit(main())
