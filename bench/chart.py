#!/usr/bin/env python3
"""Draw the results that compare.py, real.py or cuda.py saved with --json as an SVG bar chart."""

import argparse
import itertools
import sys
from html import escape
from pathlib import Path

from harness.results import Outcome, Results

WIDTH = 720
MARGIN = 16
HEADING_HEIGHT = 64
SHAPE_NAME_WIDTH = 96
CHARACTER_WIDTH = 7  # a generous average, since text cannot be measured without a font
VALUE_WIDTH = 48
BAR_HEIGHT = 14
ROW_HEIGHT = 17
GROUP_GAP = 14
CSVJET_COLOURS = ["#0b62c4", "#0e9384", "#7a4fd0", "#d9730d", "#4ea3f0"]
PEER_COLOUR = "#a3abb5"
INK = "#1f2328"
FAINT_INK = "#59636e"


def text(x: float, y: float, content: str, attributes: str = "") -> str:
    return f'<text x="{x:.0f}" y="{y:.0f}" {attributes}>{escape(content)}</text>'


def document(title: str, conditions: str, elements: list[str], height: int) -> str:
    opening = (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{WIDTH}" height="{height}" '
        f'viewBox="0 0 {WIDTH} {height}" font-family="sans-serif" font-size="12" fill="{INK}">'
    )
    heading = [
        f"<title>{title}</title>",
        # Its own background keeps the chart legible on a dark page.
        '<rect width="100%" height="100%" fill="#fff"/>',
        text(MARGIN, 26, title, 'font-size="15" font-weight="bold"'),
        text(MARGIN, 44, conditions, f'fill="{FAINT_INK}"'),
    ]
    return "\n".join([opening, *heading, *elements, "</svg>\n"])


def bar(outcome: Outcome, left: int, top: int, length: float, colour: str) -> list[str]:
    """Every bar has its reader's name and its value beside it, so no legend or axis is needed."""
    baseline = top + BAR_HEIGHT - 3
    name = text(left - 8, baseline, outcome.reader, 'text-anchor="end"')
    if outcome.status != "ok":
        return [
            name,
            text(left, baseline, outcome.status, f'fill="{FAINT_INK}" font-style="italic"'),
        ]
    return [
        name,
        f'<rect x="{left}" y="{top}" width="{length:.1f}" height="{BAR_HEIGHT}" fill="{colour}"/>',
        text(left + length + 5, baseline, f"{outcome.gigabytes_per_second:.2f}"),
    ]


def chart(results: Results) -> str:
    left = MARGIN + SHAPE_NAME_WIDTH + CHARACTER_WIDTH * max(map(len, results.readers()))
    fastest = max(outcome.gigabytes_per_second for outcome in results.outcomes)
    scale = (WIDTH - MARGIN - VALUE_WIDTH - left) / (fastest or 1)
    is_on_gpu = "cuDF" in results.readers()
    title = f"CSV file to {'columns on the GPU' if is_on_gpu else 'table in memory'}, GB/s"
    machine = results.devices[0] if is_on_gpu else results.cpu
    conditions = f"{machine}, {results.threads} threads, median of {results.runs} warm runs"
    if not results.checked:
        conditions += ", values not checked"

    elements = []
    top = HEADING_HEIGHT
    for shape, outcomes in results.by_shape().items():
        elements.append(text(MARGIN, top + BAR_HEIGHT - 3, shape, 'font-weight="bold"'))
        csvjet_colours = itertools.cycle(CSVJET_COLOURS)
        for outcome in outcomes:
            colour = next(csvjet_colours) if outcome.is_csvjet else PEER_COLOUR
            elements += bar(outcome, left, top, outcome.gigabytes_per_second * scale, colour)
            top += ROW_HEIGHT
        top += GROUP_GAP
    return document(title, conditions, elements, top)


def best_two(outcomes: list[Outcome]) -> list[Outcome]:
    peers = [outcome for outcome in outcomes if not outcome.is_csvjet]
    return [outcomes[0], *sorted(peers, key=lambda peer: peer.gigabytes_per_second)[-1:]]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("results", type=Path, help="a file from --json")
    parser.add_argument("-o", "--output", type=Path, help="default: standard output")
    parser.add_argument("--best", action="store_true", help="only csvjet and the fastest peer")
    arguments = parser.parse_args()
    try:
        results = Results.load(arguments.results)
    except (OSError, ValueError, KeyError, TypeError) as error:
        parser.error(f"cannot read results from {arguments.results}: {error}")
    if arguments.best:
        results.outcomes = [o for group in results.by_shape().values() for o in best_two(group)]
    if arguments.output:
        arguments.output.write_text(chart(results), encoding="utf-8")
    else:
        sys.stdout.write(chart(results))


if __name__ == "__main__":
    main()
