#!/usr/bin/env python3
"""Check, then time, csvjet beside pyarrow, Polars and DuckDB.

Every reader loads the same generated file from the page cache into a whole table in memory, with
the same declared types and thread count. A peer that fails or misreads is left out; if csvjet
does, the exit status is 1.
"""

import argparse
import importlib
import importlib.util
import os
import platform
import re
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from harness.dataset import EVERYDAY_SHAPES, Generator
from harness.measure import measure
from harness.reader import AbsentPeer, Reader
from harness.report import markdown, progress_line
from harness.results import Results
from harness.with_csvjet import Library, Settings, Variant

PEERS = ["pyarrow", "polars", "duckdb"]
GENERATOR = "bench/generate"
LIBRARY = ".libs/libcsvjet.so"


def positive(text: str) -> int:
    if int(text) < 1:
        raise argparse.ArgumentTypeError("must be at least 1")
    return int(text)


def byte_count(text: str) -> str:
    if not re.fullmatch(r"[1-9][0-9]*[KMG]?", text):
        raise argparse.ArgumentTypeError("expected a size such as 50M or 1G")
    return text


def variant(text: str) -> tuple[str, Settings]:
    label, _, settings = text.partition(":")
    # A comma that no key follows belongs to a list, as in devices=0,1.
    pairs = [item.partition("=") for item in re.split(r",(?=[\w-]+=)", settings)]
    if not label or not all(key and equals for key, equals, _ in pairs):
        raise argparse.ArgumentTypeError("expected LABEL:key=value,key=value")
    return f"csvjet {label}", {key: value for key, _, value in pairs}


def argument_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("--build", type=Path, default=Path(), metavar="DIR", help="build folder (default: .)")
    add(
        "--shapes",
        nargs="+",
        default=EVERYDAY_SHAPES,
        metavar="A,B",
        help=f"from `{GENERATOR} --list`, or all (default: {','.join(EVERYDAY_SHAPES)})",
    )
    add("--size", type=byte_count, default="1G", help="bytes in each file (default: 1G)")
    add(
        "--threads",
        type=positive,
        default=len(os.sched_getaffinity(0)),
        metavar="N",
        help="for every reader (default: %(default)s)",
    )
    add("--runs", type=positive, default=5, metavar="N", help="timed runs (default: 5)")
    add(
        "--dir",
        type=Path,
        default=Path(tempfile.gettempdir(), "csvjet-bench"),
        help="where generated files are kept (default: %(default)s)",
    )
    add(
        "--readers",
        nargs="+",
        default=["all"],
        metavar="A,B",
        help=f"from csvjet,{','.join(PEERS)} (default: all)",
    )
    add(
        "--csvjet",
        type=variant,
        nargs="+",
        action="extend",
        default=[],
        metavar="LABEL:KEY=VALUE,...",
        help="also time csvjet with these options, as in sse:isa=sse4.2",
    )
    add("--inferred", action="store_true", help="also time csvjet with no declared types")
    add("--no-check", action="store_true", help="do not compare values with pyarrow's first")
    add("--json", type=Path, metavar="FILE", help="save the results, for chart.py")
    return parser


def parse_arguments() -> argparse.Namespace:
    parser = argument_parser()
    arguments = parser.parse_args()

    def choose(words: list[str], known: list[str]) -> list[str]:
        names = known if words == ["all"] else list(dict.fromkeys(",".join(words).split(",")))
        for name in names:
            if name not in known:
                parser.error(f"{name!r} is not one of {', '.join(known)}")
        return names

    def built(name: str) -> Path:
        path: Path = (arguments.build / name).absolute()
        if not path.exists():
            parser.error(f"{path} is missing: build it, or name the build folder with --build")
        return path

    arguments.generator = Generator(built(GENERATOR), arguments.dir)
    arguments.shapes = choose(arguments.shapes, arguments.generator.shapes())
    arguments.readers = choose(arguments.readers, ["csvjet", *PEERS])
    arguments.variants = {"csvjet": {}} if "csvjet" in arguments.readers else {}
    if arguments.inferred:
        arguments.variants["csvjet inferred"] = {"types": None}
    arguments.variants.update(arguments.csvjet)
    arguments.library = built(LIBRARY) if arguments.variants else None
    if not arguments.no_check and not importlib.util.find_spec("pyarrow"):
        parser.error("checking values needs pyarrow: install it, or pass --no-check")
    return arguments


def open_peer(name: str, threads: int) -> Reader:
    try:
        peer: Reader = importlib.import_module(f"harness.with_{name}").Peer(threads)
    except ImportError as error:
        return AbsentPeer(name, str(error))
    return peer


def cpu_model() -> str:
    cpuinfo = Path("/proc/cpuinfo")
    model = cpuinfo.exists() and re.search(r"model name\s*: (.*)", cpuinfo.read_text())
    return model[1] if model else platform.machine()


def main() -> int:
    arguments = parse_arguments()
    threads, check = arguments.threads, not arguments.no_check
    results = Results(cpu_model(), threads, arguments.runs, check, {}, [], [])

    readers: list[Reader] = []
    if arguments.library:
        library = Library(arguments.library)
        results.versions["csvjet"] = library.version
        results.devices = library.devices()
        for label, settings in arguments.variants.items():
            defaults: Settings = {"threads": str(threads), "backend": "cpu"}
            readers.append(Variant(library, label, defaults | settings))
    peers = [open_peer(name, threads) for name in PEERS if name in arguments.readers]
    results.versions.update((peer.label, peer.version) for peer in peers)

    with ThreadPoolExecutor(threads) as pool:
        sizes = [arguments.size] * len(arguments.shapes)
        datasets = list(pool.map(arguments.generator.dataset, arguments.shapes, sizes))
    for dataset in datasets:
        outcomes = measure(dataset, readers + peers, arguments.runs, check)
        results.outcomes += outcomes
        # Both after every file, so that a run cut short still leaves its figures.
        print(progress_line(outcomes), file=sys.stderr)
        if arguments.json:
            results.save(arguments.json)

    print(markdown(results))
    return int(any(o.is_csvjet and o.status in ("error", "misread") for o in results.outcomes))


if __name__ == "__main__":
    sys.exit(main())
