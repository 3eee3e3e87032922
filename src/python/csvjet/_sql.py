"""The tables of a SQL statement."""

from __future__ import annotations

import os
import re
from collections.abc import Mapping
from ctypes import POINTER, c_char_p, c_void_p
from typing import Any

from . import _native
from ._errors import UsageError
from ._names import library_name, public_name
from ._options import KINDS
from ._sources import Inputs

_add_table = _native.declare_checked(
    "reader_add_table", c_void_p, c_char_p, c_char_p, c_void_p, POINTER(c_void_p)
)
_add_arrow_table = _native.declare_checked("reader_add_arrow_table", c_void_p, c_char_p, c_void_p)


def _as_mapping(tables: object) -> Mapping[Any, Any]:
    if not isinstance(tables, Mapping):
        raise UsageError(f"tables: expected a dict by table name, not {type(tables).__name__}")
    return tables


def options_of(sql: str, keywords: Mapping[str, object]) -> dict[str, object]:
    """The keywords of read_csv for those of query.

    One that is no option is a table if the statement has that word. Any other goes on as an option
    unless it could be a table, so that a misspelled option gets the usual advice.
    """
    if not isinstance(sql, str):
        raise UsageError(f"expected a SELECT statement as a str, not {type(sql).__name__}")
    if "sql" in keywords:
        raise UsageError("the statement is the first argument, so sql cannot be a keyword too")
    words = set(re.findall(r"\w+", sql.lower()))
    tables = dict(_as_mapping(keywords.get("tables") or {}))
    options: dict[str, object] = {}
    for key, value in keywords.items():
        if key in KINDS or key in ("job", "tables"):
            options[key] = value
        elif key in tables:
            raise UsageError(f'two tables are named "{key}"')
        elif key.lower() in words or _could_be_table(value):
            tables[key] = value
        else:
            options[key] = value
    return {**options, "sql": sql, "tables": tables}


def _could_be_table(value: object) -> bool:
    if isinstance(value, (list, tuple)):
        return bool(value) and all(map(_could_be_table, value))
    if isinstance(value, str):
        return os.path.exists(value) or "://" in value or "*" in value
    has_rows = hasattr(value, "__arrow_c_stream__") or hasattr(value, "read")
    return has_rows or isinstance(value, (os.PathLike, bytes, bytearray, memoryview))


def _is_job(source: object) -> bool:
    return isinstance(source, (str, os.PathLike)) and os.fsdecode(source).endswith(".job")


def add_tables(inputs: Inputs, reader: int, tables: object) -> None:
    for name, source in _as_mapping(tables).items():
        if not isinstance(name, str) or "\0" in name:
            raise UsageError(f"tables: {name!r} cannot name a table")
        encoded = name.encode(errors="surrogateescape")
        if hasattr(source, "__arrow_c_stream__"):
            capsule = source.__arrow_c_stream__()
            _add_arrow_table(
                reader, encoded, _native.capsule_content(capsule, b"arrow_array_stream")
            )
        elif _is_job(source):
            path = library_name(source)
            _add_table(reader, encoded, os.fsencode(path), None, None)
            inputs.names.append(public_name(path))
        else:
            table = c_void_p()
            _add_table(reader, encoded, None, None, table)
            inputs.add_to(_native.allocated(table.value), source)
