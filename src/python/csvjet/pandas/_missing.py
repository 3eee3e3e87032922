"""Which values are missing, by na_values, keep_default_na and na_filter."""

from __future__ import annotations

import math
from collections.abc import Hashable, Iterable, Mapping
from contextlib import suppress
from typing import Any, NamedTuple

from pandas.api.types import is_list_like

from ._keywords import Keywords

_DEFAULT_TEXTS = frozenset(
    ("", "NA", "N/A", "n/a", "<NA>", "#NA", "#N/A", "#N/A N/A", "NULL", "null", "None")
    + ("NaN", "-NaN", "nan", "-nan", "1.#IND", "-1.#IND", "1.#QNAN", "-1.#QNAN")
)


class Missing(NamedTuple):
    texts: frozenset[str]
    floats: frozenset[float] = frozenset()  # in a column of floats, however they are spelled


def _missing_of(values: Any, keeps_defaults: bool) -> Missing:
    texts, floats = set(_DEFAULT_TEXTS if keeps_defaults else ()), set()
    for value in values if is_list_like(values) else [values]:
        texts.add(str(value))
        with suppress(TypeError, ValueError, OverflowError):
            number = float(value)
            if not math.isnan(number):
                floats.add(number)
            if number == int(number):
                texts |= {str(int(number)), f"{int(number)}.0"}
    return Missing(frozenset(texts), frozenset(floats))


class MissingByColumn:
    def __init__(self, keywords: Keywords) -> None:
        given = keywords.na_values if keywords.filters_na else None
        keeps_defaults = keywords.keeps_default_na and keywords.filters_na
        by_column = given.items() if isinstance(given, Mapping) else ()
        shared = () if given is None or isinstance(given, Mapping) else given
        self.others = _missing_of(shared, keeps_defaults)
        self.own = {key: _missing_of(values, keeps_defaults) for key, values in by_column}


def find(mapping: Mapping[Any, Any], keys: Iterable[Hashable], otherwise: Any = None) -> Any:
    """The value of the first of a column's keys that the mapping has."""
    for key in keys if mapping else ():
        if key in mapping:
            return mapping[key]
    return otherwise
