"""The types that pandas infers from text, and the arrays that it gives them."""

from __future__ import annotations

import decimal
import re
from collections.abc import Hashable
from typing import Any

import numpy
import pandas

from .._errors import Notice, warn_as_caller
from ._keywords import Keywords
from ._layout import Column
from ._texts import Found, Texts, Typed, any_or_none

# Python refuses integers of more digits, which would take it quadratic time.
_LONGEST_INTEGER = 4300
_MAY_BE_NUMBER = re.compile(r"[-+]?\d*([eE][-+]?\d+)?")
_CODES = Found.CODE | Found.OUT_OF_RANGE | Found.BARE_EXPONENT
_REASONS = {
    Found.CODE: "leading zeros or the + of a telephone number would be lost",
    Found.OUT_OF_RANGE: "a number would become infinity or zero",
    Found.BARE_EXPONENT: "an E among whole numbers may be part of a code",
}


def _notice(label: Hashable, what: str, dtype: str) -> None:
    warn_as_caller(
        f"column {label!r} {what}; for pandas' result, give it the dtype {dtype}", Notice
    )


def _exact_numbers(texts: Texts, kind: Any, keywords: Keywords) -> Typed:
    def read(text: str) -> Any:
        if keywords.thousands:
            text = text.replace(keywords.thousands, "")
        return kind(text.replace(keywords.point, ".").strip())

    return Typed(numpy.array(list(map(read, texts.objects("0"))), object), texts.missing)


def as_numbers(texts: Texts, column: Column, keywords: Keywords) -> Typed | None:
    """A dtype of the column's own says that its numbers are numbers, whatever they lose."""
    first = texts.first() or ""
    digits = first.replace(keywords.point, "").replace(keywords.thousands or "", "")
    if not _MAY_BE_NUMBER.fullmatch(digits.strip()) and "inf" not in first.lower():
        return None  # most text, at little cost for each column
    found, integers, floats = texts.numbers(keywords)
    kind = getattr(column.dtype, "kind", "")
    if keywords.has_only_floats and kind in ("", "O"):
        kind = "f"
    is_declared = kind in ("i", "u", "f", "b")
    if Found.OTHER_TEXT in found:
        return None
    if Found.FLOAT not in found:
        found &= ~Found.OUT_OF_RANGE  # Python's integers have no range
    if found & _CODES and not is_declared:
        reason = next(reason for finding, reason in _REASONS.items() if finding in found)
        _notice(
            column.label,
            f"stays text, since {reason}",
            "float64" if Found.FLOAT in found or texts.missing is not None else "int64",
        )
        return None
    if kind == "f" or (Found.FLOAT in found and Found.TOO_MANY_DIGITS not in found):
        return Typed(floats, texts.missing)
    if Found.FLOAT in found:
        if not is_declared:
            _notice(
                column.label, "holds Decimals, since float64 would change its digits", "float64"
            )
        return _exact_numbers(texts, decimal.Decimal, keywords)
    if Found.ABOVE_INT64 not in found:
        return Typed(integers, texts.missing)
    if not found & (Found.NEGATIVE | Found.ABOVE_UINT64):
        return Typed(integers.view(numpy.uint64), texts.missing)
    if not is_declared and (keywords.backend or Found.ABOVE_UINT64 not in found):
        return None
    if numpy.diff(texts.offsets).max() > _LONGEST_INTEGER:
        return None
    return _exact_numbers(texts, int, keywords)


def as_bools(texts: Texts, true_words: list[str], false_words: list[str]) -> Typed | None:
    first = texts.first()
    if (
        first is not None
        and first.lower() not in ("true", "false")
        and first not in true_words + false_words
    ):
        return None
    truths, falsehoods = texts.among(true_words), texts.among(false_words)
    truths |= texts.among(["true"], in_any_case=True) & ~falsehoods
    known = truths | falsehoods | texts.among(["false"], in_any_case=True)
    is_whole = (known if texts.missing is None else known | texts.missing).all()
    return Typed(truths, texts.missing) if is_whole else None


def inferred(texts: Texts, column: Column, keywords: Keywords) -> Typed | Texts:
    return (
        as_numbers(texts, column, keywords)
        or as_bools(texts, keywords.true_values, keywords.false_values)
        or texts
    )


def without_missing_floats(typed: Typed, column: Column) -> Typed:
    """na_values=[-999] takes -999.00 too."""
    if not column.missing.floats or typed.values.dtype.kind != "f":
        return typed
    found = numpy.isin(typed.values, list(column.missing.floats))
    typed.values[found] = numpy.nan
    return Typed(
        typed.values, any_or_none(found if typed.missing is None else found | typed.missing)
    )


def text_array(texts: Texts, dtype: Any) -> Any:
    """For object, a StringDtype, or an ArrowDtype of strings."""
    if isinstance(dtype, pandas.ArrowDtype):
        return pandas.arrays.ArrowExtensionArray(texts.to_arrow().cast(dtype.pyarrow_dtype))
    if getattr(dtype, "storage", None) == "pyarrow":
        return pandas.arrays.ArrowStringArray(texts.to_arrow(), dtype=dtype)
    return (
        texts.objects()
        if dtype == numpy.dtype(object)
        else pandas.array(texts.objects(), dtype, copy=False)
    )


def masked_array(typed: Typed) -> Any:
    arrays = pandas.arrays
    kind = {"f": arrays.FloatingArray, "b": arrays.BooleanArray}.get(
        typed.values.dtype.kind, arrays.IntegerArray
    )
    return kind(
        typed.values,
        numpy.zeros(len(typed.values), bool) if typed.missing is None else typed.missing,
    )


def arrow_array(typed: Typed) -> Any:
    import pyarrow

    return pandas.arrays.ArrowExtensionArray(pyarrow.array(typed.values, mask=typed.missing))


def _with_nan(typed: Typed, dtype: Any) -> Any:
    values = typed.values.astype(dtype, copy=False)
    if typed.missing is not None:
        values[typed.missing] = numpy.nan
    return values


def _survive_as_floats(typed: Typed) -> bool:
    large = typed.values[~typed.missing & (numpy.abs(typed.values) >= 2**53)]
    with numpy.errstate(invalid="ignore"):
        floats = large.astype(numpy.float64)
        return bool(
            ((floats.astype(large.dtype) == large) & (floats < numpy.iinfo(large.dtype).max)).all()
        )


def typed_array(typed: Typed, label: Hashable, backend: str | None) -> Any:
    kind = typed.values.dtype.kind
    if kind == "O":
        return _with_nan(typed, object)
    if backend == "pyarrow" and typed.missing is not None and typed.missing.all():
        return pandas.array([None] * len(typed.values), "null[pyarrow]")
    if backend:
        return arrow_array(typed) if backend == "pyarrow" else masked_array(typed)
    if typed.missing is None:
        return typed.values
    if kind in "iu" and not _survive_as_floats(typed):
        array = masked_array(typed)
        _notice(label, f"is {array.dtype}, since float64 would change its digits", "float64")
        return array
    return _with_nan(typed, {"b": object, "f": typed.values.dtype}.get(kind, numpy.float64))
