"""Runs concrete command lines of the coreutils natively and in the engine, and compares output and status."""

import shlex
import subprocess
import sys
import tempfile
from pathlib import Path

import coreutils_build as builds
import tools
from tools import ROOT, Failure

FILES = {
    "words": b"the quick brown fox\njumps over\nthe lazy dog\nand sleeps",
    "table": b"name\tsize\tkind\n\talpha\t12\nb\tlonger field\t7\n",
    "colons": b"a:1:x:y\nb:2\nplain\n",
    "sorted": b"apple 1\nbanana 2\ncherry 3\n",
    "other": b"apple 1\ncherry 9\ndate 4\n",
    "repeats": b"1 one\n1 one\n2 one\nTwo\ntwo\nthree\nthree\n",
    "gaps": b"first\n\n\n\nsecond\n",
    "encoded": b"ZXZlcnkg\ncGF0aAo=\n",
    "binary": bytes(range(1, 256, 8)),
}


def main() -> int:
    builds.build()
    lines = (ROOT / "bench/coreutils_lines.txt").read_text().splitlines()
    agreed = confirmed = 0
    with tempfile.TemporaryDirectory() as folder:
        for name, contents in FILES.items():
            (Path(folder) / name).write_bytes(contents)
        for line in lines:
            try:
                bugs = compare(shlex.split(line), Path(folder))
            except Failure as failure:
                print(f"DIFFERS   {line}: {failure}", flush=True)
                continue
            if bugs:
                print(f"confirmed {line}: {bugs}", flush=True)
            agreed, confirmed = agreed + 1, confirmed + bool(bugs)
    print(f"command_lines: {agreed} of {len(lines)} agree; {confirmed} have a bug that a sanitizer confirms")
    return 0 if agreed == len(lines) else 1


def compare(words: list[str], folder: Path) -> str:
    """Returns the bugs that the engine reports."""
    program, out = builds.executable(builds.PLAIN, words[0]), folder / "out"
    with (folder / "words").open("rb") as stdin:
        native = subprocess.run(
            words, executable=program, cwd=folder, env={}, stdin=stdin, capture_output=True
        )
    mounts = [f"--mount={name}" for name in FILES]
    summary = tools.explore(
        program, out, *mounts, "--stdin=words", "--max-time=30", "--", *words[1:], folder=folder
    )
    if not summary["complete"] or summary["tests"]["written"] != 1:
        raise Failure(f"not one whole path: {tools.cuts_of(summary)}")
    test = out / "test000001.ktest"
    tools.expect_same_output(tools.predicted_output(test), native.stdout)
    replay = subprocess.run(
        [tools.EVERYPATH, "replay", test, "--binary", program], capture_output=True, errors="replace"
    )
    if replay.returncode != 0:
        raise Failure(replay.stdout + replay.stderr)
    return tools.confirm_bugs(summary, out)


if __name__ == "__main__":
    try:
        sys.exit(main())
    except Failure as failure:
        sys.exit(f"command_lines: {failure}")
