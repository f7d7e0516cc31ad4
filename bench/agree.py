"""Runs each self-contained C program in a folder natively and in the engine, and compares the two.

A program counts if it builds alone, reads no input, opens no socket, starts no process, and does the same
twice. It agrees if output and exit status match, or if a sanitizer confirms each bug that the engine reports.
Native runs are real ones, in a scratch folder: use this only on code that you trust.
"""

import argparse
import re
import sys
import tempfile
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

import tools
from tools import CLANG, EVERYPATH, ROOT, Behaviour, Failure, output_of

REACHES_OUT = re.compile(
    r"socket(pair)?|connect|bind|getaddrinfo|gethostby\w+|v?fork|clone|daemon|system|popen|f?exec\w+"
    r"|posix_spawnp?|kill(pg)?|syscall|dlopen"
)
READS_INPUT = re.compile(r"stdin|getchar(_unlocked)?|gets|read|(__isoc\d\d_)?v?scanf")
TOLERANT = ["-w", "-Wno-error=implicit-function-declaration", "-Wno-error=implicit-int"]
NATIVE_SECONDS = 2


class Unsuitable(Exception):
    """The program is not one that can be compared."""


def main() -> int:
    parser = argparse.ArgumentParser(prog="./dev bench agree", description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--max-time", default="120s", help="for the engine, on each program")
    options = parser.parse_args()
    programs = sorted(options.folder.resolve().rglob("*.c"))
    counts: Counter[str] = Counter()
    with tempfile.TemporaryDirectory() as shared, ThreadPoolExecutor(tools.CORES) as pool:
        clock = Path(shared) / "clock.o"
        output_of([CLANG, "-c", ROOT / "sdk/c/clock.c", "-o", clock])
        results = pool.map(partial(compare, clock=clock, max_time=options.max_time), programs)
        for program, (verdict, detail) in zip(programs, results, strict=True):
            counts[detail if verdict == "left out" else verdict] += 1
            if verdict in ("confirmed", "DIFFERS"):
                print(f"{verdict:9} {program.relative_to(options.folder.resolve())}: {detail}", flush=True)
    same, confirmed, differing = (counts.pop(verdict, 0) for verdict in ("same", "confirmed", "DIFFERS"))
    print("left out:", ", ".join(f"{count} that {why}" for why, count in counts.most_common()) or "none")
    compared = same + confirmed + differing
    print(f"agree: {same + confirmed} of {compared} programs, {confirmed} of them by a confirmed bug")
    return 0 if compared and not differing else 1


def compare(program: Path, clock: Path, max_time: str) -> tuple[str, str]:
    with tempfile.TemporaryDirectory() as folder:
        out = Path(folder) / "out"
        try:
            native = native_behaviour(program, clock, Path(folder))
            summary = tools.explore(program, out, f"--max-time={max_time}")
            bugs = tools.confirm_bugs(summary, out)
            if not summary["complete"]:
                raise Failure(f"the run is incomplete: {tools.cuts_of(summary)}")
            # A leak leaves the rest of the run well defined, so that is still compared.
            if all(bug["kind"] == "leak" for bug in summary["bugs"]):
                expect_same(out / "test000001.ktest", native)
            return ("confirmed", bugs) if bugs else ("same", "")
        except Unsuitable as reason:
            return "left out", str(reason)
        except Failure as failure:
            return "DIFFERS", str(failure)


def native_behaviour(program: Path, clock: Path, scratch: Path) -> Behaviour:
    code, executable = scratch / "program.o", scratch / "program"
    try:
        output_of([CLANG, *TOLERANT, "-c", program, "-o", code])
        output_of([CLANG, code, clock, "-lm", "-o", executable])
    except Failure:
        raise Unsuitable("do not build alone") from None
    used = output_of(["nm", "--undefined-only", code]).decode(errors="replace").split()
    if any(map(REACHES_OUT.fullmatch, used)):
        raise Unsuitable("use sockets or processes")
    if any(map(READS_INPUT.fullmatch, used)):
        raise Unsuitable("read input")
    if (first := tools.run_natively(executable, [program.stem], NATIVE_SECONDS)) is None:
        raise Unsuitable(f"run for over {NATIVE_SECONDS} s")
    if first != tools.run_natively(executable, [program.stem], 5 * NATIVE_SECONDS):
        raise Unsuitable("are not deterministic")
    return first


def expect_same(test: Path, native: Behaviour) -> None:
    tools.expect_same_output(tools.predicted_output(test), native.stdout)
    shown = output_of([EVERYPATH, "show", test]).decode(errors="replace").splitlines()
    ending = next(line for line in shown if line.startswith("ending: "))
    if ending != f"ending: exits with status {native.status}":
        raise Failure(f"{ending}, but natively the status is {native.status}")


if __name__ == "__main__":
    sys.exit(main())
