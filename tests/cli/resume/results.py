"""Fails unless the runs in two folders have the same paths, bugs and coverage, and one test for each path."""

import json
import os
import re
import subprocess
import sys
from collections import Counter
from pathlib import Path
from typing import Any

EVERYPATH = os.environ["EVERYPATH"]


def expect_same(expected: dict[str, Any], folder: Path) -> None:
    for name, found in results_of(folder).items():
        wanted = expected[name]
        if isinstance(found, Counter):
            assert found == wanted, f"{folder} lacks the {name} {wanted - found}, and adds {found - wanted}"
        assert found == wanted, f"{name}: {folder} has {found} in place of {wanted}"


def results_of(folder: Path) -> dict[str, Any]:
    """All that does not depend on the order of the search, or on which inputs the solver chose."""
    summary = json.loads((folder / "summary.json").read_text())
    activity = json.loads((folder / "activity.json").read_text())
    shown = subprocess.run([EVERYPATH, "show", folder], stdout=subprocess.PIPE, text=True, check=True).stdout
    paths = [(path[:10].strip(), path[10:].strip()) for path in re.split(r"\n(?! {14})", shown.strip("\n"))]
    tests = sorted(test.stem for test in folder.glob("*.ktest"))
    assert tests == [f"test{number:06}" for number in range(1, summary["tests"]["written"] + 1)], tests
    assert tests == sorted(name for name, _ in paths if name.startswith("test")), "the log names other tests"
    for bug in summary["bugs"]:
        assert bug["kind"] in dict(paths)[Path(bug["test"]).stem], f"the test of {bug} does not show it"
    fields = ["finished", "complete", "stopped_by", "paths", "cuts", "coverage", "tests", "assumes"]
    return {
        **{field: summary[field] for field in fields},
        "bugs": Counter((bug["kind"], bug["line"], bug.get("faults")) for bug in summary["bugs"]),
        "conditions": Counter(text for _, text in paths),
        "blocks": Counter(block for block, _ in activity["blocks"]),
        "sides": Counter(tuple(side) for side, _ in activity["sides"]),
        "files": Counter(file.suffix for file in folder.rglob("test[0-9]*")),
    }


if __name__ == "__main__":
    expect_same(results_of(Path(sys.argv[1])), Path(sys.argv[2]))
