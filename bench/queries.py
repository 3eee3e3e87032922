#!/usr/bin/env python3
"""Check, then time, TPC-H's Q1 and Q6 straight from a CSV file, beside DuckDB and lazy Polars.

All read the same generated lineitem from the page cache, warm, with the same declared types and
threads. Beside them stands the rate at which those threads can only read the file.
"""

import argparse
import math
import os
import statistics
import tempfile
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from datetime import date
from functools import partial
from pathlib import Path
from typing import Any

from compare import GENERATOR, LIBRARY, byte_count, cpu_model, positive
from harness import with_duckdb, with_polars
from harness.dataset import Dataset, Generator
from harness.measure import measure
from harness.reader import Setup
from harness.with_csvjet import Library, Settings

QUERIES: dict[str, Settings] = {
    "Q1": {
        "select": "l_returnflag, l_linestatus, sum(l_quantity), sum(l_extendedprice), "
        "sum(l_extendedprice * (1 - l_discount)), "
        "sum(l_extendedprice * (1 - l_discount) * (1 + l_tax)), "
        "avg(l_quantity), avg(l_extendedprice), avg(l_discount), count(*)",
        "where": "l_shipdate <= '1998-09-02'",
        "group-by": "l_returnflag, l_linestatus",
        "sort-by": "l_returnflag, l_linestatus",
    },
    "Q6": {
        "select": "sum(l_extendedprice * l_discount)",
        "where": "l_shipdate >= '1994-01-01' and l_shipdate < '1995-01-01' "
        "and l_discount between 0.05 and 0.07 and l_quantity < 24",
    },
}
CLAUSES = {"where": "where", "group-by": "group by", "sort-by": "order by"}


@dataclass
class Engine:
    """A reader, to the harness, whose ways are fixed."""

    label: str
    ways: list[Setup]
    version: str = ""
    is_csvjet: bool = False

    def setups(self, dataset: Dataset) -> list[Setup]:
        return self.ways


def in_polars(name: str, frame: Any) -> Any:
    import polars as pl  # only once its peer has sized the thread pool

    shipped, quantity, price, discount, tax = (
        pl.col(f"l_{name}") for name in ("shipdate", "quantity", "extendedprice", "discount", "tax")
    )
    if name == "Q6":
        in_year = shipped.is_between(date(1994, 1, 1), date(1995, 1, 1), closed="left")
        return frame.filter(in_year, discount.is_between(0.05, 0.07), quantity < 24).select(
            (price * discount).sum()
        )
    sums = [quantity, price, price * (1 - discount), price * (1 - discount) * (1 + tax)]
    totals = [*(x.sum() for x in sums), quantity.mean(), price.mean(), discount.mean(), pl.len()]
    keys = ["l_returnflag", "l_linestatus"]
    groups = frame.filter(shipped <= date(1998, 9, 2)).group_by(keys)
    return groups.agg(total.alias(str(i)) for i, total in enumerate(totals)).sort(keys)


def read_only(dataset: Dataset, threads: int) -> Callable[[], object]:
    buffers = [bytearray(1 << 20) for _ in range(threads)]

    def read_share(index: int) -> None:
        with open(dataset.path, "rb", buffering=0) as file:
            for offset in range(index << 20, dataset.size, threads << 20):
                os.preadv(file.fileno(), [buffers[index]], offset)

    pool = ThreadPoolExecutor(threads)
    return lambda: list(pool.map(read_share, range(threads)))


def engines_for(
    name: str, dataset: Dataset, library: Library, arguments: argparse.Namespace
) -> list[Engine]:
    query, threads = QUERIES[name], arguments.threads
    polars, duckdb = with_polars.Peer(threads), with_duckdb.Peer(threads)
    clauses = " ".join(f"{words} {query[key]}" for key, words in CLAUSES.items() if key in query)
    variants: dict[str, Settings] = {
        "csvjet": {"backend": "cpu"},
        "with inferred types": {"backend": "cpu", "types": None},
    }
    if arguments.opencl:
        variants["on OpenCL"] = {"backend": "opencl"}
    lazy = [
        Setup(way, partial(in_polars(name, frame).collect, engine="streaming"), polars_table)
        for way, frame in polars.lazy_frames(dataset).items()
    ]
    return [
        *(
            Engine(
                label,
                [library.setup(dataset, {**query, **more, "threads": str(threads)})],
                is_csvjet=True,
            )
            for label, more in variants.items()
        ),
        Engine(f"Polars {polars.version}", lazy),
        Engine(
            f"DuckDB {duckdb.version}",
            [Setup("", partial(duckdb.select, dataset, str(query["select"]), clauses))],
        ),
    ]


def polars_table(frame: Any) -> Any:
    return frame.to_arrow()


def values_of(setup: Setup) -> list[Any]:
    loaded = setup.load()
    values = [value for column in setup.to_arrow(loaded).columns for value in column.to_pylist()]
    setup.free(loaded)
    return values


def check(engines: list[Engine]) -> None:
    expected = values_of(engines[-1].ways[0])
    for engine in engines[:-1]:
        for setup in engine.ways:
            pairs = zip(values_of(setup), expected, strict=True)
            if not all(a == b if isinstance(a, str) else math.isclose(a, b) for a, b in pairs):
                raise SystemExit(f"{engine.label} and {engines[-1].label} disagree")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("--build", type=Path, default=Path(), help="the build folder")
    add("--size", type=byte_count, default="1G")
    add("--threads", type=positive, default=len(os.sched_getaffinity(0)))
    add("--runs", type=positive, default=5)
    add("--opencl", action="store_true", help="also time backend=opencl, with the device open")
    add("--dir", type=Path, default=Path(tempfile.gettempdir(), "csvjet-bench"), help="for files")
    arguments = parser.parse_args()
    build = arguments.build.resolve()
    library = Library(build / LIBRARY)
    dataset = Generator(build / GENERATOR, arguments.dir).dataset("lineitem", arguments.size)

    print(*library.devices() if arguments.opencl else [cpu_model()], sep="\n")
    print(f"GB/s on {arguments.threads} threads; in brackets, against the faster peer.\n")
    for number, name in enumerate(QUERIES):
        engines = engines_for(name, dataset, library, arguments)
        check(engines)
        reading = Engine("pread alone", [Setup("", read_only(dataset, arguments.threads))])
        outcomes = measure(dataset, [*engines, reading], arguments.runs, check=False)
        rates = [dataset.size / statistics.median(outcome.seconds) / 1e9 for outcome in outcomes]
        best_peer = max(rates[-3:-1])
        if not number:
            print("| Query |", " | ".join(engine.label for engine in [*engines, reading]), "|")
            print("| --- |" + " ---: |" * len(rates))
        cells = (
            f"{rate:.2f}" + (f" ({rate / best_peer:.1f}x)" if outcome.is_csvjet else "")
            for rate, outcome in zip(rates, outcomes, strict=True)
        )
        print(f"| {name} |", " | ".join(cells), "|", flush=True)


if __name__ == "__main__":
    main()
