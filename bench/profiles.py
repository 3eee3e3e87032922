#!/usr/bin/env python3
"""Time profiles of a folder of real files, beside plain loads and DuckDB's SUMMARIZE.

Each file needs a header line. Its rows are repeated up to --size, which adds no distinct values, so
the generator's shapes are timed too. Run `make python` in the build folder first.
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

from compare import byte_count, cpu_model, positive
from harness.dataset import EVERYDAY_SHAPES, Generator
from harness.measure import wait_for_idle_threads
from real import enlarge


def rate_of(work: Callable[[], object], path: Path, runs: int) -> float:
    """In GB/s. The first run warms the reader up, and does not count."""
    wait_for_idle_threads()
    seconds = []
    for _ in range(1 + runs):
        start = time.perf_counter()
        work()
        seconds.append(time.perf_counter() - start)
    return path.stat().st_size / statistics.median(seconds[1:]) / 1e9


def summarize_rate(path: Path, threads: int, runs: int) -> str:
    import duckdb

    connection = duckdb.connect(config={"threads": threads})
    sql = "summarize select * from read_csv(?)"
    try:
        return f"{rate_of(lambda: connection.execute(sql, [str(path)]).fetchall(), path, runs):.2f}"
    except duckdb.Error:
        return "error"


def compare_on(name: str, path: Path, arguments: argparse.Namespace) -> float:
    """Prints the file's row, and returns the profile's share of the load's rate."""
    import csvjet

    threads, runs = arguments.threads, arguments.runs
    load = rate_of(lambda: csvjet.read_csv(path, threads=threads), path, runs)
    profile = rate_of(lambda: csvjet.profile(path, threads=threads), path, runs)
    peer = summarize_rate(path, threads, runs) if arguments.duckdb else ""
    print(f"| {name} | {load:.2f} | {profile:.2f} | {profile / load:.0%} | {peer} |", flush=True)
    return profile / load


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("folder", type=Path, help="of files that end in .csv or .tsv, perhaps followed by .xz")
    add("--build", type=Path, default=Path(), help="the build folder")
    add("--size", type=byte_count, default="128M", help="of each file (default: 128M)")
    add("--threads", type=positive, default=len(os.sched_getaffinity(0)))
    add("--runs", type=positive, default=3)
    add("--shapes", nargs="*", default=EVERYDAY_SHAPES, help="of the generator")
    add("--duckdb", action="store_true", help="time DuckDB too")
    arguments = parser.parse_args()
    sys.path.insert(0, str(arguments.build.resolve() / "src/python/site"))
    warnings.simplefilter("ignore")

    print(f"{cpu_model()}, {arguments.threads} threads; GB/s\n")
    print("| File | Load | Profile | Share | SUMMARIZE |\n| --- | ---: | ---: | ---: | ---: |")
    shares = []
    with tempfile.TemporaryDirectory(prefix="csvjet-real-") as folder:
        for original in sorted(arguments.folder.glob("*.[ct]sv*")):
            path = enlarge(original, arguments.size, Path(folder, "file.csv")).path
            shares.append(compare_on(original.name.partition(".")[0], path, arguments))
        generator = Generator(arguments.build.resolve() / "bench/generate", Path(folder))
        for shape in arguments.shapes:
            path = generator.dataset(shape, arguments.size).path
            shares.append(compare_on(f"generated {shape}", path, arguments))
            path.unlink()
    print(f"\n{statistics.geometric_mean(shares):.0%} of the load's rate in geometric mean")


if __name__ == "__main__":
    main()
