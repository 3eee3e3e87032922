"""The two forms in which a column's values wait for their dtype: as text, or typed."""

from __future__ import annotations

import ctypes
import enum
from collections.abc import Callable, Iterable, Sequence
from ctypes import POINTER, c_char_p, c_int, c_size_t, c_uint32, c_void_p
from typing import Any, NamedTuple

import numpy

from .._native import declare
from ._keywords import Keywords
from ._records import byte_of


class _Texts(ctypes.Structure):
    """native/pandas/texts.h explains it, and the findings."""

    _fields_ = (
        ("count", c_size_t),
        ("offsets", c_void_p),
        ("data", c_void_p),
        ("missing", c_void_p),
    )


class Found(enum.IntFlag):
    OTHER_TEXT = enum.auto()
    FLOAT = enum.auto()
    NEGATIVE = enum.auto()
    ABOVE_INT64 = enum.auto()
    ABOVE_UINT64 = enum.auto()
    CODE = enum.auto()
    OUT_OF_RANGE = enum.auto()
    BARE_EXPONENT = enum.auto()
    TOO_MANY_DIGITS = enum.auto()


_Pointer = POINTER(_Texts)
_find_words = declare("python_find_words", None, _Pointer, _Pointer, c_int, c_void_p)
_read_numbers = declare(
    "python_read_numbers", c_int, _Pointer, c_uint32, c_uint32, c_size_t, c_void_p, c_void_p
)
_read_dates = declare(
    "python_read_dates", c_int, _Pointer, c_char_p, c_char_p, c_uint32, c_size_t, c_void_p
)


def address(array: Any) -> int:
    return 0 if array is None else int(array.__array_interface__["data"][0])


def any_or_none(mask: Any) -> Any:
    return mask if mask.any() else None


class Typed(NamedTuple):
    """A NumPy array of numbers or bools, and a mask or None. Missing floats need only be NaN."""

    values: Any
    missing: Any = None


class Texts:
    """UTF-8 with int64 offsets, as in Arrow's large_string, and a mask that may be None."""

    def __init__(self, offsets: Any, data: Any, missing: Any, objects: Callable[[], Any]) -> None:
        """`objects` makes an array of the same text, with anything for a null of the library's."""
        self.offsets, self.data, self.missing = offsets, data, missing
        self._objects = objects

    @classmethod
    def of(cls, strings: Sequence[str]) -> Texts:
        encoded = [string.encode() for string in strings]
        offsets = numpy.cumsum([0, *map(len, encoded)], dtype=numpy.int64)
        data = numpy.frombuffer(b"".join(encoded), numpy.uint8)
        return cls(offsets, data, None, lambda: numpy.array(strings, object))

    def __len__(self) -> int:
        return len(self.offsets) - 1

    def _native(self) -> _Texts:
        return _Texts(len(self), *map(address, (self.offsets, self.data, self.missing)))

    def at(self, row: int) -> str:
        return bytes(self.data[self.offsets[row] : self.offsets[row + 1]]).decode()

    def first(self) -> str | None:
        """The first value that is not missing."""
        row = 0 if self.missing is None else self.missing.argmin()
        return (
            None
            if not len(self) or (self.missing is not None and self.missing[row])
            else self.at(row)
        )

    def objects(self, for_missing: object = numpy.nan) -> Any:
        objects = self._objects()
        if self.missing is not None:
            objects[self.missing] = for_missing
        return objects

    def to_arrow(self) -> Any:
        import pyarrow

        valid = None if self.missing is None else ~numpy.packbits(self.missing, bitorder="little")
        buffers = [
            None if part is None else pyarrow.py_buffer(part)
            for part in (valid, self.offsets, self.data)
        ]
        return pyarrow.Array.from_buffers(pyarrow.large_string(), len(self), buffers)

    def among(self, words: Iterable[str], *, in_any_case: bool = False) -> Any:
        """A mask of the rows whose text is one of the words."""
        listed = Texts.of(sorted(words, key=lambda word: (len(word.encode()), word.encode())))
        found = numpy.empty(len(self), bool)
        _find_words(self._native(), listed._native(), in_any_case, address(found))
        return found

    def also_missing(self, mask: Any) -> None:
        self.missing = any_or_none(mask if self.missing is None else mask | self.missing)

    def numbers(self, keywords: Keywords) -> tuple[Found, Any, Any]:
        """The findings, and each row as int64 and as float64."""
        integers, floats = (
            numpy.empty(len(self), numpy.int64),
            numpy.empty(len(self), numpy.float64),
        )
        marks = ord(keywords.point), byte_of(keywords.thousands)
        found = _read_numbers(
            self._native(), *marks, keywords.threads, address(integers), address(floats)
        )
        return Found(found), integers, floats

    def ticks(self, model: str, parts: str, digits: int, threads: int) -> Any:
        """Times as int64, or None unless all are spelled as the model is."""
        ticks = numpy.empty(len(self), numpy.int64)
        layout = model.encode(), parts.encode(), digits
        return ticks if _read_dates(self._native(), *layout, threads, address(ticks)) else None
