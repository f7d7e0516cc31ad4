"""Explores threaded libraries under small harnesses: as they are published, and then with a planted fault.

Fails unless the first run is complete and has no bug, and the second finds the fault.
"""

import argparse
import shutil
import sys
import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from sources import crate_source, debian_source
from tools import ROOT, Failure, Summary, cuts_of, explore

HARNESSES = ROOT / "bench/threads"
MANIFEST = """[package]
name = "harness"
edition = "2021"
[lib]
path = "lib.rs"
[dependencies]
crossbeam-queue = { path = "library" }
[workspace]
exclude = ["library"]
"""


@dataclass(frozen=True)
class Fault:
    """Replaces the first occurrence of a text in a file of the library."""

    name: str
    file: str
    old: str
    new: str
    kind: str


@dataclass(frozen=True)
class Library:
    name: str
    # Copies the library to `library` in the given folder, and returns the program and its flags.
    prepare: Callable[[Path], list[Path | str]]
    faults: tuple[Fault, ...]


def prepare_pool(folder: Path) -> list[Path | str]:
    source = debian_source("libzstd", "1.5.4+dfsg2") / "lib"
    library = shutil.copytree(source / "common", folder / "library")
    files = [library / f"{name}.c" for name in ("pool", "threading", "zstd_common")]
    return [HARNESSES / "pool.c", *files, "-I", library, "-I", source / "common", "-DZSTD_MULTITHREAD"]


def prepare_queue(folder: Path) -> list[Path | str]:
    shutil.copytree(crate_source("crossbeam-queue", "0.3.12"), folder / "library")
    shutil.copy(HARNESSES / "queue.rs", folder / "lib.rs")
    (folder / "Cargo.toml").write_text(MANIFEST)
    return [folder]


LIBRARIES = (
    Library(
        "zstd's thread pool",
        prepare_pool,
        (
            Fault(
                "no wake-up at shutdown",
                "pool.c",
                "ZSTD_pthread_cond_broadcast(&ctx->queuePopCond);",
                "",
                "deadlock",
            ),
            Fault("no wait for running jobs", "pool.c", " || ctx->numThreadsBusy > 0", "", "data-race"),
        ),
    ),
    Library(
        "crossbeam's ArrayQueue",
        prepare_queue,
        (
            Fault(
                "a relaxed store",
                "src/array_queue.rs",
                "store(tail + 1, Ordering::Release)",
                "store(tail + 1, Ordering::Relaxed)",
                "data-race",
            ),
        ),
    ),
)


def run(library: Library, fault: Fault | None, seconds: float) -> Summary:
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        program, *flags = library.prepare(scratch)
        if fault:
            file = scratch / "library" / fault.file
            if fault.old not in file.read_text():
                raise Failure(f"{fault.file} does not have `{fault.old}`")
            file.write_text(file.read_text().replace(fault.old, fault.new, 1))
        return explore(Path(program), scratch / "out", *flags, f"--max-time={seconds}", "--tests=new")


def figures(summary: Summary) -> str:
    paths = summary["paths"]
    return f"{paths['completed'] + paths['failed']:,} paths in {summary['seconds']:.2f} s"


def measure(library: Library, seconds: float) -> None:
    summary = run(library, None, seconds)
    if summary["bugs"]:
        raise Failure("; ".join(f"{bug['file']}:{bug['line']}: {bug['message']}" for bug in summary["bugs"]))
    if not summary["complete"]:
        raise Failure(f"incomplete after {figures(summary)}: {cuts_of(summary)}")
    print(f"{library.name}: complete, no bug, {figures(summary)}", flush=True)
    for fault in library.faults:
        summary = run(library, fault, seconds)
        if not any(bug["kind"] == fault.kind for bug in summary["bugs"]):
            raise Failure(f"with {fault.name}, no {fault.kind} is found")
        print(f"  with {fault.name}: {fault.kind} found, {figures(summary)}", flush=True)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("seconds", type=float, nargs="?", default=120, help="the most for each run")
    seconds = parser.parse_args().seconds
    passed = 0
    for library in LIBRARIES:
        try:
            measure(library, seconds)
            passed += 1
        except Failure as failure:
            print(f"{library.name}: FAILED: {failure}", flush=True)
    print(f"{passed} of {len(LIBRARIES)} libraries are complete with no bug, and show their planted faults")
    return 0 if passed == len(LIBRARIES) else 1


if __name__ == "__main__":
    sys.exit(main())
