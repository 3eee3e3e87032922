"""What a real MariaDB server writes reads back exactly."""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path

import pytest
from dumped import (
    Column,
    check_dump,
    csvjet,
    fill,
    hostile_bytes,
    hostile_texts,
    numbers,
    output_of,
    quoted,
)
from mariadb import DATABASE, IS_INSTALLED, Server, mariadb

TEXT = Column(
    "words", "text", "string", [(f"x'{t.encode().hex()}'", t) for t in hostile_texts("\0", "\x1a")]
)
BYTES = Column("bytes", "blob", "binary", [(f"x'{b.hex()}'", b.hex()) for b in hostile_bytes()])
COLUMNS = [
    TEXT,
    Column("flag", "boolean", "int64", numbers("1", "0")),
    BYTES,
    Column("whole", "bigint unsigned", "uint64", numbers("18446744073709551615", "0")),
    Column("exact", "decimal(30,10)", "decimal(38,10)", quoted("12345678901234567890.0123456789")),
    Column("longer", "decimal(65,0)", "string", quoted("9" * 65)),
    Column("real_number", "double", "float64", numbers("0.1", "0.30000000000000004", "1e300")),
    Column("day", "date", "date", quoted("2031-02-03")),
    Column("zero_day", "date", "string", quoted("2031-02-03", "0000-00-00", "2031-00-00")),
    Column("stamp", "datetime(3)", "timestamp", quoted("2031-02-03T04:05:06.789")),
    Column("span", "time", "string", quoted("838:59:59", "-01:00:00")),
    Column("null_or_word", "text", "string", quoted("1", "NULL", "")),
    Column("last_words", "text", "string", TEXT.values[::-1]),
]
TABLES = {"everything": COLUMNS, "lone_text": [TEXT]}

# The clauses of INTO OUTFILE, and csvjet's options for them.
ENCLOSED = ["--delimiter=,", '--quote="']
EXPORTS = {
    "": [],
    "FIELDS TERMINATED BY ','": ["--delimiter=,"],
    "FIELDS TERMINATED BY ',' ENCLOSED BY '\"'": ENCLOSED,
    "FIELDS TERMINATED BY ',' OPTIONALLY ENCLOSED BY '\"' LINES TERMINATED BY '\\r\\n'": ENCLOSED,
}


@pytest.fixture(scope="module")
def filled() -> Iterator[Server]:
    if not IS_INSTALLED:
        pytest.skip("MariaDB is not installed")
    with mariadb() as server:
        server.run("".join(fill(name, columns) for name, columns in TABLES.items()))
        yield server


def select_into(server: Server, query: str, export: str = "") -> Path:
    path = server.folder / "outfile.txt"
    path.unlink(missing_ok=True)
    server.run(f"{query} INTO OUTFILE '{path}' {export}")
    return path


def check(path: Path, table: str, *options: str) -> None:
    binary = [f"--types=#{COLUMNS.index(BYTES) + 1}=binary"] if BYTES in TABLES[table] else []
    check_dump(path, TABLES[table], "--dialect=mysql", *binary, *options)


@pytest.mark.parametrize("export", EXPORTS)
def test_reads_back(filled: Server, export: str) -> None:
    table = "everything"
    check(select_into(filled, f"SELECT * FROM {table}", export), table, *EXPORTS[export])


def test_reads_what_mariadb_dump_writes(filled: Server) -> None:
    """In any other character set, the server itself turns a blob's invalid bytes into ?."""
    filled.client(
        "mariadb-dump", "--default-character-set=binary", f"--tab={filled.folder}", DATABASE
    )
    for table in TABLES:
        check(filled.folder / f"{table}.txt", table)


def test_takes_declared_booleans_and_zero_dates(filled: Server) -> None:
    path = select_into(filled, "SELECT flag, zero_day FROM everything LIMIT 2")
    read = ["convert", str(path), "--dialect=mysql", "--names=a,b", "--types=a=bool,b=date"]
    expected = b"a,b\ntrue,2031-02-03\nfalse,\n"
    assert output_of(*read, "--null-values=\\N,0000-00-00") == expected
    assert output_of(*read, "--on-error=null") == expected
    assert b"0000-00-00" in csvjet(*read).stderr


def test_names_the_option_if_it_is_missing(filled: Server) -> None:
    for value, export, options, advice in [
        ("'a\\nb'", "", [], "dialect=mysql"),
        ("'a\\tb'", "", [], "dialect=mysql"),
        ("'a\\0b'", "", [], "dialect=mysql"),
        ("'a\\\\b'", "", [], "dialect=mysql"),
        ("'a\"b'", "FIELDS TERMINATED BY ',' ENCLOSED BY '\"'", [], "dialect=mysql"),
        ("'a'", "FIELDS ENCLOSED BY '\"'", ["--dialect=mysql"], "set quote"),
        ("'a'", "FIELDS TERMINATED BY ','", ["--dialect=mysql"], "set delimiter"),
        ("'a'", "LINES TERMINATED BY '\\r\\n'", ["--dialect=mysql"], "set quote"),
    ]:
        query = (
            f"SELECT * FROM (SELECT 5, 'x' UNION ALL SELECT 6, 'y' UNION ALL SELECT 7, {value}) t"
        )
        said = csvjet("check", select_into(filled, query, export), *options).stderr
        assert advice.encode() in said, (value, export, said)
