"""Runs Csmith's random programs natively and in the engine, at -O0 and -O2, with the solver's cross-check.

Each runs three ways: as it is; with its globals symbolic but pinned to their values; and with a few globals
free, replaying each test natively. A run that a limit stops is counted as unfinished, and proves nothing.
The cross-check makes a pinned run about thirty times slower, so by default only some of those have it.
"""

import argparse
import itertools
import os
import random
import re
import shutil
import sys
import tempfile
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

import tools
from tools import CLANG, HEADERS, ROOT, Behaviour, Failure, Summary, output_of

INCLUDES = [
    f"-I{folder}" for folder in (os.environ.get("CSMITH_INCLUDE", "/usr/include/csmith"), ROOT / "bench")
]
SHAPE = ["--max-funcs", "4", "--max-array-dim", "2", "--max-array-len-per-dim", "5", "--no-argc", "--concise"]
GLOBAL = re.compile(r"^static (?:volatile )?(u?int\d+_t|struct S\d+) +(g_\d+)((?:\[\d+\])*) =", re.MULTILINE)
LEVELS = ("-O0", "-O2")
MODES = ("concrete", "pinned", "free")
FREE_GLOBALS = 3
FREE_PATHS = 3
# About one program in ten never ends, and the others take a millisecond.
NATIVE_SECONDS = 0.25
BUDGETS = {"time-limit", "path-limit", "solver-timeout"}
FAILURES = ROOT / "target/csmith-failures"


@dataclass(frozen=True)
class Settings:
    replay_library: Path
    seconds: float
    check_pinned_every: int


def main() -> int:
    parser = argparse.ArgumentParser(prog="./dev bench csmith", description=__doc__)
    parser.add_argument("count", nargs="?", type=int, default=1000, help="how many programs")
    parser.add_argument("--first", type=int, default=1, help="the number of the first")
    parser.add_argument("--seconds", type=float, default=5, help="for each run of the engine")
    parser.add_argument("--check-pinned-every", type=int, default=20, help="cross-check one in this many")
    options = parser.parse_args()
    numbers = range(options.first, options.first + options.count)
    counts: Counter[str] = Counter()
    with tempfile.TemporaryDirectory() as shared, ThreadPoolExecutor(tools.CORES) as pool:
        settings = Settings(Path(shared) / "replay.o", options.seconds, options.check_pinned_every)
        output_of([CLANG, "-c", ROOT / "sdk/c/replay.c", "-o", settings.replay_library])
        for done, result in enumerate(pool.map(check_program, numbers, itertools.repeat(settings)), 1):
            counts += result
            if done % 50 == 0:
                print(f"{done} programs, {counts['differences']} differences", flush=True)
    for mode in MODES:
        print(f"{mode:9} {counts[mode]} of {len(LEVELS) * options.count} runs compared; the rest met a limit")
    print(f"{counts['tests']} tests replayed, {counts['confirmed']} runs with a confirmed bug")
    print(f"{counts['cross-checked']} solver answers cross-checked")
    print(f"csmith: {counts['differences']} differences in {options.count} programs")
    return 1 if counts["differences"] or not all(counts[mode] for mode in MODES) else 0


def check_program(number: int, settings: Settings) -> Counter[str]:
    counts: Counter[str] = Counter()
    with tempfile.TemporaryDirectory() as folder:
        source = Path(folder) / f"csmith_{number}.c"
        expected = generate_one_that_ends(number, source, settings)
        for level in LEVELS:
            if level != LEVELS[0]:
                build(source, level, settings)
            for mode in MODES:
                try:
                    counts += check_run(source, level, mode, expected, flags_for(number, mode, settings))
                except Failure as failure:
                    counts["differences"] += 1
                    FAILURES.mkdir(parents=True, exist_ok=True)
                    kept = shutil.copy(source, FAILURES)
                    print(
                        f"everypath run {kept} {level} {' '.join(INCLUDES)} -- {mode}\n  {failure}",
                        flush=True,
                    )
    return counts


def flags_for(number: int, mode: str, settings: Settings) -> list[str]:
    flags, seconds = [f"--max-paths={FREE_PATHS}"], settings.seconds
    if mode != "pinned" or (number - 1) % settings.check_pinned_every == 0:
        flags.append("--cross-check")
        seconds *= 4 if mode == "pinned" else 1
    return [*flags, f"--max-time={seconds}", "--", mode]


def generate_one_that_ends(number: int, source: Path, settings: Settings) -> Behaviour:
    """Leaves it built at the first level, and returns what it does."""
    chance = random.Random(number)
    while True:
        text = output_of(["csmith", "--seed", str(chance.getrandbits(31)), *SHAPE], source.parent).decode()
        if not (found := GLOBAL.findall(text)):
            continue
        source.write_text(with_modes(text, found, chance))
        build(source, LEVELS[0], settings)
        if behaviour := tools.run_natively(source.with_suffix(""), ["csmith", "concrete"], NATIVE_SECONDS):
            return behaviour


def with_modes(text: str, found: list[tuple[str, str, str]], chance: random.Random) -> str:
    """The program's argument picks the mode, so that one build serves all three."""
    scalars = [name for kind, name, lengths in found if "int" in kind and not lengths]
    free = chance.sample(scalars, min(FREE_GLOBALS, len(scalars)))
    return f"""#define main csmith_main
{text}
#undef main
#include "csmith_inputs.h"

int main(int count, char **arguments) {{
  if (arguments[1][0] == 'p') {{ {" ".join(f"PIN({name});" for _, name, _ in found)} }}
  if (arguments[1][0] == 'f') {{ {" ".join(f"FREE({name});" for name in free)} }}
  return csmith_main();
}}
"""


def build(source: Path, level: str, settings: Settings) -> None:
    bitcode = source.with_suffix(".bc")
    output_of(
        [
            CLANG,
            "-w",
            level,
            "-gline-tables-only",
            "-c",
            "-emit-llvm",
            *INCLUDES,
            "-I",
            HEADERS,
            source,
            "-o",
            bitcode,
        ]
    )
    output_of([CLANG, bitcode, settings.replay_library, "-o", source.with_suffix("")])


def check_run(source: Path, level: str, mode: str, expected: Behaviour, flags: list[str]) -> Counter[str]:
    out = source.parent / f"{mode}{level}"
    summary = tools.explore(source.with_suffix(".bc"), out, *flags)
    counts = Counter({"cross-checked": summary["solver"]["cross_checked"]})
    if any(cut["reason"] not in BUDGETS for cut in summary["cuts"]):
        raise Failure(tools.cuts_of(summary))
    if summary["bugs"]:
        # UBSan needs the source.
        again = tools.explore(source, out, level, *INCLUDES, *flags)
        if not tools.confirm_bugs(again, out):
            raise Failure(f"a bug that a second run does not find: {summary['bugs'][0]}")
        return counts + Counter([mode, "confirmed"])
    if mode != "free":
        expect_one_path(summary)
    if not summary["paths"]["completed"]:
        return counts
    # A path prints its checksum last, so one with no output was cut.
    for test in sorted(out.glob("*.ktest"))[:FREE_PATHS]:
        if not (predicted := tools.predicted_output(test)).endswith(b"\n"):
            continue
        native = tools.run_natively(source.with_suffix(""), ["csmith", mode], 10, {"KTEST_FILE": str(test)})
        if native is None or native.status != 0:
            raise Failure(f"{test.name} ends in the engine, but natively gives {native}")
        tools.expect_same_output(predicted, (native if mode == "free" else expected).stdout)
        tools.expect_same_output(predicted, native.stdout)
        counts["tests"] += 1
        counts[mode] = 1
    return counts


def expect_one_path(summary: Summary) -> None:
    completed = summary["paths"]["completed"]
    if completed > 1 or (completed == 0 and summary["complete"]):
        raise Failure(f"there is one possible path, and the engine completes {completed}")


if __name__ == "__main__":
    sys.exit(main())
