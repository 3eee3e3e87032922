#!/usr/bin/env python3
"""Time loads of a folder of real files into PostgreSQL, beside psql's \\copy of the same files.

It starts a server of its own, with fsync off. Each file needs a header line, and its rows are
repeated up to --size. Both create a table of the same types and fill it in one transaction with
FREEZE, but psql is handed the types that csvjet has to infer. The two tables are then compared.
They differ if psql needs NA as its null and a column of text holds NA, which csvjet keeps.
"""

import argparse
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from compare import byte_count, cpu_model, positive
from harness.defaults import File
from real import enlarge

sys.path.append(str(Path(__file__).resolve().parents[1] / "tests/postgres"))
from server import Server, postgres, without_libpq_variables

NULL_MARKS = ["NA", "\\N", "NULL"]
COLUMNS = """select string_agg(format('%I %s', attname, format_type(atttypid, atttypmod)), ', '
    order by attnum) from pg_attribute where attrelid = 'by_csvjet'::regclass and attnum > 0"""


def time_load(server: Server, table: str, command: list[str]) -> float:
    server.run(f"drop table if exists {table}", "checkpoint")
    start = time.perf_counter()
    subprocess.run(command, env=without_libpq_variables(), capture_output=True, check=True)
    return time.perf_counter() - start


def copy_command(server: Server, file: File) -> list[str]:
    """Tries each mark for a null until the file loads."""
    create = f"--command=create table by_psql ({server.run(COLUMNS).decode()})"
    for mark in ["", *NULL_MARKS]:
        options = f"format csv, header, freeze, delimiter '{file.delimiter}', null '{mark}'"
        copy = f"--command=\\copy by_psql from '{file.path}' ({options})"
        command = [*server.psql(), "--single-transaction", create, copy]
        try:
            time_load(server, "by_psql", command)
        except subprocess.CalledProcessError:
            continue
        return command
    return []


def digest(server: Server, table: str) -> bytes:
    return server.run(f"select count(*), sum(hashtextextended(t::text, 0)) from {table} t")


def compare_on(server: Server, file: File, arguments: argparse.Namespace) -> float | None:
    """Prints the file's row, and returns csvjet's lead unless psql cannot load the file."""
    own = [str(arguments.build / "csvjet"), "convert", str(file.path), "-o", server.url()]
    own += ["--into", "by_csvjet"]
    time_load(server, "by_csvjet", own)
    copy = copy_command(server, file)
    if not copy:
        print(f"| {file.path.stem} | | psql cannot load it | | |", flush=True)
        return None
    same = "yes" if digest(server, "by_csvjet") == digest(server, "by_psql") else "no"
    pairs = [
        (time_load(server, "by_csvjet", own), time_load(server, "by_psql", copy))
        for _ in range(arguments.runs)
    ]
    megabytes = file.path.stat().st_size / 1e6
    ours, theirs = (megabytes / statistics.median(side) for side in zip(*pairs, strict=True))
    cells = [file.path.stem, f"{ours:.0f}", f"{theirs:.0f}", f"{ours / theirs:.2f}x", same]
    print(f"| {' | '.join(cells)} |", flush=True)
    return float(ours / theirs)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("folder", type=Path, help="of files that end in .csv or .tsv, perhaps followed by .xz")
    add("--build", type=Path, default=Path(), help="the build folder")
    add("--size", type=byte_count, default="64M", help="of each file (default: 64M)")
    add("--runs", type=positive, default=3)
    add("--only", nargs="+", metavar="NAME", help="these files, without their extensions")
    add("--wal-level", choices=["replica", "minimal"], default="replica", help="the server's")
    arguments = parser.parse_args()
    arguments.build = arguments.build.resolve()

    leads = []
    server_of_own = postgres(wal_level=arguments.wal_level, max_wal_senders="0")
    with server_of_own as server, tempfile.TemporaryDirectory(prefix="csvjet-real-") as folder:
        print(f"{cpu_model()}; PostgreSQL {server.run('show server_version').decode()}")
        print("| File | csvjet, MB/s | \\copy, MB/s | Lead | Same rows |")
        print("| --- | ---: | ---: | ---: | --- |")
        for original in sorted(arguments.folder.glob("*.[ct]sv*")):
            name = original.name.partition(".")[0]
            if not arguments.only or name in arguments.only:
                file = enlarge(original, arguments.size, Path(folder, f"{name}.csv"))
                leads.append(compare_on(server, file, arguments))
                file.path.unlink()
    print(f"\n{statistics.geometric_mean(filter(None, leads)):.2f}x in geometric mean")


if __name__ == "__main__":
    main()
