#!/usr/bin/env python3
"""Time the first load of a new process, with default options, beside pyarrow, Polars and DuckDB.

The taxi shape is loaded from the page cache, from disk, from gzip, from zstd and from 10,000 files.
Each time covers the load alone, not starting Python or importing the reader.
"""

import argparse
import importlib
import importlib.util
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

from harness.dataset import Generator
from harness.with_csvjet import Library

PEERS = ["pyarrow", "polars", "duckdb"]
FILE_COUNT = 10_000


def loader(reader: str, build: Path) -> Callable[[list[str]], int]:
    """A function from paths to the rows of the table that it loaded."""
    if reader == "csvjet":
        return Library(build / ".libs/libcsvjet.so").load_with_defaults
    if reader == "pyarrow":
        csv, dataset = (importlib.import_module(f"pyarrow.{name}") for name in ("csv", "dataset"))
        return lambda paths: len(
            csv.read_csv(paths[0])
            if len(paths) == 1
            else dataset.dataset(paths, format="csv").to_table()
        )
    module = importlib.import_module(reader)
    if reader == "polars":
        return lambda paths: len(module.scan_csv(paths, try_parse_dates=True).collect())
    importlib.import_module("pyarrow")
    return lambda paths: len(module.read_csv(paths).to_arrow_table())


def load_once(reader: str, build: Path, source: Path) -> None:
    paths = sorted(map(str, source.iterdir())) if source.is_dir() else [str(source)]
    load = loader(reader, build)
    start = time.perf_counter()
    rows = load(paths)
    print(time.perf_counter() - start, rows, flush=True)
    os._exit(0)  # freeing the table is no part of the load


def make_sources(plain: Path, folder: Path) -> dict[str, Path]:
    import pyarrow

    text = plain.read_bytes()
    sources = {"page cache": plain, "cold cache": plain}
    for codec, suffix in ("gzip", "gz"), ("zstd", "zst"):
        sources[codec] = folder / f"taxi.csv.{suffix}"
        level = 6 if codec == "gzip" else 3  # each command's own default
        sources[codec].write_bytes(pyarrow.Codec(codec, level).compress(text, asbytes=True))
    parts = sources[f"{FILE_COUNT:,} files"] = folder / "parts"
    parts.mkdir()
    header, *lines = text.splitlines(keepends=True)
    for part in range(FILE_COUNT):
        own = lines[part * len(lines) // FILE_COUNT : (part + 1) * len(lines) // FILE_COUNT]
        (parts / f"{part:05}.csv").write_bytes(header + b"".join(own))
    return sources


def set_cached(source: Path, is_cached: bool) -> None:
    for path in source.iterdir() if source.is_dir() else [source]:
        with path.open("rb") as file:
            if not is_cached:
                os.fsync(file.fileno())
                os.posix_fadvise(file.fileno(), 0, 0, os.POSIX_FADV_DONTNEED)
            while is_cached and file.read(1 << 20):
                pass


def compare(name: str, source: Path, readers: list[str], build: Path, runs: int) -> list[str]:
    seconds: dict[str, list[float]] = {reader: [] for reader in readers}
    rows = set()
    for _ in range(runs):
        for reader in list(seconds):
            set_cached(source, name != "cold cache")
            command = [
                sys.executable,
                __file__,
                "--build",
                str(build),
                "--once",
                reader,
                str(source),
            ]
            done = subprocess.run(command, capture_output=True, text=True, check=reader == "csvjet")
            if done.returncode:
                del seconds[reader]
                continue
            seconds[reader].append(float(done.stdout.split()[0]))
            rows.add(done.stdout.split()[1])
    if len(rows) != 1:
        sys.exit(f"{name}: the readers found different numbers of rows")
    return [f"{statistics.median(seconds[r]):.2f}" if r in seconds else "error" for r in readers]


def time_small_check(build: Path, path: Path) -> float:
    # The build folder's csvjet is a shell script, which would take longer than the program.
    environment = {**os.environ, "LD_LIBRARY_PATH": str(build / ".libs")}
    command = [str(build / ".libs/csvjet"), "check", str(path)]
    times = []
    for _ in range(101):
        start = time.perf_counter()
        subprocess.run(command, env=environment, stdout=subprocess.DEVNULL, check=True)
        times.append(time.perf_counter() - start)
    return statistics.median(times)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--build", type=Path, default=Path(), help="the build folder")
    parser.add_argument("--size", default="256M")
    parser.add_argument("--runs", type=int, default=3)
    parser.add_argument("--once", nargs=2, help=argparse.SUPPRESS)
    arguments = parser.parse_args()
    build = arguments.build.resolve()
    if arguments.once:
        load_once(arguments.once[0], build, Path(arguments.once[1]))

    readers = ["csvjet", *filter(importlib.util.find_spec, PEERS)]
    with tempfile.TemporaryDirectory() as folder:
        generator = Generator(build / "bench/generate", Path(folder))
        small = time_small_check(build, generator.dataset("taxi", "10K").path)
        print(f"csvjet check on 10 KB, whole process: {small * 1000:.1f} ms\n")
        print(f"Seconds for {arguments.size} of taxi, median of {arguments.runs}.\n")
        print("| Source |", " | ".join(readers), "|\n| --- |" + " ---: |" * len(readers))
        plain = generator.dataset("taxi", arguments.size).path
        for name, source in make_sources(plain, Path(folder)).items():
            cells = compare(name, source, readers, build, arguments.runs)
            print(f"| {name} |", " | ".join(cells), "|", flush=True)


if __name__ == "__main__":
    main()
