#!/usr/bin/env python3
"""Time read_csv(path, device="cuda") on real files and the generator's shapes, beside cuDF.

Files are read warm from the page cache, with types inferred. Each real file's rows are repeated up to
--size. The columns are first compared with the CPU's. "Peak" is the most that the GPU held
during a load, beyond what PyTorch held at the start.

--cudf names a program that is run as PROGRAM FILE DELIMITER TYPES, where TYPES are the inferred ones.
It must time libcudf's read_csv with those declared, and print "RESULT file declared RATE GB/s".
Run `make python` first, and put src/python/site on PYTHONPATH.
"""

import argparse
import os
import re
import statistics
import subprocess
import sys
import tempfile
import threading
import time
import warnings
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from compare import byte_count, cpu_model, positive
from harness.dataset import Generator
from harness.results import Outcome, Results
from harness.tensors import as_numpy, as_tensors, torch
from real import enlarge

import csvjet


@dataclass(frozen=True)
class File:
    path: Path
    delimiter: str
    options: dict[str, Any] = field(default_factory=dict)  # without which it is an error

    @property
    def suits_cudf(self) -> bool:
        """It has no escape character, and cannot leave bad rows out."""
        return not {"escape", "on_error"} & self.options.keys()


def load(file: File, **options: Any) -> Any:
    return csvjet.read_csv(file.path, device="cuda", **file.options, **options)


def compare(file: File) -> tuple[list[str], int]:
    """Returns the columns' types, and the bytes that Arrow needs for them."""
    table = load(file)
    expected = csvjet.read_csv(file.path, backend="cpu", **file.options).to_arrow()
    with ThreadPoolExecutor() as pool:
        arrays = pool.map(lambda column: column.combine_chunks(), expected.columns)
        for column, array in zip(table.columns.values(), arrays, strict=True):
            pairs = list(zip(as_tensors(column), as_numpy(array), strict=True))
            if array.null_count or column.null_count:
                valid = array.is_valid().to_numpy(zero_copy_only=False)
                pairs.append((torch.from_dlpack(column.validity), valid))
            for ours, theirs in pairs:
                same = torch.from_numpy(theirs).to("cuda")
                if not torch.equal(ours.view(torch.uint8), same.view(torch.uint8)):
                    raise SystemExit(f"{file.path}: column {column.name} differs from the CPU's")
    return [column.type for column in table.columns.values()], expected.nbytes


def time_load(file: File) -> float:
    time.sleep(0.05)  # while the driver clears the memory of the table before
    start = time.perf_counter()
    table = load(file)
    seconds = time.perf_counter() - start
    del table
    return seconds


def least_free_memory(file: File) -> int:
    """Sampled by a second thread, during a load of its own."""
    samples: list[int] = []
    done = threading.Event()

    def watch() -> None:
        while not done.wait(0.0002):
            samples.append(torch.cuda.mem_get_info()[0])

    watcher = threading.Thread(target=watch)
    watcher.start()
    table = load(file)
    done.set()
    watcher.join()
    samples.append(torch.cuda.mem_get_info()[0])
    del table
    return min(samples)


def cudf_rate(program: Path, file: File, types: list[str]) -> float | None:
    kinds = [re.split(r"\W", name)[0] for name in types]
    names = {"decimal": "float64", "timestamp_tz": "timestamp", "time": "string"}
    command: list[str | Path] = [
        program,
        file.path,
        "tab" if file.delimiter == "\t" else file.delimiter,
    ]
    command.append(",".join(names.get(kind, kind) for kind in kinds))
    output = subprocess.run(command, capture_output=True, check=False, env=os.environ).stdout
    found = re.search(rb"^RESULT file +declared +([0-9.]+) GB/s", output, re.MULTILINE)
    if not found:
        print(f"{file.path.name}: cuDF gave no rate: {output[-300:]!r}", file=sys.stderr)
    return float(found[1]) if found else None


def make_files(arguments: argparse.Namespace, folder: Path) -> dict[str, File]:
    generator = Generator(arguments.build.resolve() / "bench/generate", folder)

    def generated(shape: str) -> File:
        dataset = generator.dataset(shape, arguments.size)
        needs: dict[str, object] = {
            "escape": dataset.escape,
            "max_record_size": dataset.giant_record_room and "1G",
        }
        if dataset.skips_bad_rows:  # inference would take its bad values for text
            needs |= {"on_error": "skip", "types": dataset.types}
        return File(dataset.path, dataset.delimiter, {k: v for k, v in needs.items() if v})

    def enlarged(original: Path, copy: Path) -> File:
        return File(copy, enlarge(original, arguments.size, copy).delimiter)

    with ThreadPoolExecutor() as pool:
        made = {}
        for original in sorted(arguments.folder.iterdir()):
            name = original.name.split(".")[0]
            copy = folder / f"real-{name}.csv"
            made[f"{name} (real)"] = pool.submit(enlarged, original, copy)
        made |= {shape: pool.submit(generated, shape) for shape in arguments.shapes}
    return {name: future.result() for name, future in made.items()}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="real files, each with a header line")
    parser.add_argument("--shapes", nargs="*", default=[], help="of the generator")
    parser.add_argument("--build", type=Path, default=Path(), help="the build folder")
    parser.add_argument("--dir", type=Path, help="where the large files go")
    parser.add_argument("--size", type=byte_count, default="768M")
    parser.add_argument("--runs", type=positive, default=7)
    parser.add_argument("--cudf", type=Path)
    parser.add_argument("--stats", action="store_true", help="print those of one more load")
    parser.add_argument("--json", type=Path, help="for chart.py")
    arguments = parser.parse_args()
    warnings.filterwarnings("ignore", "The given NumPy array is not writable")
    warnings.simplefilter("ignore", csvjet.Notice)
    free_at_first = torch.cuda.mem_get_info()[0]

    print(*csvjet.devices(), f"\nGB/s, median of {arguments.runs}.\n", sep="\n")
    print("| File | csvjet | cuDF | Table, MB | Peak, MB |\n| --- | ---: | ---: | ---: | ---: |")
    gpu = torch.cuda.get_device_name()
    results = Results(
        cpu_model(), len(os.sched_getaffinity(0)), arguments.runs, True, {}, [gpu], []
    )
    with tempfile.TemporaryDirectory(dir=arguments.dir) as folder:
        for name, file in make_files(arguments, Path(folder)).items():
            csvjet.release_memory()  # so that the peak has no buffers of the files before
            types, table_size = compare(file)
            torch.cuda.empty_cache()
            time_load(file)
            size = file.path.stat().st_size
            seconds = [time_load(file) for _ in range(arguments.runs)]
            results.outcomes.append(Outcome(name, size, "csvjet", True, seconds=seconds))
            ours = results.outcomes[-1].gigabytes_per_second
            peak = free_at_first - least_free_memory(file)
            has_peer = arguments.cudf and file.suits_cudf
            theirs = cudf_rate(arguments.cudf, file, types) if has_peer else None
            if theirs:
                results.outcomes.append(
                    Outcome(name, size, "cuDF", False, seconds=[size / theirs / 1e9])
                )
            beside = f" ({ours / theirs:.1f}x) | {theirs:.1f}" if theirs else " |"
            print(
                f"| {name} | {ours:.1f}{beside} | {table_size / 1e6:,.0f} | {peak / 1e6:,.0f} |",
                flush=True,
            )
            if arguments.stats:
                print(f"{name}:\n{load(file, stats=True).report.stats}", file=sys.stderr)
            if arguments.json:
                results.save(arguments.json)
    mean = statistics.geometric_mean(
        o.gigabytes_per_second for o in results.outcomes if o.is_csvjet
    )
    print(f"| Geometric mean | {mean:.1f} | | | |")


if __name__ == "__main__":
    main()
