"""The coverage that coreutils' own test suite reaches, for comparison."""

import json
import subprocess

import coreutils_build as builds
from tools import CORES, Command, Failure

RESULTS = builds.COUNTING / "suite-coverage.json"


def coverage() -> dict[str, float]:
    """By the name of a tool's main object file. The suite runs once, and its result is kept."""
    if not RESULTS.exists():
        run_suite()
        found = {path.stem: builds.coverage_of(path) for path in (builds.COUNTING / "src").rglob("*.gcda")}
        RESULTS.write_text(json.dumps({name: lines.percent for name, lines in found.items() if lines}))
        builds.clear_counts()
    percentages: dict[str, float] = json.loads(RESULTS.read_text())
    return percentages


def run_suite() -> None:
    """As an ordinary user, since for root it mounts file systems."""
    builds.clear_counts()
    sandbox: Command = [
        *"bwrap --unshare-all --uid 1000 --gid 1000 --die-with-parent --new-session".split(),
        *"--ro-bind / / --dev /dev --proc /proc --tmpfs /tmp".split(),
        *("--bind", builds.COUNTING, builds.COUNTING, "--chdir", builds.COUNTING),
    ]
    make = ["make", f"-j{CORES}", "check-TESTS", *builds.COUNTING_FLAGS]
    done = subprocess.run([*sandbox, *make], stdin=subprocess.DEVNULL, capture_output=True, errors="replace")
    totals = [line.strip("# ") for line in done.stdout.splitlines() if line.startswith("# ")]
    if not totals:
        raise Failure(f"coreutils' test suite does not run: {done.stderr[-500:]}")
    print("coreutils' own tests:", ", ".join(" ".join(total.split()) for total in totals), flush=True)
