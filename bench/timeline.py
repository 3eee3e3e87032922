#!/usr/bin/env python3
"""Draw a file that csvjet's `trace` option wrote as an SVG timeline."""

import argparse
import json
import math
import sys
from dataclasses import dataclass, replace
from pathlib import Path

from chart import FAINT_INK, INK, MARGIN, WIDTH, text

LEFT = MARGIN + 52
RIGHT = WIDTH - MARGIN - 20  # leaves room for half of the last tick's label
LEGEND_HEIGHT = 40
AXIS_HEIGHT = 30
BAR_HEIGHT = 14
ROW_HEIGHT = 18
SWATCH = 10
CHARACTER_WIDTH = 6.5
MOST_TICKS = 8
# In the order of the work. Waiting is left blank.
COLOURS = {
    "detect": "#59636e",
    "open device": "#a3abb5",
    "read": "#0b62c4",
    "split": "#8cc4f7",
    "parse": "#c2356b",
    "upload": "#0e9384",
    "kernels": "#e8890c",
    "download": "#7a4fd0",
    "export": "#c9b458",
}


@dataclass(frozen=True)
class Span:
    """Times are in milliseconds."""

    thread: int
    stage: str
    start: float
    end: float


@dataclass(frozen=True)
class Window:
    start: float
    end: float

    def x(self, time: float) -> float:
        return LEFT + (time - self.start) / (self.end - self.start) * (RIGHT - LEFT)

    def clip(self, spans: list[Span]) -> list[Span]:
        return [
            replace(span, start=max(span.start, self.start), end=min(span.end, self.end))
            for span in spans
            if span.start < self.end and span.end > self.start
        ]

    def ticks(self) -> list[float]:
        least = (self.end - self.start) / MOST_TICKS
        unit = 10.0 ** math.floor(math.log10(least))
        step = next(unit * factor for factor in (1, 2, 5, 10) if unit * factor >= least)
        first, last = math.ceil(self.start / step - 1e-9), math.floor(self.end / step + 1e-9)
        return [step * i for i in range(first, last + 1)]


def read_trace(path: Path) -> tuple[dict[int, str], list[Span]]:
    """The threads' names, and their spans of work."""
    events = json.loads(path.read_text(encoding="utf-8"))["traceEvents"]
    names = {event["tid"]: event["args"]["name"] for event in events if event["ph"] == "M"}
    spans = [
        Span(event["tid"], event["name"], event["ts"] / 1000, (event["ts"] + event["dur"]) / 1000)
        for event in events
        if event["ph"] == "X" and event["name"] in COLOURS
    ]
    return names, spans


def legend(stages: list[str]) -> list[str]:
    elements = []
    x = float(LEFT)
    for stage in stages:
        elements += [
            f'<path d="M{x:.0f} {MARGIN}h{SWATCH}v{SWATCH}h-{SWATCH}z" fill="{COLOURS[stage]}"/>',
            text(x + SWATCH + 4, MARGIN + SWATCH - 1, stage),
        ]
        x += SWATCH + 16 + CHARACTER_WIDTH * len(stage)
    return elements


def axis(window: Window, bottom: int) -> list[str]:
    elements = []
    for time in window.ticks():
        x = window.x(time)
        elements += [
            f'<path d="M{x:.1f} {LEGEND_HEIGHT - 4}V{bottom + 2}" stroke="#dde1e6"/>',
            text(x, bottom + 16, f"{time:g} ms", f'text-anchor="middle" fill="{FAINT_INK}"'),
        ]
    return elements


def bars(spans: list[Span], window: Window, tops: dict[int, int], stage: str) -> str:
    """One path of thick lines, which is far smaller than a rectangle for each span."""
    lines = []
    for span in spans:
        left, right = round(window.x(span.start), 1), round(window.x(span.end), 1)
        if span.stage == stage and right > left:
            lines.append(f"M{left:g} {tops[span.thread] + BAR_HEIGHT // 2}H{right:g}")
    return f'<path stroke="{COLOURS[stage]}" stroke-width="{BAR_HEIGHT}" d="{"".join(lines)}"/>'


def timeline(names: dict[int, str], spans: list[Span], window: Window) -> str:
    threads = sorted({span.thread for span in spans})
    tops = {thread: LEGEND_HEIGHT + ROW_HEIGHT * row for row, thread in enumerate(threads)}
    bottom = LEGEND_HEIGHT + ROW_HEIGHT * len(threads)
    stages = [stage for stage in COLOURS if any(span.stage == stage for span in spans)]
    labels = [
        text(LEFT - 8, top + BAR_HEIGHT - 3, names.get(thread, str(thread)), 'text-anchor="end"')
        for thread, top in tops.items()
    ]
    height = bottom + AXIS_HEIGHT
    opening = (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{WIDTH}" height="{height}" '
        f'viewBox="0 0 {WIDTH} {height}" font-family="sans-serif" font-size="12" fill="{INK}">'
    )
    return "\n".join(
        [
            opening,
            "<title>What each thread does during a load</title>",
            '<rect width="100%" height="100%" fill="#fff"/>',
            *legend(stages),
            *axis(window, bottom),
            *labels,
            *(bars(spans, window, tops, stage) for stage in stages),
            "</svg>\n",
        ]
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("trace", type=Path, help="a file from csvjet's --trace")
    parser.add_argument("--from", dest="start", type=float, default=0, metavar="MS")
    parser.add_argument("--to", dest="end", type=float, metavar="MS", help="default: the end")
    parser.add_argument("-o", "--output", type=Path, help="default: standard output")
    arguments = parser.parse_args()
    try:
        names, spans = read_trace(arguments.trace)
    except (OSError, ValueError, KeyError, TypeError) as error:
        parser.error(f"cannot read a trace from {arguments.trace}: {error}")
    last = max((span.end for span in spans), default=0)
    window = Window(arguments.start, last if arguments.end is None else arguments.end)
    spans = window.clip(spans)
    if not spans or not 0 < window.end - window.start < math.inf:
        parser.error(f"nothing to draw in that range; the trace ends at {last:g} ms")
    picture = timeline(names, spans, window)
    if arguments.output:
        arguments.output.write_text(picture, encoding="utf-8")
    else:
        sys.stdout.write(picture)


if __name__ == "__main__":
    main()
