"""Builds Debian's coreutils twice: with everypath-cc for the engine, and with gcov's counters for replays."""

import json
import os
import shutil
from dataclasses import dataclass
from pathlib import Path

from sources import debian_source
from tools import CORES, EVERYPATH, ROOT, Failure, output_of

FOLDER = Path(os.environ.get("COREUTILS_BUILDS", ROOT / "target/bench"))
PLAIN, COUNTING = FOLDER / "coreutils", FOLDER / "coreutils-gcov"
# These leave out libraries that have no bitcode, and translations.
CONFIGURE_FLAGS = """--disable-nls --without-selinux --without-openssl --without-libgmp --disable-acl
    --disable-xattr --disable-libcap""".split()
COUNTING_FLAGS = ["CC=gcc", "CFLAGS=-O0 --coverage"]


@dataclass(frozen=True)
class Coverage:
    """Of the file that holds a tool's `main`."""

    object_name: str
    covered: int
    lines: int

    @property
    def percent(self) -> float:
        return 100 * self.covered / self.lines if self.lines else 0


def build() -> None:
    if not (PLAIN / "built").exists():
        source = debian_source("coreutils", "9.1")
        PLAIN.mkdir(parents=True, exist_ok=True)
        compiler = f"CC={EVERYPATH} cc"
        output_of(
            ["env", "FORCE_UNSAFE_CONFIGURE=1", source / "configure", compiler, *CONFIGURE_FLAGS], PLAIN
        )
        output_of(["make", f"-j{CORES}"], PLAIN)
        (PLAIN / "built").touch()
    if not (COUNTING / "counting").exists():
        shutil.rmtree(COUNTING, ignore_errors=True)
        output_of(["cp", "-a", PLAIN, COUNTING])
        # Only the tools' own files need counters.
        for own in (COUNTING / "src").rglob("*.o"):
            own.unlink()
        output_of(["make", f"-j{CORES}", *COUNTING_FLAGS], COUNTING)
        clear_counts()
        (COUNTING / "counting").touch()


def all_tools() -> list[str]:
    """Each tool has a manual page."""
    pages = (page.stem for page in (PLAIN / "man").glob("*.1"))
    return sorted(name for name in pages if executable(PLAIN, name).exists())


def executable(build_folder: Path, tool: str) -> Path:
    return build_folder / "src" / ("ginstall" if tool == "install" else tool)


def clear_counts() -> None:
    for counts in COUNTING.rglob("*.gcda"):
        counts.unlink()


def coverage_in(folder: Path) -> Coverage:
    """Reads the counts that runs of one tool left in a folder."""
    for counts in folder.glob("*.gcda"):
        if found := coverage_of(counts):
            return found
    return Coverage("", 0, 0)


def coverage_of(counts: Path) -> Coverage | None:
    notes = counts.with_suffix(".gcno")
    if not notes.exists():
        if not (built := next((COUNTING / "src").rglob(notes.name), None)):
            raise Failure(f"the coverage build has no {notes.name}")
        shutil.copy(built, notes)
    report = json.loads(output_of(["gcov", "--json-format", "--stdout", counts.name], counts.parent))
    for file in report["files"]:
        if any(function["name"] == "main" for function in file["functions"]):
            lines = {line["line_number"] for line in file["lines"]}
            covered = {line["line_number"] for line in file["lines"] if line["count"]}
            return Coverage(counts.stem, len(covered), len(lines))
    return None
