"""What the benchmarks share. `./dev bench` names the binary and the compiler in the environment."""

import json
import os
import subprocess
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parent.parent
HEADERS = ROOT / "runtime/include"
EVERYPATH = Path(os.environ.get("EVERYPATH", ROOT / "target/release/everypath")).resolve()
CLANG = os.environ.get("EVERYPATH_CLANG", "clang")
CORES = os.cpu_count() or 1

Command = Sequence[str | Path]
Summary = dict[str, Any]


class Failure(Exception):
    """The engine's result is wrong, or is missing."""


@dataclass(frozen=True)
class Behaviour:
    """What can be seen of one run of a program."""

    status: int
    stdout: bytes


def output_of(command: Command, folder: Path | None = None) -> bytes:
    done = subprocess.run(command, cwd=folder, stdin=subprocess.DEVNULL, capture_output=True)
    if done.returncode != 0:
        message = done.stderr.decode(errors="replace").strip()[-500:]
        raise Failure(f"{Path(command[0]).name} exits with {done.returncode}: {message}")
    return done.stdout


def explore(program: Path, out: Path, *flags: str | Path, folder: Path | None = None) -> Summary:
    command: Command = [EVERYPATH, "run", program, "--jobs=1", "--out", out, *flags]
    done = subprocess.run(command, cwd=folder, stdin=subprocess.DEVNULL, capture_output=True)
    if done.returncode not in (0, 1, 3):
        message = done.stderr.decode(errors="replace").strip()[-500:]
        raise Failure(f"everypath exits with {done.returncode}: {message}")
    return read_summary(out)


def read_summary(out: Path) -> Summary:
    summary: Summary = json.loads((out / "summary.json").read_text())
    return summary


def run_natively(
    program: Path, arguments: Sequence[str], seconds: float, environment: Mapping[str, str] | None = None
) -> Behaviour | None:
    """Runs in the program's folder. Returns None if the time runs out."""
    try:
        done = subprocess.run(
            arguments,
            executable=program,
            cwd=program.parent,
            env=environment or {},
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            timeout=seconds,
        )
    except subprocess.TimeoutExpired:
        return None
    return Behaviour(done.returncode, done.stdout)


def expect_same_output(predicted: bytes, native: bytes) -> None:
    if predicted != native:
        same = len(os.path.commonprefix([predicted, native]))
        around = slice(max(0, same - 20), same + 40)
        raise Failure(f"the engine prints {predicted[around]!r} where a native run has {native[around]!r}")


def predicted_output(test: Path) -> bytes:
    return output_of([EVERYPATH, "show", test, "--stdout"])


def confirm_bugs(summary: Summary, out: Path) -> str:
    """Fails unless a sanitizer sees each bug of a run. Returns a list of them."""
    for test in sorted({bug["test"] for bug in summary["bugs"]}):
        command: Command = [EVERYPATH, "replay", "--sanitize", out / test]
        done = subprocess.run(command, capture_output=True, text=True, errors="replace")
        verdict = (done.stderr + done.stdout).strip().rpartition("\n")[2]
        if not verdict.startswith(f"{test}: confirmed"):
            raise Failure(verdict)
    return ", ".join(f"{bug['kind']} at line {bug['line']}" for bug in summary["bugs"])


def cuts_of(summary: Summary) -> str:
    return "; ".join(f"line {cut['line']}: {cut['message']}" for cut in summary["cuts"][:3])
