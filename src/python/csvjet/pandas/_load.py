"""Has the library load the columns, with options under which it reads values as pandas does.

The library infers numbers and bools. Any column for which that might not be pandas' answer is
loaded as text instead, for _inference.py.
"""

from __future__ import annotations

import re
from collections.abc import Mapping
from typing import Any, NamedTuple

from pandas.api.types import CategoricalDtype

from .._reader import Reader
from .._table import Table
from ._dtypes import is_number_dtype
from ._gather import Block, Gathered, Values
from ._keywords import Keywords
from ._layout import Column
from ._missing import Missing
from ._texts import Texts, Typed

# The limits of null-values.
_LONGEST_TOKEN, _TOKEN_BYTES = 63, 1023
_MAY_BE_TYPED = re.compile(r"[-+.,' _\de]+|[-+]?inf(inity)?|true|false", re.IGNORECASE)


class Text(NamedTuple):
    """What the library reads, with the options that give its dialect."""

    source: Any
    options: Mapping[str, object]


class Loaded(NamedTuple):
    rows: int
    values: list[Values]
    blocks: list[Block]


def needs_raw_text(column: Column) -> bool:
    """Whether even a missing value's spelling is needed."""
    return column.converter is not None or getattr(column.dtype, "kind", "") == "S"


def is_category(column: Column) -> bool:
    return isinstance(column.dtype, CategoricalDtype)


def _shared_tokens(missings: set[Missing]) -> frozenset[str]:
    """Those that the library may turn into nulls in every column.

    It always does so with an empty field. Where that is not missing, it must be the only null.
    """
    shared = frozenset.intersection(*(missing.texts for missing in missings))
    sizes = [len(token.encode()) for token in shared]
    fit = max(sizes, default=0) <= _LONGEST_TOKEN and sum(sizes) + len(sizes) <= _TOKEN_BYTES
    return shared if "" in shared and fit and "\0" not in "".join(shared) else frozenset([""])


class Loader:
    def __init__(self, columns: list[Column], width: int, keywords: Keywords) -> None:
        self._columns, self._width, self._keywords = columns, width, keywords
        self._missings = [
            Missing(frozenset()) if needs_raw_text(column) else column.missing for column in columns
        ]
        distinct = set(self._missings) or {Missing(frozenset())}
        self._tokens = _shared_tokens(distinct)
        self._own_tokens = {missing: missing.texts - self._tokens for missing in distinct}
        hides_values = {
            missing: any(map(_MAY_BE_TYPED.fullmatch, tokens))
            for missing, tokens in self._own_tokens.items()
        }
        point, thousands = keywords.point, keywords.thousands
        self._knows_marks = point in ".," and thousands in (None, *".,' _".replace(point, ""))
        respells_bools = {"true", "false"} & set(
            map(str.lower, keywords.true_values + keywords.false_values)
        )
        is_all_text = bool(not self._knows_marks or respells_bools or keywords.has_only_floats)
        self._is_text = [
            is_all_text or hides_values[missing] or self._wants_text(column)
            for column, missing in zip(columns, self._missings)
        ]

    def _wants_text(self, column: Column) -> bool:
        dtype = column.dtype
        if column.looks_like_text or column.is_date or column.converter is not None:
            return True
        return dtype is not None and not (is_number_dtype(dtype) and dtype.kind != "b")

    def _table(self, text: Text, positions: list[int]) -> Table:
        keywords = self._keywords
        fields = [self._columns[position].field + 1 for position in positions]
        types = (
            f"#{field}={'category' if is_category(self._columns[position]) else 'string'}"
            for field, position in zip(fields, positions)
            if self._is_text[position]
        )
        options = {
            "header": False,
            "row_names": False,
            "encoding": "utf-8",
            "escape": "none",
            "comment": "none",
            "padded_values": False,
            "null_values": self._tokens,
            "decimal": keywords.point if self._knows_marks else ".",
            "thousands": (self._knows_marks and keywords.thousands) or "none",
            "columns": ",".join(f"#{field}" for field in fields)
            if fields != list(range(1, self._width + 1))
            else None,
            "types": ",".join(types) or None,
            "threads": keywords.threads or None,
            "backend": "cpu",
            **text.options,
        }
        with Reader(text.source, options, warns=False) as reader:
            return reader.table()

    def _gathered(self, text: Text, positions: list[int]) -> Gathered:
        has_masks = self._keywords.backend is not None
        is_plain = [not has_masks and self._columns[i].dtype is None for i in positions]
        return Gathered(self._table(text, positions), is_plain)

    def _settled(self, position: int, values: Values | None, nulls: int) -> Values | None:
        """With pandas' missing values in place of the library's nulls; None if that needs text."""
        missing = self._missings[position]
        is_empty_missing = "" in missing.texts
        if isinstance(values, Texts):
            if not is_empty_missing:
                values.missing = None
            if tokens := self._own_tokens[missing]:
                values.also_missing(values.among(tokens))
        elif isinstance(values, Typed) and nulls and not is_empty_missing:
            return None
        return values

    def load(self, text: Text) -> Loaded:
        positions = list(range(len(self._columns)))
        first = self._gathered(text, positions)
        values = list(map(self._settled, positions, first.values, first.nulls))
        if late := [position for position in positions if values[position] is None]:
            for position in late:
                self._is_text[position] = True
            second = self._gathered(text, late)
            if second.rows != first.rows:
                raise OSError("the file changed while it was read")
            for position, column in zip(
                late, map(self._settled, late, second.values, second.nulls)
            ):
                values[position] = column
        return Loaded(first.rows, [column for column in values if column is not None], first.blocks)
