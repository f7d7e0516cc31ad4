"""The flags and the table that the races against KLEE share."""

import argparse
import json
import statistics
from collections.abc import Collection
from dataclasses import dataclass
from pathlib import Path

from race import Cost
from tools import Failure


@dataclass(frozen=True)
class Row:
    name: str
    paths: int
    ours: Cost
    klee_seconds: float
    klee_megabytes: float | None
    counted: bool = True

    @property
    def ratio(self) -> float:
        return self.klee_seconds / self.ours.cpu_seconds


def add_race_flags(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("names", nargs="*", metavar="NAME", help="run only these")
    parser.add_argument("--runs", type=int, default=3, help="the median of this many counts")
    parser.add_argument("--save", type=Path, metavar="FILE", help="write the ratios for `./dev bench chart`")


def chosen(names: list[str], known: Collection[str]) -> list[str]:
    for name in names:
        if name not in known:
            raise Failure(f"there is no {name}; choose from {', '.join(known)}")
    return names or list(known)


def print_heading() -> None:
    print(f"{'program':16} {'paths':>6} {'everypath':>11} {'KLEE':>9} {'ratio':>8} {'memory':>9} {'KLEE':>8}")


def print_row(row: Row) -> None:
    klee_memory = "-" if row.klee_megabytes is None else f"{row.klee_megabytes:.0f} MB"
    print(
        f"{row.name:16} {row.paths:6} {row.ours.cpu_seconds:9.3f} s {row.klee_seconds:7.2f} s "
        f"{row.ratio:7.1f}x {row.ours.peak_megabytes:6.0f} MB {klee_memory:>8}"
        + ("" if row.counted else "  (not counted)"),
        flush=True,
    )


def print_totals(benchmark: str, rows: list[Row], method: str, save: Path | None) -> None:
    ratios = {row.name: row.ratio for row in rows if row.counted}
    if not ratios:
        raise Failure("KLEE's time on each of these programs is only its start-up; choose another")
    if save:
        figures = {"benchmark": benchmark, "method": method, "ratios": ratios}
        save.write_text(json.dumps(figures, indent=2) + "\n")
    lowest = min(ratios, key=ratios.__getitem__)
    mean = statistics.geometric_mean(ratios.values())
    print(f"lowest: {ratios[lowest]:.1f}x, on {lowest}")
    print(f"{benchmark}: {mean:.1f}x KLEE ({method}; geometric mean of {len(ratios)})")
