"""What each column of a load holds."""

from __future__ import annotations

import ctypes
import json
from collections.abc import Mapping
from ctypes import POINTER, c_char_p, c_size_t, c_void_p
from typing import Any

from . import _native
from ._reader import Reader


class _Profile(ctypes.Structure):
    """The start of a csvjet_profile."""

    _fields_ = (("name", c_char_p), ("type", c_char_p), ("json", c_char_p))


_profile = _native.declare_checked("reader_profile", c_void_p, c_size_t, POINTER(POINTER(_Profile)))


def _columns_of(handle: int) -> list[dict[str, Any]]:
    columns: list[dict[str, Any]] = []
    column = POINTER(_Profile)()
    while True:
        _profile(handle, len(columns), column)
        if not column:
            return columns
        columns.append(json.loads(column.contents.json))


def profile(source: object, keywords: Mapping[str, object]) -> list[dict[str, Any]]:
    with Reader(source, keywords) as reader:
        columns = reader.run(lambda: _columns_of(reader.handle))
    reader.warn_of_bad_records()
    return columns
