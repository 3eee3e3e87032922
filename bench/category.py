#!/usr/bin/env python3
"""Time loads of real files with their text columns as `category`, in turns with `string`.

Each file needs a header line, and its rows are repeated up to --size. Text columns with at most one
distinct value in five rows of the original become categories; the other types are declared as inferred.
`--distinct` adds a column whose values all differ, at three sizes, to show how the time grows.
Run `make python` first, and put src/python/site on PYTHONPATH.
"""

import argparse
import statistics
import tempfile
import time
import warnings
from pathlib import Path
from typing import Any

from real import enlarge

import csvjet

ROWS_PER_CATEGORY = 5


def seconds_to_load(path: Path, is_stream: bool, options: dict[str, Any]) -> float:
    start = time.perf_counter()
    kept = (
        sum(map(len, csvjet.open_csv(path, **options)))
        if is_stream
        else csvjet.read_csv(path, **options)
    )
    seconds = time.perf_counter() - start
    del kept
    return seconds


def compare(
    path: Path, names: list[str], options: dict[str, Any], arguments: argparse.Namespace
) -> str:
    ways = [
        {**options, "types": {**options.get("types", {}), **dict.fromkeys(names, type_name)}}
        for type_name in ("string", "category")
    ]
    rounds = [
        [seconds_to_load(path, arguments.stream, way) for way in ways]
        for _ in range(arguments.runs + 1)
    ][1:]
    size = path.stat().st_size / 1e9
    plain, coded = map(statistics.median, zip(*rounds))
    ratio = statistics.median(plain / coded for plain, coded in rounds)
    return f"string {size / plain:.2f}, category {size / coded:.2f} GB/s ({ratio:.0%}), {1e3 * coded:.0f} ms"


def time_file(
    original: Path, copy: Path, options: dict[str, Any], arguments: argparse.Namespace
) -> None:
    enlarge(original, "1", copy)
    table = csvjet.read_csv(copy)
    texts = [name for name, type_name in table.types.items() if type_name == "string"]
    counts = {name: len(set(table[name].to_numpy()) - {None}) for name in texts}
    names = [name for name in texts if counts[name] * ROWS_PER_CATEGORY <= table.num_rows]
    if not names:
        return
    enlarge(original, arguments.size, copy)
    options = {**options, "types": table.types}
    print(f"{original.name}, with {', '.join(str(counts[name]) for name in names)} categories:")
    print("  all columns: ", compare(copy, names, options, arguments))
    print(
        "  these alone: ",
        compare(copy, names, {**options, "columns": names}, arguments),
        flush=True,
    )


def time_distinct(path: Path, options: dict[str, Any], arguments: argparse.Namespace) -> None:
    for rows in (arguments.distinct // 16, arguments.distinct // 4, arguments.distinct):
        with path.open("w") as file:
            file.write("id\n")
            file.writelines(f"user-{row * 2654435761 % 2**32}\n" for row in range(rows))
        print(f"{rows:,} distinct:", compare(path, ["id"], options, arguments), flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", type=Path, nargs="*", help="plain, or compressed with xz")
    parser.add_argument("--size", default="256M")
    parser.add_argument("--distinct", type=int, metavar="ROWS")
    parser.add_argument("--runs", type=int, default=7)
    parser.add_argument("--stream", action="store_true", help="time open_csv, not read_csv")
    for key in ("backend", "threads", "device"):
        parser.add_argument(f"--{key}", help="as csvjet takes it")
    arguments = parser.parse_args()
    options = {key: getattr(arguments, key) for key in ("backend", "threads", "device")}
    warnings.simplefilter("ignore", csvjet.Notice)
    print(f"{csvjet.devices()[0]}\nMedians of {arguments.runs}.")
    with tempfile.TemporaryDirectory() as folder:
        for original in arguments.files:
            time_file(original, Path(folder, "copy.csv"), options, arguments)
        if arguments.distinct:
            time_distinct(Path(folder, "distinct.csv"), options, arguments)


if __name__ == "__main__":
    main()
