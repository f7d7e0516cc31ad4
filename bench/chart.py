"""Draws the ratios over KLEE that `./dev bench paths --save FILE` or `workloads --save FILE` wrote."""

import argparse
import json
import math
import statistics
import sys
from dataclasses import dataclass
from html import escape
from pathlib import Path

from tools import ROOT

WIDTH, LEFT, RIGHT, TOP, ROW, BAR = 720, 130, 660, 44, 19, 11
TITLES = {"paths": "Small programs", "workloads": "Real libraries"}
# A page's theme may differ from the system's, so these are legible on both white and near black.
STYLE = (
    "text{font:12px system-ui,sans-serif;fill:#737b85}.title{font-size:14px}.title,.group{font-weight:600}"
    "rect{fill:#4c8bc9}line{stroke:#737b85;stroke-opacity:.3}"
)


@dataclass(frozen=True)
class Group:
    benchmark: str
    method: str
    ratios: dict[str, float]


def main() -> int:
    parser = argparse.ArgumentParser(prog="./dev bench chart", description=__doc__)
    parser.add_argument("figures", type=Path, nargs="+", metavar="FILE")
    parser.add_argument("--out", type=Path, default=ROOT / "docs/speed.svg")
    arguments = parser.parse_args()
    try:
        groups = [Group(**json.loads(file.read_text())) for file in arguments.figures]
    except (OSError, ValueError, TypeError) as error:
        sys.exit(f"chart: {error}; name files that --save wrote")
    arguments.out.write_text(draw(groups))
    print(f"chart: {arguments.out}")
    return 0


def draw(groups: list[Group]) -> str:
    powers = [math.log10(ratio) for group in groups for ratio in group.ratios.values()]
    lowest, highest = min(0, math.floor(min(powers))), max(1, max(powers))

    def place(ratio: float) -> float:
        return round(LEFT + (RIGHT - LEFT) * (math.log10(ratio) - lowest) / (highest - lowest), 1)

    ticks = [10**power for power in range(lowest, math.floor(highest) + 1)]
    shapes, y = [], TOP
    for group in groups:
        mean = times(statistics.geometric_mean(group.ratios.values()))
        heading = f"{TITLES[group.benchmark]}: geometric mean {mean} ({group.method})"
        shapes.append(text(LEFT, y + BAR, heading, 'class="group"'))
        y += ROW + 4
        bottom = y + ROW * len(group.ratios)
        shapes += [f'<line x1="{place(tick)}" x2="{place(tick)}" y1="{y}" y2="{bottom}"/>' for tick in ticks]
        shapes += [text(place(tick), bottom + 14, times(tick), 'text-anchor="middle"') for tick in ticks]
        for name, ratio in sorted(group.ratios.items(), key=lambda entry: -entry[1]):
            start, end = sorted((place(1), place(ratio)))
            shapes.append(text(LEFT - 8, y + BAR + 3, name, 'text-anchor="end"'))
            shapes.append(f'<rect x="{start}" y="{y + 4}" width="{end - start:.1f}" height="{BAR}"/>')
            shapes.append(text(end + 6, y + BAR + 3, times(ratio)))
            y += ROW
        y += 2 * ROW
    title = "Times faster than KLEE at exploring every path (CPU time, log scale)"
    return "\n".join(
        [
            f'<svg xmlns="http://www.w3.org/2000/svg" width="{WIDTH}" height="{y - 12}" '
            f'viewBox="0 0 {WIDTH} {y - 12}" role="img">',
            f"<title>{title}</title><style>{STYLE}</style>",
            text(LEFT, 24, title, 'class="title"'),
            *shapes,
            "</svg>\n",
        ]
    )


def text(x: float, y: float, words: str, attributes: str = "") -> str:
    return f'<text x="{x:g}" y="{y:g}" {attributes}>{escape(words)}</text>'


def times(ratio: float) -> str:
    return f"{ratio:,.0f}×" if ratio >= 10 else f"{ratio:.2g}×"


if __name__ == "__main__":
    sys.exit(main())
