"""parse_dates. pandas.to_datetime says what dates mean, and reads all but the common spellings."""

from __future__ import annotations

import re
from collections.abc import Callable, Mapping
from contextlib import suppress
from functools import partial
from types import FunctionType
from typing import Any

import numpy
import pandas
from pandas.tseries.api import guess_datetime_format

from .._errors import caller
from ._inference import text_array
from ._keywords import Keywords
from ._layout import Column
from ._texts import Texts

_PATTERNS = {
    "Y": r"(\d{4})",
    "f": r"(\d{1,9})",
    "z": r"(Z|[-+]\d\d:?\d\d)",
    **dict.fromkeys("mdHMS", r"(\d\d)"),
}
_DIGITS = {"s": 0, "ms": 3, "us": 6, "ns": 9}


def _for_caller(function: Callable[..., Any], *arguments: Any, **keywords: Any) -> Any:
    """pandas' warnings name the nearest frame outside pandas, so this makes one with the file and
    line of the user's call. Catching them instead would not be safe among threads."""
    frame, call = caller(), partial(function, *arguments, **keywords)
    code = (lambda work: work()).__code__
    code = code.replace(co_filename=frame.f_code.co_filename, co_firstlineno=frame.f_lineno)
    return FunctionType(code, frame.f_globals)(call)


def _parts(model: str, spelling: str) -> str | None:
    """A letter for each digit: "YYYY mm dd" for 2026-04-13 and %Y-%m-%d. None for other parts."""
    pieces = re.split("%(.)", spelling)
    letters = pieces[1::2]
    if "Y" not in letters or len(set(letters)) < len(letters) or not set(letters) <= set(_PATTERNS):
        return None
    pattern = "".join(
        _PATTERNS[piece] if i % 2 else re.escape(piece) for i, piece in enumerate(pieces)
    )
    match = re.fullmatch(pattern, model) if model.isascii() else None
    if not match:
        return None
    parts = [" "] * len(model)
    for group, letter in enumerate(letters, 1):
        if letter != "z":  # every row must have the model's zone
            parts[slice(*match.span(group))] = letter * len(match[group])
    return "".join(parts)


def _like_the_first(texts: Texts, spelling: str | None, keywords: Keywords) -> Any:
    """The dates, if all are spelled just as the first is; otherwise None."""
    model = texts.first()
    if model is None or spelling == "mixed":
        return None
    if spelling in (None, "ISO8601"):
        if spelling and not re.match(r"\d{4}-\d\d-\d\d", model):
            return None
        spelling = _for_caller(guess_datetime_format, model, keywords.dayfirst and not spelling)
    parts = spelling and _parts(model, spelling)
    if not parts:
        return None
    first = pandas.to_datetime([model], format=spelling)
    ticks = texts.ticks(model, parts, _DIGITS[first.unit], keywords.threads)
    if ticks is None:
        return None
    times = pandas.DatetimeIndex(ticks.view(f"M8[{first.unit}]"), copy=False)
    return times if first.tz is None else times.tz_localize(first.tz)


def dates(values: Any, column: Column, keywords: Keywords) -> Any:
    """`values` is Texts, or an array. What is not all dates becomes text, or in an index stays as it is."""
    spelling = keywords.date_format
    spelling = spelling.get(column.label) if isinstance(spelling, Mapping) else spelling
    if isinstance(values, Texts):
        times = (
            as_pyarrow_infers(values, keywords.backend)
            if keywords.infers_dates and not spelling
            else None
        )
        if times is not None and times.dtype.kind == "M":
            return times
        with suppress(ValueError):
            if (times := _like_the_first(values, spelling, keywords)) is not None:
                return times.array
        objects = values.objects()
    elif values.dtype.kind in "Mm":
        return values
    else:
        objects = pandas.array(numpy.asarray(values), pandas.StringDtype()).to_numpy(
            object, na_value=numpy.nan
        )
    try:
        times = _for_caller(
            pandas.to_datetime,
            objects,
            format=spelling,
            dayfirst=keywords.dayfirst,
            cache=keywords.caches_dates,
        )
    except (ValueError, TypeError):
        if column.is_index:
            return values
        if isinstance(values, Texts):
            return text_array(values, keywords.plain_text_dtype)
        return pandas.array(objects, keywords.plain_text_dtype)
    return times.array


def as_pyarrow_infers(texts: Texts, backend: str | None) -> Any:
    """pandas' pyarrow engine finds ISO dates and times unasked. None for other text."""
    import pyarrow
    import pyarrow.compute

    first = texts.first() or ""
    if re.fullmatch(r"\d\d:\d\d(:\d\d)?", first):
        with suppress(pyarrow.ArrowInvalid):
            clock = pyarrow.compute.binary_join_element_wise(
                "1970-01-01", texts.to_arrow().cast("string"), " "
            )
            return _of_arrow(clock.cast("timestamp[s]").cast("time32[s]"), backend)
    zoned = [pyarrow.timestamp(unit, zone) for zone in (None, "UTC") for unit in ("s", "ns")]
    for kind in [pyarrow.date32(), *zoned] if re.match(r"\d{4}-\d\d-\d\d", first) else ():
        with suppress(pyarrow.ArrowInvalid):
            pyarrow.scalar(first).cast(kind)
            return _of_arrow(texts.to_arrow().cast(kind), backend)
    return None


def _of_arrow(array: Any, backend: str | None) -> Any:
    if backend == "pyarrow":
        return pandas.arrays.ArrowExtensionArray(array)
    return array.to_pandas().array
