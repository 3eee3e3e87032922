"""Exact comparison of two Arrow tables."""

from typing import Any

import pyarrow as pa


def _is_text(kind: Any) -> bool:
    return kind in (pa.string(), pa.large_string(), pa.string_view())


def _comparable(column: Any) -> Any:
    if column.type == pa.float64():  # bit for bit, so that -0.0 differs from 0.0
        return pa.chunked_array([chunk.view(pa.int64()) for chunk in column.chunks], pa.int64())
    return column.cast(pa.large_string()) if _is_text(column.type) else column


def _first_different_row(actual: Any, expected: Any) -> int:
    low, high = 0, len(expected)
    while high - low > 1:
        middle = (low + high) // 2
        if actual[low:middle].equals(expected[low:middle]):
            low = middle
        else:
            high = middle
    return low


def first_difference(actual: Any, expected: Any, strict: bool) -> str | None:
    """`strict` also validates the buffers, and takes no other Arrow layout for text."""
    if strict:
        actual.validate(full=True)
    if actual.column_names != expected.column_names:
        return "the column names differ"
    if actual.num_rows != expected.num_rows:
        return f"{actual.num_rows} rows, expected {expected.num_rows}"

    for name, got, wanted in zip(
        actual.column_names, actual.columns, expected.columns, strict=True
    ):
        both_text = _is_text(got.type) and _is_text(wanted.type)
        if got.type != wanted.type and (strict or not both_text):
            return f"column {name} is {got.type}, expected {wanted.type}"
        pair = _comparable(got), _comparable(wanted)
        if not pair[0].equals(pair[1]):
            row = _first_different_row(*pair)
            values = f"{got[row].as_py()!r:.60}, expected {wanted[row].as_py()!r:.60}"
            return f"column {name}, row {row + 1}: {values}"
    return None
