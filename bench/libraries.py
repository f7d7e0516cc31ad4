"""Builds real libraries with everypath-cc, and runs each under a libFuzzer harness.

Fails if a path is cut for a feature that the engine lacks, or if a bug does not show natively.
"""

import argparse
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

from sources import crate_source, debian_source
from tools import CORES, EVERYPATH, ROOT, Command, Failure, confirm_bugs, explore, output_of

HARNESSES = ROOT / "bench/harnesses"
COMPILER = EVERYPATH.with_name("everypath-cc")
MISSING_FEATURES = ("unknown-function", "unknown-variable", "unsupported")
ZLIB_FILES = ("adler32", "crc32", "deflate", "inffast", "inflate", "inftrees", "trees", "zutil")


def build_cjson(folder: Path) -> Command:
    """Its default CMake build, which gives a shared library."""
    source = debian_source("cjson", "1.7.15")
    output_of(["cmake", "-S", source, "-B", folder, f"-DCMAKE_C_COMPILER={COMPILER}"])
    output_of(["cmake", "--build", folder, "--parallel", str(CORES)])
    return [folder / "libcjson.so", "-I", source]


def build_zlib(folder: Path) -> Command:
    """An archive, since the crate ships zlib's sources without their build."""
    source = crate_source("libz-sys", "1.1.22") / "src/zlib"
    output_of([COMPILER, "-O2", "-c", *(source / f"{name}.c" for name in ZLIB_FILES)], folder)
    output_of(["ar", "rcs", "libz.a", *(f"{name}.o" for name in ZLIB_FILES)], folder)
    return [folder / "libz.a", "-I", source]


def measure(name: str, build: Callable[[Path], Command], seconds: float) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        out = Path(scratch) / "out"
        limits = [f"--max-time={seconds}", "--tests=new"]
        summary = explore(HARNESSES / f"{name}.c", out, *build(Path(scratch)), *limits)
        missing = {cut["message"] for cut in summary["cuts"] if cut["reason"] in MISSING_FEATURES}
        if missing:
            raise Failure("; ".join(sorted(missing)))
        paths, coverage = summary["paths"], summary["coverage"]
        if not paths["completed"]:
            raise Failure("no path reached its end")
        print(
            f"{name}: {paths['completed']:,} paths completed, "
            f"{coverage['covered_instructions']:,} of {coverage['coverable_instructions']:,} instructions, "
            f"bugs: {confirm_bugs(summary, out) or 'none'}"
        )


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("seconds", type=float, nargs="?", default=10, help="for each library")
    seconds = parser.parse_args().seconds
    builds = {"cjson": build_cjson, "inflate": build_zlib}
    passed = 0
    for name, build in builds.items():
        try:
            measure(name, build, seconds)
            passed += 1
        except Failure as failure:
            print(f"{name}: FAILED: {failure}")
    print(f"{passed} of {len(builds)} libraries run with no path cut for a missing feature")
    return 0 if passed == len(builds) else 1


if __name__ == "__main__":
    sys.exit(main())
