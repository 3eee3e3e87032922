#!/usr/bin/env python3
"""Time csvjet.polars.scan_csv beside Polars' own scan_csv, on a folder of real files.

Each file's rows are repeated up to --size, and read warm from the page cache. A time covers the scan
and the collecting, so also the inference of types. Polars gets the faster of its two engines, and is
told the types of the columns that a query uses, which it could not always infer. The answers are
compared first. Run `make python` in the build folder first.
"""

import argparse
import os
import statistics
import sys
import tempfile
import time
import warnings
from collections.abc import Callable
from pathlib import Path
from typing import Any

from compare import byte_count, cpu_model, positive
from harness.defaults import File
from harness.measure import wait_for_idle_threads
from real import enlarge

Query = Callable[[Any], Any]
# The share of the rows that a filter should keep.
SELECTIVITY = 0.01


def queries_of(sample: Any) -> dict[str, Query]:
    """On the number and the text that are nearest the middle, among the columns that vary most."""
    import polars as pl

    def middle(is_wanted: Callable[[Any], bool]) -> str | None:
        counts = {c.name: c.n_unique() for c in sample if is_wanted(c.dtype)}
        names = [name for name, count in counts.items() if count >= min(100, max(counts.values()))]
        return names[len(names) // 2] if names else None

    number, text = middle(lambda t: t.is_numeric()), middle(lambda t: t == pl.String)
    queries: dict[str, Query] = {}
    if number:
        least = sample[number].quantile(1 - SELECTIVITY, "nearest")
        is_rare = pl.col(number) > pl.lit(least).cast(sample[number].dtype)
        queries["one number column"] = lambda lazy: lazy.select(number)
        queries["filter, two columns"] = lambda lazy: lazy.filter(is_rare).select(
            sample.columns[:2]
        )
        queries["filter, all columns"] = lambda lazy: lazy.filter(is_rare)
    if text:
        queries["one text column"] = lambda lazy: lazy.select(text)
    return queries


def median_seconds(query: Query, scan: Callable[[], Any], engine: str, runs: int) -> float:
    wait_for_idle_threads()
    seconds = []
    for _ in range(1 + runs):
        start = time.perf_counter()
        query(scan()).collect(engine=engine)
        seconds.append(time.perf_counter() - start)
    return statistics.median(seconds[1:])


def compare_on(file: File, runs: int) -> dict[str, tuple[float, float]]:
    """The seconds of csvjet and of Polars, by query."""
    import polars as pl

    import csvjet.polars

    sample = csvjet.read_csv(file.path, limit=20_000).to_polars()
    # Polars would parse dates only with a format, so it has the lighter job of keeping their text.
    types = [pl.String if dtype.is_temporal() else dtype for dtype in sample.dtypes]

    def ours() -> Any:
        return csvjet.polars.scan_csv(file.path)

    def theirs() -> Any:
        schema = dict(zip(sample.columns, types, strict=True))
        nulls = ["NA", "\\N"] if has_tokens else None
        return pl.scan_csv(file.path, separator=file.delimiter, schema=schema, null_values=nulls)

    has_tokens = False
    try:
        theirs().head(20_000).collect()
    except pl.exceptions.ComputeError:  # null tokens slow it, so it gets them only if it must
        has_tokens = True
    results = {}
    for name, query in queries_of(sample).items():
        found, expected = query(ours()).collect(), query(theirs()).collect()
        numbers = pl.selectors.numeric()
        if found.shape != expected.shape or not found.select(numbers).equals(
            expected.select(numbers)
        ):
            raise SystemExit(f"{file.path.stem}, {name}: csvjet and Polars disagree")
        del found, expected
        own = median_seconds(query, ours, "auto", runs)
        peer = min(median_seconds(query, theirs, e, runs) for e in ("in-memory", "streaming"))
        results[name] = own, peer
    return results


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("files", type=Path, nargs="+", help="that end in .csv or .tsv, perhaps followed by .xz")
    add("--build", type=Path, default=Path(), help="the build folder")
    add("--size", type=byte_count, default="256M", help="of each file (default: 256M)")
    add("--runs", type=positive, default=3)
    arguments = parser.parse_args()
    sys.path.insert(0, str(arguments.build.resolve() / "src/python/site"))
    warnings.simplefilter("ignore")
    print(f"{cpu_model()}, {len(os.sched_getaffinity(0))} threads\n")
    print("| File | Query | csvjet, ms | Polars, ms | Lead |\n| --- | --- | ---: | ---: | ---: |")
    leads: dict[str, list[float]] = {}
    with tempfile.TemporaryDirectory(prefix="csvjet-scan-") as folder:
        for original in arguments.files:
            stem = original.name.partition(".")[0]
            file = enlarge(original, arguments.size, Path(folder, f"{stem}.csv"))
            for name, (own, peer) in compare_on(file, arguments.runs).items():
                leads.setdefault(name, []).append(peer / own)
                print(
                    f"| {stem} | {name} | {1e3 * own:.0f} | {1e3 * peer:.0f} | {peer / own:.1f}x |",
                    flush=True,
                )
            file.path.unlink()
    print()
    for name, ratios in leads.items():
        print(
            f"- {name}: {statistics.geometric_mean(ratios):.2f}x in geometric mean, at worst {min(ratios):.2f}x"
        )
    return 0


if __name__ == "__main__":
    sys.exit(main())
