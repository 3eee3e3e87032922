"""The cells of a host array, as Python's values and as text. Every array has offset 0."""

from __future__ import annotations

import struct
from collections.abc import Iterable
from ctypes import c_int32, string_at
from datetime import date, datetime, timedelta, timezone
from decimal import Decimal
from typing import Any

from ._errors import DataError
from ._native import ArrowArray
from ._types import Field

_EPOCH = datetime(1970, 1, 1)
_DAYS_IN_400_YEARS = 146_097
_LONGEST_INLINE_VIEW = 12


def _slots(address: int, code: str, start: int, stop: int) -> tuple[Any, ...]:
    size = struct.calcsize(code)
    return struct.unpack(
        f"{stop - start}{code}", string_at(address + start * size, (stop - start) * size)
    )


def _pieces(address: int, width: int, rows: range) -> list[bytes]:
    return [string_at(address + row * width, width) for row in rows]


def _bits(address: int, rows: range) -> list[bool]:
    bitmap = string_at(address, (rows.stop + 7) // 8)
    return [bool(bitmap[row >> 3] >> (row & 7) & 1) for row in rows]


def _viewed(array: ArrowArray, view: bytes) -> bytes:
    size, _, buffer, offset = struct.unpack("4i", view)
    if size <= _LONGEST_INLINE_VIEW:
        return view[4 : 4 + size]
    return string_at(array.buffers[2 + buffer] + offset, size)


def _texts(array: ArrowArray, offset_code: str, rows: range) -> list[bytes]:
    ends = _slots(array.buffers[1], offset_code, rows.start, rows.stop + 1)
    first = ends[0]
    text = string_at(array.buffers[2] + first, ends[-1] - first) if ends[-1] > first else b""
    return [text[start - first : end - first] for start, end in zip(ends, ends[1:])]


def categories(array: ArrowArray, codes: Iterable[int] | None = None) -> list[str]:
    """The text of each code of a category column, or of only these."""
    dictionary = ArrowArray.from_address(array.dictionary)
    if codes is None:
        return strings(dictionary)
    ends = (c_int32 * (dictionary.length + 1)).from_address(dictionary.buffers[1] or 0)
    text = dictionary.buffers[2] or 0
    return [string_at(text + ends[code], ends[code + 1] - ends[code]).decode() for code in codes]


def strings(array: ArrowArray) -> list[str]:
    """Of an array of Arrow's type Utf8 that has no nulls."""
    return [text.decode() for text in _texts(array, "i", range(array.length))]


def stored_values(field: Field, array: ArrowArray, rows: range) -> list[Any]:
    """Numbers or bytes, as Arrow holds them, and None for a null."""
    if not rows:
        return []
    valid = _bits(array.buffers[0], rows) if array.buffers[0] else [True] * len(rows)
    data = array.buffers[1]
    values: list[Any]
    if field.kind == "bool":
        values = _bits(data, rows)
    elif field.kind in ("string", "binary"):
        values = _texts(array, field.code, rows)
    elif field.kind == "category":
        dictionary, codes = (
            ArrowArray.from_address(array.dictionary),
            _slots(data, "i", rows.start, rows.stop),
        )
        used = {code for code, is_valid in zip(codes, valid) if is_valid}
        texts = {code: _texts(dictionary, "i", range(code, code + 1))[0] for code in used}
        values = [texts.get(code) for code in codes]
    elif field.kind == "string_view":
        views = zip(_pieces(data, 16, rows), valid)
        values = [is_valid and _viewed(array, view) for view, is_valid in views]
    elif field.kind == "decimal":
        values = [int.from_bytes(item, "little", signed=True) for item in _pieces(data, 16, rows)]
    elif field.kind == "fixed":
        values = _pieces(data, field.width, rows)
    else:
        values = list(_slots(data, field.code, rows.start, rows.stop))
    return [value if is_valid else None for value, is_valid in zip(values, valid)]


def _date_text(days: int) -> str:
    """The calendar repeats, which reaches the years that Python's dates do not."""
    cycles, days = divmod(days, _DAYS_IN_400_YEARS)
    day = _EPOCH + timedelta(days)
    year = day.year + 400 * cycles
    return f"{'-' if year < 0 else ''}{abs(year):04}-{day:%m-%d}"


def _clock_text(field: Field, ticks: int) -> str:
    seconds, fraction = divmod(ticks, 10**field.scale)
    digits = f".{fraction:0{field.scale}}".rstrip("0") if fraction else ""
    return f"{seconds // 3600:02}:{seconds // 60 % 60:02}:{seconds % 60:02}{digits}"


def _float32_text(value: float) -> str:
    """The fewest digits that read back as the same float32."""
    for digits in range(1, 9):
        shorter = float(f"{value:.{digits}g}")
        if abs(shorter) < 3.4028235e38 and struct.pack("f", shorter) == struct.pack("f", value):
            return repr(shorter)
    return repr(float(f"{value:.9g}"))


def scalar_text(field: Field, stored: Any) -> str:
    """Spells a value that is neither null nor bytes."""
    is_in_microseconds = field.kind.startswith("timestamp") and field.scale == 6
    if (field.kind == "date" and abs(stored) == 2**31 - 1) or (
        is_in_microseconds and abs(stored) == 2**63 - 1
    ):
        return "infinity" if stored > 0 else "-infinity"
    if field.kind == "date":
        return _date_text(stored)
    if field.kind == "time":
        return _clock_text(field, stored)
    if field.kind.startswith("timestamp"):
        days, ticks = divmod(stored, 86_400 * 10**field.scale)
        zone = "Z" if field.kind == "timestamp_tz" else ""
        return f"{_date_text(days)}T{_clock_text(field, ticks)}{zone}"
    if field.kind == "decimal":
        return f"{_python_value(field, stored):f}"
    return _float32_text(stored) if field.code == "f" else str(stored).lower()


def _python_value(field: Field, stored: Any) -> Any:
    if field.kind in ("string", "string_view", "category"):
        return stored.decode()
    if field.kind == "decimal":
        return Decimal(f"{stored}e-{field.scale}")
    if field.kind == "date":
        return date.fromordinal(_EPOCH.toordinal() + stored)
    if not field.kind.startswith("time"):
        return stored
    microseconds, excess = divmod(stored * 10**6, 10**field.scale)
    if excess:
        raise ValueError("it would lose its nanoseconds")
    moment = _EPOCH + timedelta(microseconds=microseconds)
    if field.kind == "timestamp_tz":
        return moment.replace(tzinfo=timezone.utc)
    return moment.time() if field.kind == "time" else moment


def python_values(field: Field, array: ArrowArray) -> list[Any]:
    values = []
    for stored in stored_values(field, array, range(array.length)):
        try:
            values.append(None if stored is None else _python_value(field, stored))
        except (ValueError, OverflowError) as cause:
            text = scalar_text(field, stored)
            error = DataError(f"column {field.name!r}: Python has no value for {text}: {cause}")
            error.column = field.name
            raise error from None
    return values
