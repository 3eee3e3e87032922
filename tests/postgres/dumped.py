"""What the tests of dumps share: tables whose values are known, and reading them back."""

from __future__ import annotations

import itertools
import json
import os
import random
import subprocess
from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal
from pathlib import Path
from typing import Any

COMMAND = os.path.abspath(os.environ["CSVJET"])
ROWS = 400

# The first is the default. Small chunks end within escapes, quotes and CRLFs.
WAYS = [[], ["--backend=cpu", "--isa=scalar", "--chunk-size=97"], ["--chunk-size=1500"]]
if os.environ.get("CSVJET_OPENCL") == "yes":
    WAYS.append(["--backend=opencl", "--chunk-size=20000"])


@dataclass(frozen=True)
class Column:
    name: str
    sql_type: str
    inferred: str
    values: Sequence[tuple[str, Any]]  # as SQL spells each, and as JSON Lines does

    def cells(self) -> list[tuple[str, Any]]:
        return list(itertools.islice(itertools.cycle([*self.values, ("NULL", None)]), ROWS))


def quoted(*pairs: str | tuple[str, Any]) -> list[tuple[str, Any]]:
    """Values that SQL takes as text. One that stands alone reads back as it is."""
    both = [(pair, pair) if isinstance(pair, str) else pair for pair in pairs]
    return [(f"'{given}'", expected) for given, expected in both]


def numbers(*texts: str) -> list[tuple[str, Any]]:
    return quoted(*((text, Decimal(text)) for text in texts))


def hostile_texts(*more: str) -> list[str]:
    texts = ["", " ", "\\N", "\\\\N", "N", "NULL", "NA", "\\.", "\n\\", "\n", "\r", "\r\n", *more]
    texts += ["\\n", "\\x41", "\\101", '"', '""', '"a"', "a,b", "#a", "é€😀", "x" * 70 + "\\" * 70]
    pieces = [*texts, *map(chr, range(1, 32)), "word ", "0", "Z", "'"]
    draw = random.Random(1)
    return texts + ["".join(draw.choices(pieces, k=draw.randrange(9))) for _ in range(250)]


def hostile_bytes() -> list[bytes]:
    draw = random.Random(2)
    return [b"", b"\\N", bytes(range(256)), *(draw.randbytes(size) for size in range(40))]


def fill(table: str, columns: Sequence[Column]) -> str:
    """SQL that makes the table."""
    rows = zip(*(column.cells() for column in columns), strict=True)
    declared = ", ".join(f"{column.name} {column.sql_type}" for column in columns)
    values = ", ".join(f"({', '.join(sql for sql, _ in row)})" for row in rows)
    return f"CREATE TABLE {table} ({declared}); INSERT INTO {table} VALUES {values};"


def csvjet(*arguments: str | Path, given: bytes = b"") -> subprocess.CompletedProcess[bytes]:
    return subprocess.run([COMMAND, *arguments], input=given, capture_output=True, check=False)


def output_of(*arguments: str | Path, given: bytes = b"") -> bytes:
    done = csvjet(*arguments, given=given)
    assert done.returncode == 0, done.stderr
    return done.stdout


def check_values(lines: bytes, columns: Sequence[Column], context: object) -> None:
    rows = [list(json.loads(line, parse_float=Decimal).values()) for line in lines.splitlines()]
    assert len(rows) == ROWS, (context, len(rows))
    for position, column in enumerate(columns):
        for row, (sql, expected) in zip(rows, column.cells(), strict=True):
            assert row[position] == expected, (context, column.name, sql, row[position])


def check_dump(path: Path, columns: Sequence[Column], *options: str) -> None:
    """The dump gives the columns' types and values in every way, and so does its printed job."""
    job = path.with_suffix(".job")
    job.write_bytes(output_of("schema", path, *options))
    types = next(line for line in job.read_text().splitlines() if line.startswith("types"))
    assert [item.split("=")[-1] for item in types.split(", ")] == [c.inferred for c in columns], (
        types
    )
    for way in WAYS:
        check_values(output_of("convert", path, "--to=jsonl", *options, *way), columns, way)
    check_values(output_of("convert", path, "--to=jsonl", "--job", job), columns, "the job")
    piped = output_of("convert", "-", "--to=jsonl", *options, given=path.read_bytes())
    check_values(piped, columns, "a pipe")
