"""Columns that have a dtype or a converter."""

from __future__ import annotations

import copy
import itertools
from typing import Any

import numpy
import pandas
from pandas.api.types import is_string_dtype

from . import _inference
from ._gather import Coded, Values
from ._keywords import Keywords
from ._layout import Column
from ._texts import Found, Texts, Typed

_ONES, _ZEROS = ["1", "1.0"], ["0", "0.0"]


def _is_masked(dtype: Any) -> bool:
    masked = (pandas.arrays.IntegerArray, pandas.arrays.FloatingArray, pandas.arrays.BooleanArray)
    return not isinstance(dtype, numpy.dtype) and dtype.construct_array_type() in masked


def is_number_dtype(dtype: Any) -> bool:
    """Bools count. Other extension types of numbers, such as sparse ones, read their own text."""
    is_known = isinstance(dtype, (numpy.dtype, pandas.ArrowDtype)) or _is_masked(dtype)
    return is_known and dtype.kind in "iufb"


def converted(texts: Texts, column: Column) -> Any:
    assert column.converter is not None
    results = numpy.fromiter(map(column.converter, texts.objects()), object, len(texts))
    absent = column.missing.texts | column.missing.floats
    comparable = (str, int, float)  # others may have no hash
    found = (isinstance(value, comparable) and value in absent for value in results.tolist())
    results[numpy.fromiter(found, bool, len(results))] = numpy.nan
    series = pandas.Series(results, dtype=object, copy=False).infer_objects()
    return series.to_numpy(copy=True) if isinstance(series.dtype, numpy.dtype) else series.array


def _first_misfit(texts: Texts, column: Column, keywords: Keywords) -> str:
    """By halves, since only the reader of whole columns knows what a number is."""
    start, end = 0, len(texts)
    while end - start > 1:
        middle = (start + end) // 2
        part = copy.copy(texts)
        part.offsets = texts.offsets[start : middle + 1]
        part.missing = None if texts.missing is None else texts.missing[start:middle]
        is_sound = not part.numbers(keywords)[0] & Found.OTHER_TEXT
        start, end = (middle, end) if is_sound else (start, middle)
    return texts.at(start)


def _typed(values: Typed | Texts, column: Column, keywords: Keywords) -> Typed:
    typed = values if isinstance(values, Typed) else _inference.inferred(values, column, keywords)
    if isinstance(typed, Typed):
        return _inference.without_missing_floats(typed, column)
    misfit = _first_misfit(typed, column, keywords)
    if column.dtype.kind == "b":
        cause = f"{misfit} cannot be cast to bool"
    elif not isinstance(column.dtype, numpy.dtype):
        cause = f"Unable to parse string {misfit!r}"
    elif column.dtype.kind == "f":
        cause = f"could not convert string to float: {misfit!r}"
    else:
        cause = f"invalid literal for int() with base 10: {misfit!r}"
    raise ValueError(f"{cause}, in column {column.label!r}")


def _cast(typed: Typed, dtype: Any, column: Column) -> Typed:
    """To a dtype of NumPy. Only floats may round."""
    values = typed.values
    if values.dtype == dtype:
        return typed
    if typed.missing is not None:
        values[typed.missing] = 0
    with numpy.errstate(invalid="ignore", over="ignore"):
        cast = values.astype(dtype)
    if dtype.kind != "f" and not (cast == values).all():
        if dtype.kind != "b" and _is_masked(column.dtype):
            raise TypeError(f"cannot safely cast non-equivalent {values.dtype} to {dtype}")
        raise ValueError(
            f"cannot safely convert passed user dtype of {dtype} for {values.dtype} dtyped data "
            f"in column {column.field}"
        )
    return Typed(cast, typed.missing)


def _numbers(values: Typed | Texts, column: Column, keywords: Keywords) -> Any:
    dtype, typed = column.dtype, None
    is_numpy = isinstance(dtype, numpy.dtype)
    if dtype.kind != "b" and isinstance(values, Texts) and _is_masked(dtype):
        values.also_missing(values.among([""]))  # whatever na_values says, as in pandas
    if dtype.kind == "b" and isinstance(values, Texts):
        typed = _inference.as_bools(
            values, keywords.true_values + _ONES, keywords.false_values + _ZEROS
        )
    typed = _cast(
        typed or _typed(values, column, keywords), dtype if is_numpy else dtype.numpy_dtype, column
    )
    if not is_numpy:
        is_arrow = isinstance(dtype, pandas.ArrowDtype)
        return _inference.arrow_array(typed) if is_arrow else _inference.masked_array(typed)
    if typed.missing is not None and dtype.kind != "f":
        kind = "Bool" if dtype.kind == "b" else "Integer"
        raise ValueError(f"{kind} column has NA values in column {column.field}")
    return _inference.typed_array(typed, column.label, None)


def _categories_as(dtype: Any, words: Texts, column: Column, keywords: Keywords) -> Any:
    """The words as values of the kind that the given categories have."""
    objects = pandas.Index(words.objects())
    if dtype.kind in "iuf":
        declared = copy.copy(column)
        declared.dtype = dtype
        typed = _inference.as_numbers(words, declared, keywords)
        return typed.values if typed else pandas.to_numeric(objects, errors="coerce")
    if dtype.kind == "b":
        return words.among(keywords.true_values) | words.among(["true"], in_any_case=True)
    readers = {"M": pandas.to_datetime, "m": pandas.to_timedelta}
    return readers[dtype.kind](objects, errors="coerce") if dtype.kind in readers else objects


def _inferred_categories(words: Texts, column: Column, keywords: Keywords) -> Any:
    """pandas takes them for numbers only under the usual marks."""
    has_usual_marks = keywords.point == "." and not keywords.thousands
    typed = _inference.as_numbers(words, column, keywords) if has_usual_marks else None
    typed = typed or _inference.as_bools(words, keywords.true_values, keywords.false_values)
    return typed.values if typed and len(words) else words.objects()


def _categorical(coded: Coded, column: Column, keywords: Keywords) -> Any:
    # The library's nulls are empty fields, or missing in every column. They get a code of their own.
    spellings, codes = [*coded.words, ""], coded.codes
    if coded.missing is not None:
        codes[coded.missing] = len(coded.words)
    is_value = numpy.array([word not in column.missing.texts for word in spellings])
    is_value[-1] &= coded.missing is not None
    words = Texts.of(list(itertools.compress(spellings, is_value)))
    dtype = column.dtype
    if dtype.categories is not None:
        values = _categories_as(dtype.categories.dtype, words, column, keywords)
    else:
        values = _inferred_categories(words, column, keywords)
    distinct = pandas.Categorical(values, dtype=dtype)
    recoded = numpy.full(len(spellings), -1, distinct.codes.dtype)
    recoded[is_value] = distinct.codes
    return pandas.Categorical.from_codes(recoded.take(codes), dtype=distinct.dtype, validate=False)


def declared(values: Values, column: Column, keywords: Keywords) -> Any:
    dtype = column.dtype
    if isinstance(values, Coded):
        return _categorical(values, column, keywords)
    if is_number_dtype(dtype):
        return _numbers(values, column, keywords)
    assert isinstance(values, Texts)
    if (
        isinstance(dtype, pandas.StringDtype)
        or dtype == numpy.dtype(object)
        or (isinstance(dtype, pandas.ArrowDtype) and is_string_dtype(dtype))
    ):
        return _inference.text_array(values, dtype)
    if not isinstance(dtype, numpy.dtype):
        # This is the method by which an extension type of pandas reads CSV.
        return dtype.construct_array_type()._from_sequence_of_strings(values.objects(), dtype=dtype)
    if dtype.kind == "U" and not dtype.itemsize:
        return values.objects()
    if dtype.kind == "S":
        return numpy.array([text.encode() for text in values.objects()], dtype)
    if dtype.kind == "c":
        return numpy.array([complex(text) for text in values.objects()], dtype)
    advice = ", pass this column using parse_dates instead" if dtype.kind == "M" else ""
    raise TypeError(f"the dtype {dtype} is not supported for parsing{advice}")
