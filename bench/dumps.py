#!/usr/bin/env python3
"""Time PostgreSQL's dumps into a table with `dialect`, against the same rows as ordinary CSV.

A private server makes the rows and writes them. csvjet writes the ordinary CSV, in which bytea is
hex text. Every type is inferred.
"""

import argparse
import os
import statistics
import sys
import tempfile
import time
from pathlib import Path

sys.path.append(str(Path(__file__).parents[1] / "tests/postgres"))

from server import postgres

import csvjet

TABLES = {
    "orders": """i, (random() * 1000)::numeric(9,2) AS price, random() < 0.5 AS paid,
        timestamptz '2030-01-01' + i * interval '1 second' AS placed,
        CASE WHEN i % 5 > 0 THEN i % 997 END AS shop,
        CASE WHEN i % 3 > 0 THEN left(md5(i::text), 8 + i % 20) || ' x' END AS note""",
    "prose": r"i, repeat(md5(i::text) || ' and ' || md5((-i)::text) || E'\n', 1 + i % 4) AS body",
    "doubles": "random() AS x, random() * 1000 AS y",
    "bytea": "i, sha512(i::text::bytea) AS digest",
}


def seconds_for(path: Path, dialect: str | None, threads: int, runs: int) -> float:
    times = []
    for _ in range(runs + 1):
        start = time.perf_counter()
        table = csvjet.read_csv(path, dialect=dialect, backend="cpu", threads=threads)
        times.append(time.perf_counter() - start)
        del table
    return statistics.median(times[1:])


def write_files(folder: Path, rows: int) -> None:
    with postgres() as server:
        for name, columns in TABLES.items():
            server.run(f"CREATE TABLE {name} AS SELECT {columns} FROM generate_series(1, {rows}) i")
            for form in ("text", "csv"):
                dump = server.run(f"COPY {name} TO STDOUT (FORMAT {form})")
                (folder / f"{name}.postgres-{form}").write_bytes(dump)
            csvjet.convert(
                folder / f"{name}.postgres-csv",
                folder / f"{name}.csv",
                dialect="postgres-csv",
                types={"#2": "string"} if name == "bytea" else None,
            )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, default=500_000)
    parser.add_argument("--threads", type=int, default=len(os.sched_getaffinity(0)))
    parser.add_argument("--runs", type=int, default=7)
    parser.add_argument("--keep", type=Path, help="a folder that keeps the files for the next run")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        folder = arguments.keep or Path(scratch)
        if not any(folder.iterdir()):
            write_files(folder, arguments.rows)
        print(f"GB/s, median of {arguments.runs}, with threads={arguments.threads}:")
        for name in TABLES:
            for dialect in (None, "postgres-csv", "postgres-text"):
                path = folder / f"{name}.{dialect or 'csv'}"
                seconds = seconds_for(path, dialect, arguments.threads, arguments.runs)
                print(f"{path.stat().st_size / seconds / 1e9:6.2f}  {path.name}", flush=True)


if __name__ == "__main__":
    main()
