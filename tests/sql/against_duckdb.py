"""Compares random statements with DuckDB, and reduces the tables of any that differs.

    against_duckdb.py [--seed N] [--cases N] [--backend opencl]

A seed gives the same case on any machine. The csvjet package must be on PYTHONPATH.
"""

from __future__ import annotations

import argparse
import random
import re
import sys
import warnings
from dataclasses import dataclass, replace

import duckdb
import pyarrow as pa
from answers import difference, rows_of
from random_sql import COLUMNS, TABLES, Writer, make_rows

import csvjet

ARROW_TYPES = {"int": pa.int64(), "text": pa.string(), "decimal": pa.decimal128(12, 2)}
SCHEMA = pa.schema((name, ARROW_TYPES[kind]) for name, kind in COLUMNS.items())
DECLARED = {"k": "int64", "j": "int32", "s": "string", "d": "decimal(12,2)"}


@dataclass(frozen=True)
class Case:
    sql: str
    rows: dict[str, list[tuple]]
    options: dict[str, object]
    in_memory: str  # the names of the tables that csvjet is given as Arrow


def make_case(seed: int, backend: str) -> Case:
    rng = random.Random(seed)
    is_large = rng.random() < 0.15
    rows = {name: make_rows(rng, is_large) for name in TABLES}
    sql = Writer(rng, is_large).statement()
    options = {
        "backend": backend,
        "threads": rng.choice((1, 2, 3)),
        "chunk_size": rng.choice((None, 3000) if is_large else (None, 40, 200)),
        "memory_limit": rng.choice((None, None, 1)),
        "fuse": rng.random() < 0.9,
        "stream": rng.random() < 0.25,
        "types": DECLARED if rng.random() < 0.5 else {"d": DECLARED["d"]},
    }
    return Case(sql, rows, options, rng.choice(("", "", "", "", "b", "bc")))


def as_csv(rows: list[tuple]) -> bytes:
    lines = (",".join("" if cell is None else str(cell) for cell in row) for row in rows)
    return "".join(f"{line}\n" for line in (",".join(COLUMNS), *lines)).encode()


def as_arrow(rows: list[tuple]) -> pa.Table:
    return pa.table([[row[i] for row in rows] for i in range(len(COLUMNS))], schema=SCHEMA)


def fault_in(case: Case, database: duckdb.DuckDBPyConnection) -> str | None:
    arrow = {name: as_arrow(rows) for name, rows in case.rows.items()}
    for name, table in arrow.items():
        database.register(name, table)
    try:
        expected = database.execute(case.sql).fetchall()
    except duckdb.NotImplementedException:
        return None
    tables = {
        name: arrow[name] if name in case.in_memory else as_csv(rows)
        for name, rows in case.rows.items()
    }
    options = dict(case.options)
    if set(re.findall(r"\b[abc](?= t\d)|(?<=from )[abc]\b", case.sql)) <= set(case.in_memory):
        options["types"] = None  # no table would take them
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore", csvjet.Notice)
            got = rows_of(pa.table(csvjet.query(case.sql, tables=tables, **options)))
    except (csvjet.Error, pa.ArrowException, OSError) as error:
        return f"failed: {error}"
    outermost = case.sql.rsplit(")", 1)[-1]
    return difference(got, expected, is_ordered=" order by " in outermost)


def reduced(case: Case, database: duckdb.DuckDBPyConnection) -> Case:
    """The case with the fewest rows and options that this finds, which still goes wrong."""

    def if_faulty(simpler: Case) -> Case:
        return simpler if fault_in(simpler, database) else case

    case = if_faulty(replace(case, in_memory=""))
    for key in ("memory_limit", "chunk_size", "threads", "fuse", "stream"):
        case = if_faulty(replace(case, options={k: v for k, v in case.options.items() if k != key}))
    for name in TABLES:
        size = len(case.rows[name])
        while size > len(case.rows[name]) // 32:
            for start in reversed(range(0, len(case.rows[name]), size)):
                rows = case.rows[name][:start] + case.rows[name][start + size :]
                case = if_faulty(replace(case, rows={**case.rows, name: rows}))
            size //= 2
    return case


def report(seed: int, case: Case, fault: str | None) -> str:
    tables = (
        f"{name}: {as_csv(rows)!r}" if len(rows) < 30 else f"{name}: {len(rows)} rows"
        for name, rows in case.rows.items()
    )
    given = f"{case.options}, in memory: {case.in_memory or 'none'}"
    return "\n  ".join((f"seed {seed}: {fault}", case.sql, given, *tables))


def faults(seeds: range, backend: str):
    """Yields a report for each seed that goes wrong."""
    database = duckdb.connect(config={"threads": 1})
    for seed in seeds:
        case = make_case(seed, backend)
        if fault := fault_in(case, database):
            small = reduced(case, database)
            yield report(seed, small, fault_in(small, database) or f"not every time: {fault}")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--seed", type=int, default=0, help="of the first case")
    parser.add_argument("--cases", type=int, default=1000)
    parser.add_argument("--backend", default="cpu")
    arguments = parser.parse_args()
    failed = 0
    for text in faults(range(arguments.seed, arguments.seed + arguments.cases), arguments.backend):
        print(text, flush=True)
        failed += 1
    print(f"{arguments.cases - failed} passed, {failed} failed")
    return bool(failed)


if __name__ == "__main__":
    sys.exit(main())
