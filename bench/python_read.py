#!/usr/bin/env python3
"""Time the Python package beside the C library that it wraps, in turns, each with a warm context.

Run `make python` first, and put src/python/site on PYTHONPATH. Types are declared.
"""

import argparse
import statistics
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

from harness.dataset import EVERYDAY_SHAPES, Dataset, Generator
from harness.with_csvjet import Library

import csvjet


class Piped:
    """A file object that hides its descriptor, as a remote one would."""

    def __init__(self, read: Callable[[int], bytes]) -> None:
        self._read = read

    def read(self, size: int) -> bytes:
        return self._read(size)


def time_each_way(library: Library, dataset: Dataset) -> dict[str, float]:
    """No time includes freeing the table."""
    times = {}

    def timed(way: str, load: Callable[[], object]) -> object:
        start = time.perf_counter()
        result = load()
        times[way] = time.perf_counter() - start
        return result

    setup, job = library.setup(dataset, {}), dataset.job_path
    setup.free(timed("C", setup.load))
    timed("read_csv", lambda: csvjet.read_csv(dataset.path, job=job))
    timed("open_csv", lambda: sum(map(len, csvjet.open_csv(dataset.path, job=job))))
    with dataset.path.open("rb") as file:
        timed("file object", lambda: csvjet.read_csv(Piped(file.read), job=job))
    return times


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--build", type=Path, default=Path(), help="the build folder")
    parser.add_argument("--dir", type=Path, default=Path(tempfile.gettempdir(), "csvjet-bench"))
    parser.add_argument("--shapes", default=",".join(EVERYDAY_SHAPES))
    parser.add_argument("--size", default="256M")
    parser.add_argument("--runs", type=int, default=11)
    arguments = parser.parse_args()
    build = arguments.build.resolve()
    library = Library(build / ".libs/libcsvjet.so")
    generator = Generator(build / "bench/generate", arguments.dir)

    print(library.devices()[0])
    print(f"Median of {arguments.runs}, in ms, and of each round's ratio to C.")
    for shape in arguments.shapes.split(","):
        dataset = generator.dataset(shape, arguments.size)
        rounds = [time_each_way(library, dataset) for _ in range(arguments.runs + 1)][1:]
        figures = (
            f"{way} {1000 * statistics.median(times[way] for times in rounds):.2f} "
            f"({statistics.median(times[way] / times['C'] for times in rounds):.3f})"
            for way in rounds[0]
        )
        print(f"{shape} {arguments.size}:", ", ".join(figures), flush=True)


if __name__ == "__main__":
    main()
