"""A value to put in place of nulls, as the bytes of one slot of a column."""

from __future__ import annotations

import numbers
import struct
from datetime import date, datetime, time, timedelta, timezone
from decimal import Decimal
from fractions import Fraction

from ._errors import UsageError
from ._types import Field


def _whole(value: Fraction) -> int:
    if value.denominator != 1:
        raise ValueError("it would be rounded")
    return value.numerator


def _ticks(field: Field, value: object) -> int | None:
    """Of a date or time of the column's kind, in the column's unit."""
    if isinstance(value, datetime):
        has_zone = value.tzinfo is not None
        if field.kind != ("timestamp_tz" if has_zone else "timestamp"):
            return None
        since = value - datetime(1970, 1, 1, tzinfo=timezone.utc if has_zone else None)
    elif isinstance(value, date) and field.kind == "date":
        return (value - date(1970, 1, 1)).days
    elif isinstance(value, time) and field.kind == "time" and not value.tzinfo:
        since = datetime.combine(date.min, value) - datetime.combine(date.min, time())
    else:
        return None
    return _whole(Fraction(since // timedelta(microseconds=1) * 10**field.scale, 10**6))


def _encode(field: Field, value: object) -> bytes | None:
    if field.kind == "fixed":
        text = value.encode() if isinstance(value, str) else value
        if not isinstance(text, bytes) or len(text) > field.width:
            return None
        return text.ljust(field.width, b"\0")
    if field.kind == "bool":
        return bytes([bool(value)]) if value in (False, True) else None
    if isinstance(value, (date, time)):
        ticks = _ticks(field, value)
        return None if ticks is None else struct.pack(f"<{field.code}", ticks)
    if not isinstance(value, (numbers.Real, Decimal)):
        return None
    if field.kind == "float":
        return struct.pack(f"<{field.code}", float(value))
    exact = Fraction(str(int(value) if isinstance(value, bool) else value))
    if field.kind == "decimal":
        return _whole(exact * 10**field.scale).to_bytes(field.width, "little", signed=True)
    return struct.pack(f"<{field.code}", _whole(exact))


def fill_bytes(field: Field, value: object) -> bytes:
    """For a date or time, a whole number is taken as it is stored."""
    try:
        encoded = _encode(field, value)
    except (ValueError, OverflowError, struct.error):
        encoded = None
    if encoded is None:
        raise UsageError(f"column {field.name!r}: {value!r} does not fit {field.type_name}")
    return encoded
