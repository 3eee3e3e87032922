#!/usr/bin/env python3
"""Time backend=auto beside the two forced backends, from small files to large ones.

"New" is the whole of `csvjet check`, with the kernels in the disk cache. "Warm" is a table loaded
through a context whose GPU is open. Types are declared.
"""

import argparse
import os
import statistics
import subprocess
import tempfile
import time
from pathlib import Path

from harness.dataset import Dataset, Generator
from harness.with_csvjet import Library

BACKENDS = ["opencl", "cpu", "auto"]


def time_new(build: Path, dataset: Dataset, backend: str) -> float:
    command: list[Path | str] = [
        build / ".libs/csvjet",
        "check",
        dataset.path,
        "--job",
        dataset.job_path,
    ]
    environment = {**os.environ, "LD_LIBRARY_PATH": str(build / ".libs")}
    start = time.perf_counter()
    subprocess.run(
        [*command, "--backend", backend], env=environment, stdout=subprocess.DEVNULL, check=True
    )
    return time.perf_counter() - start


def time_warm(library: Library, dataset: Dataset, backend: str) -> float:
    setup = library.setup(dataset, {"backend": backend})
    start = time.perf_counter()
    table = setup.load()
    seconds = time.perf_counter() - start
    setup.free(table)
    return seconds


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--build", type=Path, default=Path(), help="the build folder")
    parser.add_argument("--shape", default="taxi")
    parser.add_argument("--sizes", default="10K,1M,100M,1G")
    parser.add_argument("--runs", type=int, default=5)
    arguments = parser.parse_args()
    build = arguments.build.resolve()
    library = Library(build / ".libs/libcsvjet.so")

    print(*library.devices(), f"\nMilliseconds, median of {arguments.runs}.\n", sep="\n")
    columns = [f"{kind} {backend}" for kind in ("new", "warm") for backend in BACKENDS]
    print("| Size |", " | ".join(columns), "|\n| --- |" + " ---: |" * len(columns))
    for size in arguments.sizes.split(","):
        with tempfile.TemporaryDirectory() as folder:
            dataset = Generator(build / "bench/generate", Path(folder)).dataset(
                arguments.shape, size
            )
            rounds = [
                [time_new(build, dataset, backend) for backend in BACKENDS]
                + [time_warm(library, dataset, backend) for backend in BACKENDS]
                for _ in range(arguments.runs + 1)
            ]
        medians = [statistics.median(times) for times in zip(*rounds[1:], strict=True)]
        print(f"| {size} |", " | ".join(f"{1000 * m:.1f}" for m in medians), "|", flush=True)


if __name__ == "__main__":
    main()
