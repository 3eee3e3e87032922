"""pandas' read_csv, with its signature and its results.

>>> from csvjet.pandas import read_csv
>>> read_csv("trips.csv", index_col="id", parse_dates=["pickup"])

docs/pandas.md lists the few differences.
"""

from __future__ import annotations

import csv
from collections.abc import Callable, Hashable, Mapping, Sequence
from typing import Any

from ._keywords import NOT_GIVEN, Keywords
from ._reader import TextFileReader, read_whole

__all__ = ["TextFileReader", "read_csv", "read_table"]


def read_csv(
    filepath_or_buffer: Any,
    *,
    sep: str | None = NOT_GIVEN,
    delimiter: str | None = NOT_GIVEN,
    header: int | Sequence[int] | str | None = "infer",
    names: Sequence[Hashable] | None = NOT_GIVEN,
    index_col: Hashable | Sequence[Hashable] | None = None,
    usecols: Any = None,
    dtype: Any = None,
    engine: str | None = None,
    converters: Mapping[Any, Callable[[str], Any]] | None = None,
    true_values: Sequence[str] | None = None,
    false_values: Sequence[str] | None = None,
    skipinitialspace: bool = False,
    skiprows: int | Sequence[int] | Callable[[int], object] | None = None,
    skipfooter: int = 0,
    nrows: int | None = None,
    na_values: Any = None,
    keep_default_na: bool = True,
    na_filter: bool = True,
    skip_blank_lines: bool = True,
    parse_dates: bool | Sequence[Hashable] | None = None,
    date_format: str | Mapping[Any, str] | None = None,
    dayfirst: bool = False,
    cache_dates: bool = True,
    iterator: bool = False,
    chunksize: int | None = None,
    compression: Any = "infer",
    thousands: str | None = None,
    decimal: str = ".",
    lineterminator: str | None = None,
    quotechar: str | None = '"',
    quoting: int = csv.QUOTE_MINIMAL,
    doublequote: bool = True,
    escapechar: str | None = None,
    comment: str | None = None,
    encoding: str | None = None,
    encoding_errors: str | None = "strict",
    dialect: Any = None,
    on_bad_lines: str | Callable[[list[str]], Sequence[object] | None] = "error",
    low_memory: bool = True,
    memory_map: bool = False,
    float_precision: str | None = None,
    storage_options: Mapping[str, Any] | None = None,
    dtype_backend: str = NOT_GIVEN,
) -> Any:
    """A DataFrame, or with `chunksize` or `iterator` a TextFileReader, as from pandas.read_csv.

    pandas' manual describes the keywords. Where pandas would lose data without a word, as in taking
    00731 for 731, the data is kept, with a csvjet.Notice.
    """
    given = dict(locals())
    source, keywords = given.pop("filepath_or_buffer"), Keywords(given)
    if keywords.is_iterated:
        return TextFileReader(source, keywords)
    return read_whole(source, keywords)


def read_table(filepath_or_buffer: Any, **keywords: Any) -> Any:
    """As read_csv, with a tab as the default separator."""
    if keywords.get("dialect") is None and not {"sep", "delimiter"} & keywords.keys():
        keywords["sep"] = "\t"
    return read_csv(filepath_or_buffer, **keywords)
