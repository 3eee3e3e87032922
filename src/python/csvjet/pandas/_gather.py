"""Copies the batches of a loaded table into whole columns, all in one parallel pass."""

from __future__ import annotations

import math
from collections.abc import Sequence
from ctypes import POINTER, Structure, c_size_t, c_void_p
from functools import partial
from typing import Any, NamedTuple, Union

import numpy

from .. import _native
from .._cells import categories
from .._column import Column
from .._native import declare, declare_checked
from .._table import Table
from ._texts import Texts, Typed, address

# native/pandas/gather.h explains these.
_INT64, _UINT64, _FLOAT64, _BOOL, _TEXT, _CODES, _OTHER, _INT64_AS_FLOAT64 = range(8)
_GATHERED_COLUMN = numpy.dtype(
    [
        (name, numpy.uint64)
        for name in ("form", "nulls", "text_size", "values", "missing", "text", "is_odd")
    ]
)
_DTYPES = {_INT64: "int64", _UINT64: "uint64", _BOOL: "bool", _CODES: "int32"}


class _PoolBlock(Structure):
    _fields_ = (
        ("data", c_void_p),
        ("size", c_size_t),
        ("lender", c_void_p),
        ("give_back", c_void_p),
    )


_take_block = declare("python_take_block", None, c_void_p, c_size_t, POINTER(_PoolBlock))
_free_block = declare("python_free_block", None, POINTER(_PoolBlock))
_survey = declare("python_survey", None, c_void_p, c_void_p)
_gather = declare_checked("python_gather", c_void_p, c_size_t, c_void_p)

# The library keeps blocks of up to this size for its next load, which spares that fresh pages.
_BLOCK_BYTES = 32 << 20
_SMALLEST_POOLED = 256 << 10


class Coded(NamedTuple):
    """A column of the library's type `category`."""

    codes: Any  # with anything where `missing` is set
    missing: Any
    words: list[str]


Values = Union[Typed, Texts, Coded]


class Block(NamedTuple):
    """A two-dimensional array, and the views of its rows, which are columns."""

    array: Any
    rows: list[Any]


class _PooledBytes:
    """The base of an array, which frees its memory."""

    def __init__(self, size: int) -> None:
        block, context = _PoolBlock(), _native.context()
        _take_block(context.handle, size, block)
        data = _native.allocated(block.data), False
        _native.free_with(self, _free_block, block)
        self.__array_interface__ = {"version": 3, "shape": (size,), "typestr": "|u1", "data": data}


def _text_objects(table: Table, index: int) -> Any:
    return Column(table._batches, index).to_numpy(object, null="")


class Gathered:
    """`values` has None for a column that the library read otherwise than pandas would.

    A column that `is_plain` needs no mask: its missing numbers become NaN, and it joins a block.
    """

    def __init__(self, table: Table, is_plain: Sequence[bool]) -> None:
        self.rows = table.num_rows
        self.values: list[Values | None] = [None] * len(is_plain)
        self.blocks: list[Block] = []
        self._table = table
        self._columns = columns = numpy.zeros(len(is_plain), _GATHERED_COLUMN)
        _survey(table._batches.handle, address(columns))
        self.nulls: list[int] = columns["nulls"].tolist()

        forms, plain = columns["form"], numpy.array(is_plain, bool)
        forms[plain & (forms == _INT64) & (columns["nulls"] > 0)] = _INT64_AS_FLOAT64
        are_integers = plain & (forms == _INT64)
        are_floats = plain & ((forms == _FLOAT64) | (forms == _INT64_AS_FLOAT64))
        self._place_in_blocks(are_integers.nonzero()[0], "int64")
        self._place_in_blocks(are_floats.nonzero()[0], "float64")
        for index in (~are_integers & ~are_floats & (forms != _OTHER)).nonzero()[0].tolist():
            self._place_alone(index)
        _gather(table._batches.handle, table._batches.threads, address(columns))
        for index in columns["is_odd"].nonzero()[0].tolist():
            self.values[index] = None

    def _empty(self, dtype: str, *shape: int) -> Any:
        """A small frame stays out of the pool, where it would keep a far larger slab alive."""
        size = math.prod(shape) * numpy.dtype(dtype).itemsize
        if size < _SMALLEST_POOLED or 8 * self.rows * len(self.values) < _BLOCK_BYTES:
            return numpy.empty(shape, dtype)
        return numpy.asarray(_PooledBytes(size)).view(dtype).reshape(shape)

    def _place_in_blocks(self, indices: Any, dtype: str) -> None:
        most = max(_BLOCK_BYTES // max(8 * self.rows, 1), 1)
        for start in range(0, len(indices), most):
            members = indices[start : start + most]
            array = self._empty(dtype, len(members), self.rows)
            self._columns["values"][members] = address(array) + 8 * self.rows * numpy.arange(
                len(members)
            )
            self.blocks.append(Block(array, list(array)))
            for index, row in zip(members.tolist(), self.blocks[-1].rows):
                self.values[index] = Typed(row)

    def _place_alone(self, index: int) -> None:
        form, nulls, text_size = self._columns[index].tolist()[:3]
        missing, text = self._empty("bool", self.rows) if nulls else None, None
        if form == _TEXT:
            values, text = self._empty("int64", self.rows + 1), self._empty("uint8", text_size)
            self.values[index] = Texts(
                values, text, missing, partial(_text_objects, self._table, index)
            )
        else:
            values = self._empty(_DTYPES.get(form, "float64"), self.rows)
            self.values[index] = Typed(values, missing)
        if form == _CODES:
            batches = self._table._batches.arrays()
            self.values[index] = Coded(
                values, missing, categories(batches[-1].children[index].contents)
            )
        self._columns[index] = (form, nulls, text_size, *map(address, (values, missing, text)), 0)
