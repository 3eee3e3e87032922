#!/usr/bin/env python3
"""Time csvjet.dask.read_csv beside dask.dataframe.read_csv, on worker processes of this machine.

"load" keeps every column on the workers, and "sum" adds up the first column of numbers. Each time
starts before read_csv, so csvjet's includes its pass for the summaries. A reader whose rows or sum
differ from those of csvjet.read_csv is not timed. Run `make python` first.
"""

import argparse
import functools
import gc
import importlib
import math
import os
import statistics
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any


def readers(blocksize: str, delimiter: str) -> dict[str, Callable[[str], Any]]:
    theirs = functools.partial(
        importlib.import_module("dask.dataframe").read_csv, blocksize=blocksize, sep=delimiter
    )
    ours = importlib.import_module("csvjet.dask").read_csv
    return {
        "csvjet": functools.partial(ours, blocksize=blocksize),
        "dask": theirs,
        "dask, pyarrow": functools.partial(theirs, engine="pyarrow", dtype_backend="pyarrow"),
    }


def load(frame: Any) -> float:
    kept = frame.persist()
    importlib.import_module("distributed").wait(kept)
    return len(kept)


def tasks(path: str) -> dict[str, tuple[Callable[[Any], float], float]]:
    """What to do with a frame, and the answer."""
    table = importlib.import_module("csvjet").read_csv(path)
    column = next(name for name, kind in table.types.items() if kind in ("int64", "float64"))
    total = table.to_pandas()[column].sum()
    return {"load": (load, len(table)), "sum": (lambda frame: frame[column].sum().compute(), total)}


def measure(work: Callable[[], float], answer: float, runs: int, client: Any) -> str:
    """The median of the runs that follow one for warming up."""
    seconds = []
    for _ in range(1 + runs):
        while any(client.has_what().values()):  # the last run's memory is still being freed
            gc.collect()  # after a failure, its futures are in a cycle
            time.sleep(0.05)
        start = time.perf_counter()
        try:
            result = work()
        except Exception as error:  # noqa: BLE001 (any reader may fail in its own way)
            return type(error).__name__
        seconds.append(time.perf_counter() - start)
        if not math.isclose(result, answer, rel_tol=1e-12):
            return "misread"
    return f"{statistics.median(seconds[1:]):.2f} s"


def run(arguments: argparse.Namespace, client: Any) -> None:
    candidates = readers(arguments.blocksize, arguments.delimiter)
    print("| File | Task | " + " | ".join(candidates) + " |")
    print("| --- " * (2 + len(candidates)) + "|")
    for path in map(os.path.abspath, arguments.files):
        for name, (task, answer) in tasks(path).items():
            if arguments.task not in (None, name):
                continue
            cells = [
                measure(functools.partial(both, read, task, path), answer, arguments.runs, client)
                for read in candidates.values()
            ]
            print(f"| {Path(path).name} | {name} | " + " | ".join(cells) + " |", flush=True)


def both(read: Callable[[str], Any], task: Callable[[Any], float], path: str) -> float:
    return task(read(path))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="+", help="CSV files, such as bench/generate writes")
    parser.add_argument("--build", type=Path, default=Path(), help="the build folder")
    parser.add_argument("--workers", type=int, default=len(os.sched_getaffinity(0)))
    parser.add_argument("--blocksize", default="64MiB")
    parser.add_argument("--delimiter", default=",", help="for Dask, which does not detect it")
    parser.add_argument("--task", choices=["load", "sum"])
    parser.add_argument("--runs", type=int, default=3)
    arguments = parser.parse_args()
    sys.path.insert(0, str(arguments.build.resolve() / "src/python/site"))  # workers inherit it

    distributed = importlib.import_module("distributed")
    cluster = distributed.LocalCluster(
        host="127.0.0.1",
        n_workers=arguments.workers,
        threads_per_worker=1,
        memory_limit=None,
        silence_logs="CRITICAL",
        dashboard_address=None,
        scheduler_kwargs={"dashboard_address": "127.0.0.1:0"},
    )
    with cluster, distributed.Client(cluster) as client:
        run(arguments, client)


if __name__ == "__main__":
    main()
