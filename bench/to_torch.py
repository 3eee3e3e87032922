#!/usr/bin/env python3
"""Time a CSV file to PyTorch tensors on a GPU: device="cuda" against pyarrow and a copy.

Both infer the types, take every column, put 0 for nulls, and give text as offsets and bytes. Their
tensors are compared first. "Warm" is a later load in a process. "Cold" is the first, with PyTorch
imported and its GPU open, and csvjet's kernels in the disk cache.

Run `make python` first, and put src/python/site on PYTHONPATH.
"""

import argparse
import importlib
import os
import statistics
import subprocess
import sys
import tempfile
import time
import warnings
from pathlib import Path
from typing import Any

import pyarrow.csv
from harness.dataset import Generator
from harness.tensors import as_numpy, as_tensors

import csvjet

torch = importlib.import_module("torch")


def with_csvjet(path: Path) -> list[Any]:
    table = csvjet.read_csv(path, device="cuda")
    return [tensor for column in table.columns.values() for tensor in as_tensors(column)]


def with_pyarrow(path: Path) -> list[Any]:
    columns = pyarrow.csv.read_csv(path).columns
    arrays = (part for column in columns for part in as_numpy(column.combine_chunks()))
    return [torch.from_numpy(array).to("cuda") for array in arrays]


LOADERS = {"csvjet": with_csvjet, "pyarrow": with_pyarrow}


def compare(path: Path) -> None:
    for ours, theirs in zip(with_csvjet(path), with_pyarrow(path), strict=True):
        # pyarrow infers timestamps in seconds.
        is_same = torch.equal(ours, theirs) or torch.equal(ours, theirs * 10**6)
        assert is_same, "the two readers disagree"


def time_load(name: str, path: Path) -> float:
    start = time.perf_counter()
    tensors = LOADERS[name](path)
    torch.cuda.synchronize()
    seconds = time.perf_counter() - start
    del tensors
    return seconds


def time_first_load(name: str, path: Path) -> float:
    # Python's copy of the environment, since the OpenCL loader may have cut the process's own.
    command = [sys.executable, __file__, "--once", name, str(path)]
    return float(subprocess.check_output(command, env=os.environ))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--build", type=Path, default=Path(), help="the build folder")
    parser.add_argument("--dir", type=Path, default=Path(tempfile.gettempdir(), "csvjet-bench"))
    parser.add_argument("--size", default="1G")
    parser.add_argument("--runs", type=int, default=5)
    parser.add_argument("--once", nargs=2, help=argparse.SUPPRESS)
    arguments = parser.parse_args()
    warnings.filterwarnings("ignore", "The given NumPy array is not writable")
    torch.zeros(1, device="cuda")
    if arguments.once:
        print(time_load(arguments.once[0], Path(arguments.once[1])))
        return

    generator = Generator(arguments.build.resolve() / "bench/generate", arguments.dir)
    path = generator.dataset("taxi", arguments.size).path
    compare(path)
    print(*csvjet.devices(), f"\ntaxi, {arguments.size}: median of {arguments.runs}.\n", sep="\n")
    print("| | csvjet, ms | pyarrow and a copy, ms | Ratio |\n| --- | ---: | ---: | ---: |")
    for label, measure in (("Warm", time_load), ("Cold", time_first_load)):
        ours, theirs = (
            1000 * statistics.median(measure(name, path) for _ in range(arguments.runs))
            for name in LOADERS
        )
        print(f"| {label} | {ours:.0f} | {theirs:.0f} | {theirs / ours:.1f} |", flush=True)


if __name__ == "__main__":
    main()
