"""What a real PostgreSQL server writes reads back exactly, and it takes csvjet's CSV."""

from __future__ import annotations

import subprocess
from collections.abc import Sequence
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
from server import PROGRAMS, Server, without_libpq_variables

TEXT = Column(
    "words",
    "text",
    "string",
    [(f"convert_from('\\x{text.encode().hex()}', 'UTF8')", text) for text in hostile_texts()],
)
INTEGER = Column("whole", "bigint", "int64", numbers("-9223372036854775808", "0", "12"))
DAYS = quoted("2031-02-03", "infinity", "-infinity", ("10000-01-01", "+10000-01-01"))
DAYS += quoted(("0001-02-29 BC", "0000-02-29"), ("4713-01-01 BC", "-4712-01-01"))
STAMPS = quoted(("2031-02-03 04:05:06.789", "2031-02-03T04:05:06.789"), "infinity", "-infinity")
STAMPS += quoted(("0044-03-15 12:00:00 BC", "-0043-03-15T12:00:00"))
STAMPS += quoted(("294246-12-31 23:59:59.999999", "+294246-12-31T23:59:59.999999"))
# In Kolkata's zone these are written with +05:30, +06:30, +05:21:10 and +05:53:28.
INSTANTS = quoted(*(f"{year}-01-01T00:00:00Z" for year in (2031, 1943, 1900, 1800)), "infinity")
INSTANTS += quoted(("0044-03-15 12:00:00.5+00 BC", "-0043-03-15T12:00:00.500Z"))
DOUBLES = numbers("0.1", "0.30000000000000004", "5e-324", "1.7976931348623157e308")
DOUBLES += quoted(("NaN", "nan"), ("Infinity", "inf"), ("-Infinity", "-inf"))

COLUMNS = [
    TEXT,
    INTEGER,
    Column("flag", "boolean", "bool", quoted(("true", True), ("false", False))),
    Column("day", "date", "date", DAYS),
    Column("stamp", "timestamp", "timestamp", STAMPS),
    Column("instant", "timestamptz", "timestamp_tz", INSTANTS),
    Column("clock", "time", "time", quoted("00:00:00", "23:59:59.999999")),
    Column("double", "float8", "float64", DOUBLES),
    Column("price", "numeric(9,2)", "float64", numbers("0.10", "-1234567.89")),
    Column(
        "exact",
        "numeric",
        "decimal(38,17)",
        quoted(("0.5", "0.50000000000000000"), "0.12345678901234567"),
    ),
    Column("long", "numeric", "string", quoted("1" * 60 + ".5", "NaN", "Infinity", "1")),
    Column(
        "bytes", "bytea", "binary", quoted(*((f"\\x{b.hex()}", b.hex()) for b in hostile_bytes()))
    ),
    Column("null_or_empty", "text", "string", quoted("1", "")),
    Column("null_or_word", "text", "string", quoted("1", "NULL", "NA")),
    Column("padded", "char(3)", "string", quoted("1  ", "123")),
    Column("grouped", "text", "string", quoted("1,250,000")),
    Column("others", "interval", "string", quoted("1 year 2 days", "-00:00:01")),
]
TABLES = {"everything": COLUMNS, "lone_text": [TEXT], "lone_integer": [INTEGER]}

# COPY's options, and csvjet's for them.
EXPORTS = {
    "FORMAT text": ["--dialect=postgres-text"],
    "FORMAT csv": ["--dialect=postgres-csv"],
}
UNUSUAL_EXPORTS = {
    "DELIMITER '|', NULL 'nil'": ["--dialect=postgres-text", "--delimiter=|", "--null-values=nil"],
    "FORMAT csv, HEADER, FORCE_QUOTE *": ["--dialect=postgres-csv", "--header"],
    "FORMAT csv, NULL 'NULL'": ["--dialect=postgres-csv", "--null-values=NULL"],
    "FORMAT csv, QUOTE '''', ESCAPE '\\'": ["--dialect=postgres-csv", "--quote='", "--escape=\\"],
}


@pytest.fixture(scope="module")
def filled(server: Server) -> Server:
    server.run("DROP SCHEMA public CASCADE; CREATE SCHEMA public")
    script = "".join(fill(name, columns) for name, columns in TABLES.items())
    subprocess.run(server.psql(), input=script.encode(), env=without_libpq_variables(), check=True)
    return server


def copy_to(server: Server, table: str, export: str, folder: Path) -> Path:
    path = folder / "dump.txt"
    copy = f"COPY {table} TO STDOUT ({export})"
    path.write_bytes(server.run("SET timezone = 'Asia/Kolkata'", copy))
    return path


@pytest.mark.parametrize(
    ("table", "export"),
    [(table, export) for table in TABLES for export in EXPORTS]
    + [("everything", export) for export in UNUSUAL_EXPORTS],
)
def test_reads_back(filled: Server, table: str, export: str, tmp_path: Path) -> None:
    options = (EXPORTS | UNUSUAL_EXPORTS)[export]
    check_dump(copy_to(filled, table, export, tmp_path), TABLES[table], *options)


def test_reads_what_pg_dump_writes(filled: Server, tmp_path: Path) -> None:
    """Its directory format has each table as gzip, with the end marker and some empty lines."""
    assert PROGRAMS
    command = [str(PROGRAMS / "pg_dump"), "--format=directory", "--table=lone_text"]
    command += [f"--file={tmp_path / 'dump'}", filled.url()]
    subprocess.run(command, env=without_libpq_variables(), check=True)
    check_dump(next(tmp_path.glob("dump/*.dat.gz")), [TEXT], "--dialect=postgres-text")


def test_reads_escapes_as_the_server_does(filled: Server) -> None:
    """It takes many that it never writes."""
    escapes = [f"\\{chr(byte)}" for byte in range(32, 127) if chr(byte) not in ".0"]
    escapes += [r"\101\1011\18", r"\x41\x4g\xg", r"\134N", r"\303\xa9", "\\\n", "\\\t", r"\N\N"]
    text = "".join(f"{escape}\n" for escape in escapes).encode() + b"\\.\n"
    filled.run("CREATE TABLE escapes (a text)", "COPY escapes FROM STDIN", given=text)
    read = ["convert", "-", "--to=jsonl"]
    expected = output_of(
        *read, "--dialect=postgres-csv", given=filled.run("COPY escapes TO STDOUT CSV")
    )
    assert output_of(*read, "--dialect=postgres-text", given=text) == expected


def test_names_the_option_if_it_is_missing(filled: Server, tmp_path: Path) -> None:
    plain = "(SELECT 1, true, 'a' || chr(10) UNION ALL SELECT 2, false, 'b')"
    for table, export, options in [
        (plain, "FORMAT text", ["--columns=#3"]),
        (plain, "FORMAT text", ["--columns=#3", "--escape=\\"]),
        (plain, "FORMAT csv", []),
        ("lone_integer", "FORMAT csv", []),
    ]:
        said = csvjet("check", copy_to(filled, table, export, tmp_path), *options).stderr
        assert EXPORTS[export][0].removeprefix("--").encode() in said, (table, export, said)


def rows_of(server: Server, table: str, columns: Sequence[Column]) -> bytes:
    """Numbers lose the zeros that csvjet may have added, or not kept."""
    shown = [f"trim_scale({c.name})" if c.sql_type == "numeric" else c.name for c in columns]
    return server.run(f"COPY (SELECT {', '.join(shown)} FROM {table}) TO STDOUT")


def copy_from(server: Server, table: str, text: bytes, options: str = "") -> None:
    path = server.folder / "written.csv"
    path.write_bytes(text)
    path.chmod(0o644)
    server.run(f"COPY {table} FROM '{path}' (FORMAT csv{options})")


@pytest.mark.parametrize("table", TABLES)
def test_takes_our_csv(filled: Server, table: str, tmp_path: Path) -> None:
    dump = copy_to(filled, table, "FORMAT text", tmp_path)
    written = tmp_path / "written.csv"
    output_of(
        "convert", dump, "--dialect=postgres-text", "--out-dialect=postgres-csv", "-o", written
    )
    filled.run(f"CREATE TABLE {table}_again (LIKE {table})")
    copy_from(filled, f"{table}_again", written.read_bytes())
    assert rows_of(filled, f"{table}_again", TABLES[table]) == rows_of(filled, table, TABLES[table])
    check_dump(written, TABLES[table], "--dialect=postgres-csv")


def test_takes_plain_csv(filled: Server) -> None:
    """With no out-dialect, a lone \\. is quoted too, and a lone null's notice names the option."""
    done = csvjet("convert", "-", given=b"a\nx\n\\.\n\\N\ny\n")
    assert b"out-dialect=postgres-csv" in done.stderr
    filled.run("CREATE TABLE plain (a text)")
    copy_from(filled, "plain", done.stdout, ", HEADER, NULL '\\N'")
    assert filled.run("COPY plain TO STDOUT") == b"x\n\\\\.\n\\N\ny\n"
