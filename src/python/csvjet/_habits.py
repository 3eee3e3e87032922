"""What users of pandas and Polars pass from habit, and csvjet would misread or has no key for.

Keys that only go by another name are left to the library, which says which.
"""

from __future__ import annotations

import numbers
import re
from collections.abc import Mapping

from ._errors import UsageError

_NO_INDEX = "a table has no index; use to_pandas().set_index()"
_DATES = 'dates are inferred; for other spellings use "date_format" or "timestamp_format"'
_BATCHES = 'open_csv gives batches, and "batch_rows" sets their rows'
_NULLS = '"null_values" replaces the list of null tokens'
_NO_EQUIVALENT = {
    "device": "only read_csv and open_csv leave their results on a GPU",
    "index_col": _NO_INDEX,
    "parse_dates": _DATES,
    "try_parse_dates": _DATES,
    "date_parser": _DATES,
    "dayfirst": _DATES,
    "infer_datetime_format": _DATES,
    "chunksize": _BATCHES,
    "iterator": _BATCHES,
    "batch_size": _BATCHES,
    "keep_default_na": _NULLS,
    "na_filter": _NULLS,
    "low_memory": "types are inferred from the whole input, and open_csv bounds the memory",
    "compression": "gzip and zstd are detected; for others, pass an open file object",
    "storage_options": "pass a file object from fsspec.open instead of a URL",
    "converters": 'declare "types", or compute columns with "select"',
    "dtype_backend": "to_pandas() takes pyarrow's types_mapper",
    "quoting": 'quote="none" turns quoting off',
    "lineterminator": "LF, CRLF and CR each end a record",
    "skip_blank_lines": "blank lines are always skipped",
}


def _header(value: object) -> str | None:
    if isinstance(value, (bool, str)):
        return None
    if value is None:
        return "for a file with no header, pass header=False"
    if isinstance(value, numbers.Integral):
        skip = f"skip_rows={value}, " if value else ""
        return f"this is not a row number; for a header in row {value}, pass {skip}header=True"
    return 'expected True or False; for a header of several rows, pass "header_rows"'


def _columns(key: str, value: object) -> str | None:
    if isinstance(value, (set, frozenset)):
        return "a set has no order; pass a list"
    names = value if isinstance(value, (list, Mapping)) else [value]
    if key != "names" and any(isinstance(name, numbers.Number) for name in names):
        return 'columns go by name, or by position as "#1", "#2"..., counting from 1'
    return None


def _misreading(key: str, value: object) -> str | None:
    if key == "header":
        return _header(value)
    if key == "quote" and value is None:
        return 'pass "none" for no quoting, or leave it out for the default'
    if (
        key == "delimiter"
        and isinstance(value, str)
        and re.search(r"\\[sdw|]|\[.+\]|.[+*]$", value)
    ):
        is_repeated = len(set(value)) == 1
        return None if is_repeated else "it is literal, not a regular expression (bytes always are)"
    if key == "types" and (isinstance(value, type) or value in ("str", "string", "object")):
        return "expected a dict by column name; to read every column as text, pass all_text=True"
    if key == "null_values" and isinstance(value, Mapping):
        return "expected a list, which holds for every column"
    if key == "skip_rows" and (callable(value) or isinstance(value, (list, tuple, range, set))):
        return 'expected the number of lines to drop from the top; "where" filters rows'
    if key in ("columns", "names", "types", "defaults", "select", "group_by", "sort_by"):
        return _columns(key, value)
    return None


def refuse(key: str, value: object, writes: bool) -> None:
    if key in _NO_EQUIVALENT and not (writes and key == "compression"):
        raise UsageError(f'unknown option "{key}": {_NO_EQUIVALENT[key]}')
    advice = _misreading(key, value)
    if advice:
        raise UsageError(f"{key}: {advice}")
