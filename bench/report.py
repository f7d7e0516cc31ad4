"""Seconds to write the report of a run with 100,000 paths, and to open, search and sort it in Chromium."""

import argparse
import sys
import tempfile
import time
from pathlib import Path

from tools import EVERYPATH, ROOT, Failure, explore, output_of

sys.path.append(str(ROOT / "tests/page"))
from browser import browser  # noqa: E402

PATHS = 100_000
PROGRAM = """
#include <everypath.h>
int main(void) {
  unsigned char digits[5];
  int sum = 0;
  klee_make_symbolic(digits, sizeof digits, "digits");
  for (int i = 0; i < 5; i++)
    for (int bound = 0; bound < 9 && digits[i] > bound; bound++)
      sum++;
  return sum;
}
"""
ACTIONS = {
    "search": "field.value = 'digits[2] > 7', field.dispatchEvent(new Event('input'))",
    "clear the search": "field.value = '', field.dispatchEvent(new Event('input'))",
    "sort by condition": "document.querySelector('.headings > :last-child button').click()",
}


def main() -> int:
    parser = argparse.ArgumentParser(prog="./dev bench report", description=__doc__)
    parser.add_argument("--keep", type=Path, help="a folder in which to leave the program and its results")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        folder = options.keep or Path(scratch)
        folder.mkdir(exist_ok=True)
        (folder / "digits.c").write_text(PROGRAM)
        summary = explore(folder / "digits.c", folder / "out")
        if summary["paths"]["completed"] != PATHS:
            raise Failure(f"the run has {summary['paths']['completed']} paths, and should have {PATHS}")
        started = time.monotonic()
        # With no limit in reach, the time is that of rebuilding every path.
        output_of([EVERYPATH, "report", folder / "out", "--max-time=1h"])
        writing = time.monotonic() - started
        page = folder / "out/report.html"
        print(f"{'write':20} {writing:5.2f} s, {page.stat().st_size / 1e6:.1f} MB")
        opening = measure(page)
    print(f"report: {PATHS:,} paths written in {writing:.2f} s, and opened in {opening:.2f} s")
    return 0


def measure(file: Path) -> float:
    """Returns the time to open the slowest view."""
    slowest = 0.0
    with browser() as page:
        for view in ["overview", "tree", "paths"]:
            page.open(file, f"#view={view}")
            seconds = page.evaluate("performance.now()") / 1000
            print(f"{'open ' + view:20} {seconds:5.2f} s")
            slowest = max(slowest, seconds)
        if page.evaluate("run.paths.step.filter((step) => step !== null).length") != PATHS:
            raise Failure("some paths have no condition")
        for name, action in ACTIONS.items():
            started = time.monotonic()
            page.evaluate(f"((field) => ({action}, null))(document.querySelector('.search input'))")
            page.settle()
            print(f"{name:20} {time.monotonic() - started:5.2f} s")
    return slowest


if __name__ == "__main__":
    try:
        sys.exit(main())
    except Failure as failure:
        sys.exit(f"report: {failure}")
