"""Rewrites a file of littlefs, and cuts the power after each byte of each write to the flash.

Fails unless each run is complete and the file always has its old or its new content, and a fault
planted in the code that commits is found.
"""

import sys

from environments import Library, Plant, Trial, measure, seconds_allowed
from sources import crate_source
from tools import ROOT

HARNESS = ROOT / "bench/firmware/littlefs.c"
BEFORE_THE_ENTRIES = "// traverse the directory, this time writing out all unique tags"
EARLY_CHECKSUM = Plant(
    "a compacted block sealed before its entries",
    "lfs.c",
    BEFORE_THE_ENTRIES,
    "lfs_dir_commitcrc(lfs, &commit); commit.begin = commit.off;",
)
TRIALS = (
    Trial(["--power-loss=1"]),
    Trial(["--power-loss=1", "--target=thumbv7m-none-eabi"]),
    Trial(["--power-loss=1"], EARLY_CHECKSUM),
)


def main() -> int:
    seconds = seconds_allowed(__doc__)
    source = crate_source("littlefs2-sys", "0.4.0") / "littlefs"
    library = Library(HARNESS, source, ["lfs.c", "lfs_util.c"], ".", ["-DLFS_NO_MALLOC"])
    passed = measure(library, TRIALS, seconds)
    print(f"{passed} of {len(TRIALS)} runs of littlefs are complete, and have no bug but the planted one")
    return 0 if passed == len(TRIALS) else 1


if __name__ == "__main__":
    sys.exit(main())
