"""Gives loaded columns their final dtypes, and puts them together as a DataFrame."""

from __future__ import annotations

from collections.abc import Hashable
from typing import Any

import numpy
import pandas
from pandas.api.internals import create_dataframe_from_blocks
from pandas.errors import ParserWarning

from .._errors import warn_as_caller
from . import _dates, _dtypes, _inference
from ._gather import Block, Values
from ._keywords import Keywords
from ._layout import Column, Layout
from ._load import Loaded
from ._texts import Texts, Typed


def _inferred_array(values: Values, column: Column, keywords: Keywords) -> Any:
    if isinstance(values, Texts) and not keywords.backend and values.first() is None:
        return numpy.full(len(values), numpy.nan)
    if isinstance(values, Texts):
        values = _inference.inferred(values, column, keywords)
    if isinstance(values, Typed):
        values = _inference.without_missing_floats(values, column)
        if (
            column.is_index
            and values.missing is not None
            and values.values.dtype == bool
            and not keywords.backend
        ):
            values = Typed(values.values.astype(numpy.float64), values.missing)  # as pandas does
        return _inference.typed_array(values, column.label, keywords.backend)
    assert isinstance(values, Texts)
    times = _dates.as_pyarrow_infers(values, keywords.backend) if keywords.infers_dates else None
    return _inference.text_array(values, keywords.text_dtype) if times is None else times


def _array(values: Values, column: Column, keywords: Keywords) -> Any:
    array: Any = values
    if column.converter is not None:
        assert isinstance(values, Texts)
        array = _dtypes.converted(values, column)
    elif column.dtype is not None:
        array = _dtypes.declared(values, column, keywords)
    if column.is_date:
        array = _dates.dates(array, column, keywords)
    return _inferred_array(values, column, keywords) if array is values else array


def _level(array: Any, name: Hashable) -> Any:
    """As in pandas, evenly spaced integers become a range."""
    if isinstance(array, numpy.ndarray) and array.dtype == numpy.int64 and len(array) > 1:
        first, second, last = (int(array[row]) for row in (0, 1, -1))
        step = second - first
        may_be_even = step and last == first + step * (len(array) - 1)
        is_in_range = max(abs(first), abs(last), abs(step)) < 2**62
        if may_be_even and is_in_range and (numpy.diff(array) == step).all():
            return pandas.RangeIndex(first, last + step, step, name=name)
    return pandas.Index(array, array.dtype, copy=False, name=name)


def _index(arrays: list[Any], layout: Layout) -> Any:
    levels = list(map(_level, arrays, layout.index_names))
    return (
        levels[0]
        if len(levels) == 1
        else pandas.MultiIndex.from_arrays(levels, names=layout.index_names)
    )


def _block_of(array: Any) -> Any:
    """pandas keeps NumPy's arrays, and times, in two dimensions."""
    if isinstance(array, pandas.arrays.NumpyExtensionArray) and not isinstance(
        array.dtype, pandas.StringDtype
    ):
        array = array.to_numpy()
    is_flat = not isinstance(
        array,
        (
            numpy.ndarray,
            pandas.arrays.DatetimeArray,
            pandas.arrays.TimedeltaArray,
            pandas.arrays.PeriodArray,
        ),
    )
    return array if is_flat else array.reshape(1, -1)


def _assembled(arrays: list[Any], shared: list[Block], index: Any, layout: Layout) -> Any:
    """Columns that are still the rows of one array stay together, so that nothing is copied."""
    positions = {id(array): position for position, array in enumerate(arrays)}
    blocks = []
    for block in shared:
        if all(id(row) in positions for row in block.rows):
            blocks.append(
                (block.array, numpy.array([positions.pop(id(row)) for row in block.rows]))
            )
    blocks += [
        (_block_of(arrays[position]), numpy.array([position])) for position in positions.values()
    ]
    return create_dataframe_from_blocks(blocks, index=index, columns=layout.labels.view())


def _is_blank(values: Values) -> bool:
    return isinstance(values, Texts) and (not len(values.data) or values.first() is None)


def frame_of(loaded: Loaded, layout: Layout, keywords: Keywords, first_row: int) -> Any:
    count = len(layout.columns)
    if len(layout.unlabelled) > 1 or not all(map(_is_blank, loaded.values[count:])):
        warn_as_caller(
            "Length of header or names does not match length of data. This leads to a loss of data "
            "with index_col=False.",
            ParserWarning,
        )
    arrays = {
        column: _array(values, column, keywords)
        for column, values in zip(layout.columns, loaded.values)
    }
    if layout.index:
        index = _index([arrays[column] for column in layout.index], layout)
    else:
        index = pandas.RangeIndex(first_row, first_row + loaded.rows)
    kept = [array for column, array in arrays.items() if not column.is_index]
    return _assembled(kept, loaded.blocks, index, layout)


def empty_frame(layout: Layout) -> Any:
    def empty(column: Column) -> Any:
        return pandas.Series([], dtype=column.dtype).array

    index = (
        _index([pandas.Index([], column.dtype) for column in layout.index], layout)
        if layout.index and not layout.implied
        else pandas.RangeIndex(0)
    )
    return _assembled(
        [empty(column) for column in layout.columns if not column.is_index], [], index, layout
    )
