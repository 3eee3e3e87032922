#!/usr/bin/env python3
"""Check, then time, TPC-H's 22 queries straight from CSV files in the page cache, beside DuckDB.

Each time is of one public call, to a table in memory. The peer's time is the better of querying the
files directly and of loading the needed columns first. Without DuckDB the peer is Polars' SQL, for
the queries that it takes. Run `make python` in the build folder first. tpchgen-cli makes the data.

The tables go to standard output, and each figure to standard error as soon as it is known.
"""

import argparse
import importlib.util
import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import asdict, dataclass, field
from functools import partial
from pathlib import Path
from typing import Any

sys.path.append(str(Path(__file__).resolve().parent.parent / "tests" / "sql"))
import tpch_suite as tpch
from answers import Row, difference, rows_of
from compare import cpu_model, positive

OVERLAP = "bench/query/overlap"
DUCKDB_WAYS = ["direct", "loaded"]


@dataclass
class Outcome:
    """The median seconds of one query, by way of running it."""

    number: int
    size: int  # of the files that it names, each counted once
    csvjet: dict[str, float] = field(default_factory=dict)
    peer: dict[str, float] = field(default_factory=dict)
    lanes: dict[str, float] = field(default_factory=dict)  # on the GPU, from pinned memory

    def gain(self, way: str) -> float:
        return min(self.peer.values()) / self.csvjet[way]


@dataclass
class Query:
    number: int
    sql: str
    folder: Path
    arguments: argparse.Namespace

    @property
    def paths(self) -> dict[str, str]:
        return tpch.paths_of(self.sql, self.folder)

    @property
    def types(self) -> dict[str, str]:
        return tpch.decimal_types(self.sql, self.folder) if self.arguments.decimals else {}


def timed(call: Callable[[], Any], runs: int) -> tuple[float, Any]:
    """The median seconds, and the last result."""
    seconds = []
    for _ in range(runs):
        start = time.perf_counter()
        result = call()
        seconds.append(time.perf_counter() - start)
    return statistics.median_low(seconds), result


def in_duckdb(query: Query, way: str) -> list[Row]:
    import duckdb

    config: Any = {"threads": query.arguments.threads, "preserve_insertion_order": False}
    with duckdb.connect(config=config) as connection:
        connection.execute("set enable_progress_bar = false")
        tables = []
        for table, columns in tpch.columns_of(query.sql, query.folder).items():
            source = tpch.duckdb_source(table, query.folder, query.arguments.decimals)
            rows = f"select {', '.join(columns)} from {source}"
            if way == "loaded":
                connection.execute(f"create table {table} as {rows}")
            else:  # unlike a view, this does not have the file sniffed once more to create it
                tables.append(f"{table} as not materialized ({rows})")
        sql = f"with {', '.join(tables)} from ({query.sql})" if tables else query.sql
        return connection.execute(sql).fetchall()


def in_polars(query: Query) -> list[Row]:
    import polars as pl

    types = {name: pl.Decimal(15, 2) for name in query.types}
    frames = {
        table: pl.scan_csv(
            path,
            try_parse_dates=True,
            schema_overrides={k: v for k, v in types.items() if k.startswith(tpch.PREFIXES[table])},
        )
        for table, path in query.paths.items()
    }
    return pl.SQLContext(frames).execute(query.sql).collect(engine="streaming").rows()


def time_peer(query: Query, outcome: Outcome) -> list[Row] | None:
    """Returns the peer's rows, if it has any way to state the query."""
    arguments, rows = query.arguments, None
    ways = DUCKDB_WAYS if query.number in arguments.loaded else ["direct"]
    for way in ways if arguments.peer == "duckdb" else []:
        outcome.peer[way], rows = timed(partial(in_duckdb, query, way), arguments.peer_runs)
    if arguments.peer == "polars":
        import polars as pl

        try:
            outcome.peer["direct"], rows = timed(partial(in_polars, query), arguments.peer_runs)
        except pl.exceptions.PolarsError as error:
            note(f"Q{query.number}: Polars: {str(error).splitlines()[0]}")
    return rows


def time_csvjet(query: Query, outcome: Outcome, expected: list[Row] | None) -> None:
    import csvjet

    arguments = query.arguments
    ways: dict[str, dict[str, Any]] = {"cpu": {"backend": "cpu"}}
    if query.number in arguments.opencl:
        ways["gpu"] = {"backend": "opencl"}
    if query.number in arguments.unfused:
        ways |= {f"{way} unfused": {**options, "fuse": False} for way, options in ways.items()}
    shared = {"tables": query.paths, "types": query.types or None, "threads": arguments.threads}
    for way, options in ways.items():
        call = partial(csvjet.query, query.sql, **shared, **options, stats=arguments.stats)
        if way == "gpu":  # opens the GPU, and builds the kernels
            note(f"Q{query.number}, gpu, the first time: {timed(call, 1)[0]:.3f} s")
        outcome.csvjet[way], table = timed(call, 1 if "unfused" in way else arguments.runs)
        rows = rows_of(table.to_arrow())
        expected = rows if expected is None else expected
        if fault := difference(rows, expected, is_ordered=False):
            raise SystemExit(f"Q{query.number}, {way}: the results differ: {fault}")
        note(f"Q{query.number}, {way}: {outcome.csvjet[way]:.3f} s")
        if arguments.stats:
            note(table.report.stats)


def time_link(arguments: argparse.Namespace, overlapped: list[tuple[Query, Outcome]]) -> float:
    """Returns the link's rate in bytes a second, and times those queries from pinned memory."""
    tables = {f"{table}={path}" for query, _ in overlapped for table, path in query.paths.items()}
    statements = (query.sql for query, _ in overlapped)
    command = [arguments.build / OVERLAP, str(arguments.runs), *tables, "--", *statements]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        lines = map(json.loads, process.stdout or [])
        link: float = next(lines, 0)
        note(f"The link: {link / 1e9:.1f} GB/s")
        for (query, outcome), seconds in zip(overlapped, lines):
            outcome.lanes = seconds
            note(f"Q{query.number}, seconds from pinned memory, by lanes: {seconds}")
    if process.returncode:
        raise SystemExit(f"{OVERLAP} failed")
    return link


def measure(query: Query) -> Outcome:
    outcome = Outcome(query.number, sum(map(os.path.getsize, query.paths.values())))
    time_csvjet(query, outcome, time_peer(query, outcome))
    return outcome


def read_into_cache(folder: Path, threads: int) -> None:
    def read_share(path: Path, share: int) -> None:
        room = bytearray(1 << 22)
        with path.open("rb", buffering=0) as file:
            for start in range(share * len(room), path.stat().st_size, threads * len(room)):
                os.preadv(file.fileno(), [room], start)

    with ThreadPoolExecutor(threads) as pool:
        for path in folder.glob("*.csv"):
            list(pool.map(partial(read_share, path), range(threads)))


def note(text: str) -> None:
    print(text, file=sys.stderr, flush=True)


def print_row(*cells: object) -> None:
    print(
        "|",
        " | ".join(f"{x:.3f}" if isinstance(x, float) else str(x) for x in cells),
        "|",
        flush=True,
    )


def print_heading(title: str, *names: str) -> None:
    print(f"\n{title}\n")
    print_row("Query", *names)
    print("| --- |" + " ---: |" * len(names), flush=True)


def print_gpu(outcomes: list[Outcome], link: float) -> None:
    title = f"On the open GPU; the link moves {link / 1e9:.1f} GB/s:"
    print_heading(title, "Seconds", "Against the peer", "GB/s of text", "Of the link")
    for one in (one for one in outcomes if "gpu" in one.csvjet):
        rate = one.size / one.csvjet["gpu"]
        gain = f"{one.gain('gpu'):.1f}x" if one.peer else ""
        share = f"{rate / link:.0%}"
        print_row(f"Q{one.number}", one.csvjet["gpu"], gain, f"{rate / 1e9:.1f}", share)


def print_fusion(outcomes: list[Outcome]) -> None:
    print_heading("Seconds, fused and not:", "On", "Fused", "One by one", "Gain")
    for one in outcomes:
        for way in ("cpu", "gpu"):
            if unfused := one.csvjet.get(f"{way} unfused"):
                fused = one.csvjet[way]
                print_row(f"Q{one.number}", way.upper(), fused, unfused, f"{unfused / fused:.2f}x")


def print_overlap(outcomes: list[Outcome]) -> None:
    print_heading("Seconds from pinned memory:", "Transfers in turn", "Overlapped", "Gain")
    for one in (one for one in outcomes if one.lanes):
        best = min(seconds for lanes, seconds in one.lanes.items() if lanes != "1")
        print_row(f"Q{one.number}", one.lanes["1"], best, f"{one.lanes['1'] / best:.2f}x")


def numbers(text: str) -> list[int]:
    chosen = list(tpch.NUMBERS) if text == "all" else [int(x) for x in text.split(",") if x]
    if not set(chosen) <= set(tpch.NUMBERS):
        raise argparse.ArgumentTypeError("expected all, or numbers from 1 to 22, as 1,3,6")
    return chosen


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("--build", type=Path, default=Path(), help="the build folder")
    add("--scale", default="1")
    add("--dir", type=Path, default=Path(tempfile.gettempdir(), "csvjet-bench", "tpch"))
    add("--queries", type=numbers, default="all", help="as 1,3,6")
    add("--threads", type=positive, default=len(os.sched_getaffinity(0)))
    add("--runs", type=positive, default=3, help="of csvjet, when it is fused")
    add("--decimals", action="store_true", help="declare the prices, and infer only the rest")
    at_hand = "duckdb" if importlib.util.find_spec("duckdb") else "polars"
    add("--peer", choices=["duckdb", "polars", "none"], default=at_hand)
    add("--peer-runs", type=positive, default=1)
    add("--loaded", type=numbers, default="all", help="queries for which DuckDB also loads first")
    optional: Any = {"type": numbers, "nargs": "?", "default": [], "metavar": "QUERIES"}
    add("--opencl", **optional, const=[1, 3, 6, 21], help="also time these on the GPU")
    add("--unfused", **optional, const=[1, 21], help="also run their operators one by one")
    add("--overlap", **optional, const=[1, 21], help="time them with and without overlap")
    add("--stats", action="store_true", help="print csvjet's stats for each query")
    add("--json", type=Path, help="a file for all the timings")
    arguments = parser.parse_args()
    arguments.build = arguments.build.resolve()
    return arguments


def main() -> None:
    arguments = parse_arguments()
    sys.path.insert(0, str(arguments.build / "src/python/site"))
    os.environ["POLARS_MAX_THREADS"] = str(arguments.threads)
    folder = tpch.generate(arguments.dir, arguments.scale)
    read_into_cache(folder, arguments.threads)
    peer = arguments.peer
    peer += "" if peer == "none" else f" {importlib.import_module(peer).__version__}"
    facts = {"cpu": cpu_model(), "threads": arguments.threads, "scale": arguments.scale}
    title = "{cpu}, {threads} threads; scale {scale}".format(**facts)
    print_heading(f"{title}; seconds, beside {peer}:", "csvjet", *DUCKDB_WAYS, "Gain")
    queries = [
        Query(n, tpch.query(n, arguments.scale), folder, arguments) for n in arguments.queries
    ]
    outcomes: list[Outcome] = []

    def save(**more: float) -> None:
        if arguments.json:
            found = {**facts, **more, "peer": peer, "outcomes": list(map(asdict, outcomes))}
            arguments.json.write_text(json.dumps(found, indent=2) + "\n")

    for query in queries:
        outcomes.append(one := measure(query))
        peers = (one.peer.get(way, "") for way in DUCKDB_WAYS)
        gain = f"{one.gain('cpu'):.1f}x" if one.peer else ""
        print_row(f"Q{one.number}", one.csvjet["cpu"], *peers, gain)
        save()
    if gains := [one.gain("cpu") for one in outcomes if one.peer]:
        print(f"\nGeometric mean {statistics.geometric_mean(gains):.2f}x; least {min(gains):.2f}x")
    if arguments.unfused:
        print_fusion(outcomes)
    if arguments.opencl or arguments.overlap:
        overlapped = [
            pair for pair in zip(queries, outcomes) if pair[0].number in arguments.overlap
        ]
        link = time_link(arguments, overlapped)
        save(link=link)
        if arguments.opencl:
            print_gpu(outcomes, link)
    if arguments.overlap:
        print_overlap(outcomes)


if __name__ == "__main__":
    main()
