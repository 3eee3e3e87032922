#!/usr/bin/env python3
"""Time a CSV file to a sorted Arrow file, beside DuckDB.

csvjet is the whole `convert` command, in a new process each time. DuckDB stays open and warm, and
hands its result to pyarrow's writer as a stream or as a table, whichever is faster. Types are
declared to both, and the two files must agree on the sorted keys.
"""

import argparse
import os
import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import duckdb
import pyarrow as pa
from harness.dataset import Dataset, Generator
from harness.with_duckdb import _query as read_query

SORTS = [
    ("lineitem", "l_shipdate"),
    ("lineitem", "l_shipmode, l_extendedprice desc"),
    ("lineitem", "l_comment"),
    ("taxi", "total_amount desc, pickup_datetime"),
    ("reviews", "user_id"),
    ("int444", "n1, n2"),
]


def with_csvjet(command: list[str], build: Path, output: Path) -> None:
    environment = {**os.environ, "LD_LIBRARY_PATH": str(build / ".libs")}
    subprocess.run([*command, "-o", output], env=environment, check=True)


def with_duckdb(connection: Any, query: str, streams: bool, output: Path) -> None:
    result = connection.sql(query)
    batches = result.to_arrow_reader(1 << 17) if streams else result.to_arrow_table().to_reader()
    with pa.ipc.new_file(str(output), batches.schema) as writer:
        for batch in batches:
            writer.write_batch(batch)


def time_once(sort: Callable[[Path], None], output: Path) -> float:
    output.unlink(missing_ok=True)
    start = time.perf_counter()
    sort(output)
    return time.perf_counter() - start


def sorted_keys(path: Path, keys: str) -> Any:
    table = pa.ipc.open_file(pa.memory_map(str(path))).read_all()
    return table.select([key.split()[0] for key in keys.split(",")])


def compare(arguments: argparse.Namespace, dataset: Dataset, keys: str, folder: Path) -> str:
    build = arguments.build.resolve()
    command = [str(build / ".libs/csvjet"), "convert", str(dataset.path), "--sort-by", keys]
    command += ["--job", str(dataset.job_path), "--threads", str(arguments.threads)]
    config = {"threads": arguments.threads, "temp_directory": str(folder)}
    if arguments.memory_limit:
        command += ["--memory-limit", f"{arguments.memory_limit}M"]
        config["memory_limit"] = f"{arguments.memory_limit}MiB"
    query = f"{read_query(dataset)} ORDER BY {keys}"
    ours, theirs = folder / "csvjet.arrow", folder / "duckdb.arrow"
    with duckdb.connect(config=config) as connection:
        connection.execute("SET enable_progress_bar = false; SET default_null_order = nulls_last")
        sorts = [(partial(with_csvjet, command, build), ours)] + [
            (partial(with_duckdb, connection, query, streams), theirs) for streams in (True, False)
        ]
        rounds = [[time_once(*sort) for sort in sorts] for _ in range(arguments.runs + 1)]
    if not sorted_keys(ours, keys).equals(sorted_keys(theirs, keys)):
        raise SystemExit(f"{dataset.shape} by {keys}: the two orders differ")
    own, *peer = (statistics.median(times) for times in zip(*rounds[1:], strict=True))
    return f"| {dataset.shape} | `{keys}` | {own:.2f} | {min(peer):.2f} | {min(peer) / own:.1f} |"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--build", type=Path, default=Path(), help="the build folder")
    parser.add_argument("--data", type=Path, help="a folder in which to keep the generated files")
    parser.add_argument("--size", default="1G")
    parser.add_argument("--shapes", help="only these, separated by commas")
    parser.add_argument("--threads", type=int, default=len(os.sched_getaffinity(0)))
    parser.add_argument("--memory-limit", type=int, metavar="MIB", help="for both")
    parser.add_argument("--runs", type=int, default=3)
    arguments = parser.parse_args()

    print(f"Seconds for {arguments.size}, {arguments.threads} threads, median of {arguments.runs}.")
    print(f"\n| File | Keys | csvjet | DuckDB {duckdb.__version__} | Ratio |")
    print("| --- | --- | ---: | ---: | ---: |")
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        generator = Generator(
            arguments.build.resolve() / "bench/generate", arguments.data or folder
        )
        for shape, keys in SORTS:
            if not arguments.shapes or shape in arguments.shapes.split(","):
                dataset = generator.dataset(shape, arguments.size)
                print(compare(arguments, dataset, keys, folder), flush=True)


if __name__ == "__main__":
    main()
