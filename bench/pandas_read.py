#!/usr/bin/env python3
"""Time csvjet.pandas.read_csv beside pandas.read_csv and its pyarrow engine, to a finished frame.

Each file needs a header line. Its rows are repeated up to --size, and read warm from
the page cache. The frame is first compared with pandas'. Run `make python` in the build folder first.
"""

import argparse
import ast
import os
import statistics
import sys
import tempfile
import time
import warnings
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import pandas
from compare import byte_count, cpu_model, positive
from harness.measure import wait_for_idle_threads
from real import enlarge


def median_seconds(load: Callable[[], object], runs: int, prepare: Callable[[], None]) -> float:
    """The first run warms the reader up, and does not count."""
    wait_for_idle_threads()
    seconds = []
    for _ in range(1 + runs):
        prepare()
        start = time.perf_counter()
        frame = load()
        seconds.append(time.perf_counter() - start)
        del frame
    return statistics.median(seconds[1:])


def differing_columns(ours: Any, theirs: Any) -> list[str]:
    if not (ours.columns.equals(theirs.columns) and ours.index.equals(theirs.index)):
        raise SystemExit("csvjet and pandas disagree on the columns or the index")
    return [str(name) for name in ours if not ours[name].equals(theirs[name])]


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("files", type=Path, nargs="+", help="that end in .csv or .tsv, perhaps followed by .xz")
    add("--build", type=Path, default=Path(), help="the build folder")
    add("--size", type=byte_count, default="64M", help="of each file (default: 64M)")
    add("--runs", type=positive, default=5)
    add("--keywords", type=ast.literal_eval, default={}, help="a dict, for every reader")
    add("--fresh-memory", action="store_true", help="csvjet may reuse none from its last load")
    return parser.parse_args()


def main() -> int:
    arguments = parse_arguments()
    sys.path.insert(0, str(arguments.build.resolve() / "src/python/site"))
    import csvjet.pandas

    warnings.simplefilter("ignore")
    prepare = csvjet.release_memory if arguments.fresh_memory else lambda: None
    print(f"{cpu_model()}, {len(os.sched_getaffinity(0))} cores; pandas {pandas.__version__}; ms\n")
    print("| File | csvjet | pandas | pyarrow engine |\n| --- | ---: | ---: | ---: |")
    leads: dict[str, list[float]] = {"c": [], "pyarrow": []}
    with tempfile.TemporaryDirectory(prefix="csvjet-pandas-") as folder:
        for original in arguments.files:
            file = enlarge(original, arguments.size, Path(folder, "file.csv"))
            keywords = {"sep": file.delimiter, **arguments.keywords}
            ours = partial(csvjet.pandas.read_csv, file.path, **keywords)
            theirs = partial(pandas.read_csv, file.path, **keywords)
            differing = differing_columns(ours(), theirs(low_memory=False))
            own = median_seconds(ours, arguments.runs, prepare)
            cells = [original.name.partition(".")[0], f"{own * 1000:.0f}"]
            for engine, ratios in leads.items():
                try:
                    other = median_seconds(partial(theirs, engine=engine), arguments.runs, prepare)
                except ValueError:
                    cells.append("refused")
                    continue
                ratios.append(other / own)
                cells.append(f"{other * 1000:.0f} ({ratios[-1]:.1f}x)")
            note = f" differs in {', '.join(differing)}" if differing else ""
            print(f"| {' | '.join(cells)} |{note}", flush=True)
    print()
    for engine, ratios in leads.items():
        if ratios:
            print(f"- against {engine}: {statistics.geometric_mean(ratios):.1f}x in geometric mean")
    return 0


if __name__ == "__main__":
    sys.exit(main())
