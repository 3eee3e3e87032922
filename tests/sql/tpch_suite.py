"""TPC-H's queries and data, for the tests and for bench/tpch.py.

The queries in tpch/ follow the specification, with the parameters that it gives for validation.
"""

from __future__ import annotations

import re
import shutil
import subprocess
import sys
from decimal import Decimal
from pathlib import Path

NUMBERS = range(1, 23)
PREFIXES = {
    "customer": "c_",
    "lineitem": "l_",
    "nation": "n_",
    "orders": "o_",
    "part": "p_",
    "partsupp": "ps_",
    "region": "r_",
    "supplier": "s_",
}
# The columns that the specification makes decimals.
DECIMALS = (
    *("c_acctbal", "l_quantity", "l_extendedprice", "l_discount", "l_tax"),
    *("o_totalprice", "p_retailprice", "ps_supplycost", "s_acctbal"),
)
DECIMAL = "decimal(15,2)"


def query(number: int, scale: str) -> str:
    sql = (Path(__file__).parent / "tpch" / f"q{number:02}.sql").read_text()
    sql = sql.split("\n", 1)[1].rstrip().rstrip(";")
    if number == 11:
        return sql.replace("0.0001", f"{Decimal('0.0001') / Decimal(scale):.10f}".rstrip("0"))
    return sql


def columns_of(sql: str, folder: Path) -> dict[str, list[str]]:
    """For each table that the query names, the columns that it uses."""
    words = set(re.findall(r"\w+", sql))
    used = {}
    for table in PREFIXES.keys() & words:
        with open(folder / f"{table}.csv") as file:
            used[table] = [name for name in file.readline().strip().split(",") if name in words]
    return dict(sorted(used.items()))


def paths_of(sql: str, folder: Path) -> dict[str, str]:
    return {table: str(folder / f"{table}.csv") for table in columns_of(sql, folder)}


def decimal_types(sql: str, folder: Path) -> dict[str, str]:
    used = [name for names in columns_of(sql, folder).values() for name in names]
    return {name: DECIMAL for name in DECIMALS if name in used}


def duckdb_source(table: str, folder: Path, has_decimals: bool) -> str:
    """What reads the table's file in DuckDB."""
    names = [name for name in DECIMALS if has_decimals and name.startswith(PREFIXES[table])]
    types = ", ".join(f"'{name}': '{DECIMAL}'" for name in names)
    path = str(folder / f"{table}.csv").replace("'", "''")
    return f"read_csv('{path}'" + (f", types={{{types}}})" if types else ")")


def generator() -> str | None:
    beside_python = str(Path(sys.executable).parent)
    return shutil.which("tpchgen-cli") or shutil.which("tpchgen-cli", path=beside_python)


def generate(parent: Path, scale: str) -> Path:
    """The folder of that scale's files, which are made unless they are there."""
    folder = parent / scale
    if not folder.exists():
        program = generator()
        if not program:
            raise SystemExit("the data come from tpchgen-cli: pip install tpchgen-cli")
        unfinished = parent / f"{scale}.unfinished"
        shutil.rmtree(unfinished, ignore_errors=True)
        subprocess.run([program, "csv", "--quiet", "-s", scale, "-o", unfinished], check=True)
        unfinished.rename(folder)
    return folder
