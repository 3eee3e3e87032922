"""Whether two engines gave the same rows."""

from __future__ import annotations

import math
from collections.abc import Sequence
from decimal import Decimal
from typing import Any

Row = tuple[Any, ...]


def rows_of(table: Any) -> list[Row]:
    """The rows of a pyarrow table."""
    return list(zip(*(column.to_pylist() for column in table.columns)))


def _is_same(a: Any, b: Any) -> bool:
    """Exact, but for floats, whose sums depend on the order of adding."""
    if isinstance(a, float) or isinstance(b, float):
        return None not in (a, b) and math.isclose(a, b, rel_tol=1e-9, abs_tol=1e-9)
    return bool(a == b)


def _sort_key(row: Row) -> list[tuple[bool, Any]]:
    rounded = (float(f"{x:.7g}") if isinstance(x, (float, Decimal)) else x for x in row)
    return [(x is None, 0 if x is None else x) for x in rounded]


def difference(got: Sequence[Row], expected: Sequence[Row], is_ordered: bool) -> str | None:
    """None if the rows agree, and otherwise words for the first that does not."""
    if not is_ordered:
        got, expected = sorted(got, key=_sort_key), sorted(expected, key=_sort_key)
    counts = f"{len(got)} rows, for {len(expected)} expected"
    for number, (a, b) in enumerate(zip(got, expected)):
        if len(a) != len(b) or not all(map(_is_same, a, b)):
            return f"{counts}; row {number} is {a}, not {b}"
    return None if len(got) == len(expected) else counts
