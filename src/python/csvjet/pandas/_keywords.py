"""read_csv's keywords, checked and in one form each. Mistakes raise what pandas raises."""

from __future__ import annotations

import csv
import importlib
import sys
from collections import defaultdict
from collections.abc import Callable, Hashable, KeysView, Mapping
from typing import Any, NamedTuple

import numpy
import pandas
from pandas.api.types import is_bool, is_float, is_integer, is_list_like, pandas_dtype
from pandas.errors import Pandas4Warning, ParserWarning

from .._errors import warn_as_caller

NOT_GIVEN: Any = pandas.api.extensions.no_default
WHITESPACE = r"\s+"

_FLAGS = (
    *("skipinitialspace", "keep_default_na", "na_filter", "skip_blank_lines", "dayfirst"),
    *("cache_dates", "iterator", "doublequote", "low_memory", "memory_map"),
)
_DIALECT_DEFAULTS = {
    "delimiter": None,
    "doublequote": True,
    "escapechar": None,
    "skipinitialspace": False,
    "quotechar": '"',
    "quoting": csv.QUOTE_MINIMAL,
}


class Dialect(NamedTuple):
    separator: str | None  # None to sniff it; with several characters, a regular expression
    quote: str | None
    escape: str | None = None
    comment: str | None = None
    terminator: str | None = None
    doubles_quotes: bool = True
    skips_spaces: bool = False
    skips_blank_lines: bool = True


class Skips(NamedTuple):
    """The lines that `skiprows` names."""

    test: Callable[[int], object]
    end: int  # none from here on


def count_of(name: str, value: Any, least: int = 0) -> int | None:
    if value is None:
        return None
    if not (is_integer(value) or (is_float(value) and int(value) == value)) or value < least:
        raise ValueError(f"'{name}' must be an integer >={least}")
    return int(value)


def _character(value: Any, complaint: str) -> str | None:
    if isinstance(value, (bytes, bytearray)):
        value = value.decode("latin-1")
    if value is not None and (not isinstance(value, str) or len(value) != 1):
        raise ValueError(f"Only length-1 {complaint} supported")
    return value


def _apply_dialect(given: dict[str, Any]) -> None:
    dialect = given["dialect"]
    if isinstance(dialect, str) and dialect in csv.list_dialects():
        dialect = csv.get_dialect(dialect)
    if not all(hasattr(dialect, name) for name in _DIALECT_DEFAULTS):
        raise ValueError(f"Invalid dialect {dialect} provided")
    for name, default in _DIALECT_DEFAULTS.items():
        own, given[name] = given[name], getattr(dialect, name)
        if own not in (default, given[name]):
            warn_as_caller(
                f"Conflicting values for '{name}': '{own}' was provided, but the dialect specifies "
                f"'{given[name]}'. Using the dialect-specified value.",
                ParserWarning,
            )


def _quote(quote: Any, quoting: Any) -> str | None:
    if not is_integer(quoting):
        raise TypeError('"quoting" must be an integer')
    if not csv.QUOTE_MINIMAL <= quoting <= csv.QUOTE_NONE:
        raise TypeError('bad "quoting" value')
    if isinstance(quote, bytes):
        quote = quote.decode("latin-1")
    if quote is not None and not isinstance(quote, str):
        raise TypeError(f'"quotechar" must be string, not {type(quote).__name__}')
    if quote and len(quote) > 1:
        raise TypeError('"quotechar" must be a 1-character string')
    if not quote and quoting != csv.QUOTE_NONE:
        raise TypeError("quotechar must be set if quoting enabled")
    return None if quoting == csv.QUOTE_NONE else quote


def _dialect(given: dict[str, Any]) -> Dialect:
    separator = given["delimiter"]
    terminator = _character(given["lineterminator"], "line terminators")
    if separator is not None and not (separator and isinstance(separator, str)):
        raise ValueError(f"sep must be a character, a regular expression or None: {separator!r}")
    if separator in ("\n", "\r") and terminator in (None, separator):
        raise ValueError(
            f"Specified {separator!r} as separator or delimiter, but a line terminator cannot be "
            f"used as a separator. To parse {separator!r} as a separator, pass a lineterminator other "
            f"than {separator!r} (engine='c' only)."
        )
    return Dialect(
        separator,
        _quote(given["quotechar"], given["quoting"]),
        _character(given["escapechar"], "escapes"),
        _character(given["comment"], "comment characters"),
        terminator,
        bool(given["doublequote"]),
        bool(given["skipinitialspace"]),
        bool(given["skip_blank_lines"]),
    )


def _engine(given: dict[str, Any], dialect: Dialect) -> str:
    """The one that pandas would use. They differ in what some keywords mean."""
    if given["engine"] not in (None, "c", "python", "pyarrow"):
        raise ValueError(f"Unknown engine: {given['engine']}")
    separator = dialect.separator or ""
    is_simple = separator == WHITESPACE or (len(separator) == 1 and separator.isascii())
    suits_c = is_simple and (dialect.quote or "").isascii() and not given["skipfooter"]
    return given["engine"] or ("c" if suits_c else "python")


def _header(header: Any, has_names: bool) -> list[int]:
    if isinstance(header, str) and header == "infer":
        return [] if has_names else [0]
    if header is None:
        return []
    if is_bool(header):
        raise TypeError(
            "Passing a bool to header is invalid. Use header=None for no header or header=int or "
            "list-like of ints to specify the row(s) making up the column names"
        )
    if is_integer(header) and header < 0:
        raise ValueError(
            "Passing negative integer to header is invalid. For no header, use header=None instead"
        )
    rows = list(header) if is_list_like(header, allow_sets=False) else [header]
    if not all(map(is_integer, rows)):
        raise ValueError("header must be integer or list of integers")
    if any(row < 0 for row in rows):
        raise ValueError("cannot specify multi-index header with negative integers")
    return [int(row) for row in rows]


def _names(names: Any) -> list[Hashable] | None:
    if names is None or names is NOT_GIVEN:
        return None
    if len(names) != len(set(names)):
        raise ValueError("Duplicate names are not allowed.")
    if not (is_list_like(names, allow_sets=False) or isinstance(names, KeysView)):
        raise ValueError("Names should be an ordered collection.")
    return list(names)


def _index(index_col: Any) -> list[Any]:
    if index_col is True:
        raise ValueError("The value of index_col couldn't be 'True'")
    if index_col is None or index_col is False:
        return []
    return list(index_col) if is_list_like(index_col, allow_sets=False) else [index_col]


def _usecols(usecols: Any) -> Any:
    """None, a function, or a set of names or of positions."""
    if usecols is None or callable(usecols):
        return usecols
    picks = set(usecols) if is_list_like(usecols) else {None}
    if not (all(map(is_integer, picks)) or all(isinstance(pick, str) for pick in picks)):
        raise ValueError(
            "'usecols' must either be list-like of all strings, all unicode, all integers or a "
            "callable."
        )
    return picks


def _dtypes(dtype: Any) -> tuple[dict[Hashable, Any], Any]:
    """Those of single columns, and that of all the others."""
    if not isinstance(dtype, Mapping):
        return {}, None if dtype is None else pandas_dtype(dtype)
    others = dtype.default_factory if isinstance(dtype, defaultdict) else None
    own = {key: pandas_dtype(value) for key, value in dtype.items()}
    return own, pandas_dtype(others()) if others else None


def _skips(skiprows: Any) -> Skips:
    if callable(skiprows):
        return Skips(skiprows, sys.maxsize)
    if skiprows is None or is_integer(skiprows):
        skiprows = range(skiprows or 0)
    if isinstance(skiprows, range):  # which may be far longer than the file
        return Skips(
            skiprows.__contains__, max(skiprows.start + 1, skiprows.stop) if skiprows else 0
        )
    lines = set(skiprows)
    return Skips(lines.__contains__, max(int(max(lines, default=-1)) + 1, 0))


def _words(name: str, words: Any) -> list[str]:
    if words is not None and not (
        is_list_like(words) and all(isinstance(word, str) for word in words)
    ):
        raise TypeError(f"{name} must be a list of strings")
    return [] if words is None else list(words)


def _backend(backend: Any) -> str | None:
    if backend is NOT_GIVEN:
        return None
    if backend not in ("numpy_nullable", "pyarrow"):
        raise ValueError(
            f"dtype_backend {backend} is invalid, only 'numpy_nullable' and 'pyarrow' are allowed."
        )
    if backend == "pyarrow":
        importlib.import_module("pyarrow")
    return str(backend)


def _text_dtype(backend: str | None) -> Any:
    if backend:
        return pandas_dtype("utf8[pyarrow]") if backend == "pyarrow" else pandas.StringDtype()
    default = pandas_dtype(str)  # which is NumPy's if future.infer_string is off
    return default if isinstance(default, pandas.StringDtype) else numpy.dtype(object)


def _check_flags(given: dict[str, Any]) -> None:
    for name in _FLAGS:
        if not (is_bool(flag := given[name]) or (is_integer(flag) and flag in (0, 1))):
            raise ValueError(
                f'For argument "{name}" expected type bool, received type {type(flag).__name__}.'
            )


def _settle_aliases(given: dict[str, Any]) -> None:
    if given["delimiter"] is not NOT_GIVEN and given["sep"] is not NOT_GIVEN:
        raise ValueError("Specified a sep and a delimiter; you can only specify one.")
    is_default = given["delimiter"] is NOT_GIVEN and given["sep"] in (NOT_GIVEN, ",")
    if given["delimiter"] is NOT_GIVEN:
        given["delimiter"] = given["sep"]
    if is_default:
        given["delimiter"] = "," if given["dialect"] is None else None
    _check_flags(given)
    if given["dialect"] is not None:
        _apply_dialect(given)
        _check_flags(given)


class Keywords:
    """`low_memory`, `memory_map` and `float_precision` have no place here. Types always come from
    the whole of a column, files are never copied whole, and floats are always the nearest."""

    def __init__(self, given: dict[str, Any]) -> None:
        _settle_aliases(given)
        self._read_input(given)
        self._read_rows(given)
        self._read_columns(given)
        self._read_values(given)

    def _read_input(self, given: dict[str, Any]) -> None:
        self.compression = given["compression"]
        self.storage_options = given["storage_options"]
        self.encoding: str | None = given["encoding"]
        self.encoding_errors: str = given["encoding_errors"]
        if not isinstance(self.encoding_errors, str):
            kind = type(self.encoding_errors).__name__
            raise ValueError(f"encoding_errors must be a string, got {kind}")  # noqa: TRY004
        self.dialect = _dialect(given)
        self.threads: int = getattr(pandas.options.mode, "max_threads", None) or 0  # 0 for all
        self.engine = _engine(given, self.dialect)

    def _read_rows(self, given: dict[str, Any]) -> None:
        self.skips = _skips(given["skiprows"])
        self.nrows = count_of("nrows", given["nrows"])
        self.chunksize = count_of("chunksize", given["chunksize"], 1)
        self.is_iterated = bool(given["iterator"] or self.chunksize)
        self.footer = given["skipfooter"]
        if not is_integer(self.footer):
            raise ValueError("skipfooter must be an integer")
        if self.footer < 0:
            raise ValueError("skipfooter cannot be negative")
        if self.footer and self.is_iterated:
            raise ValueError("'skipfooter' not supported for iteration")
        if self.footer and self.nrows:
            raise ValueError("'skipfooter' not supported with 'nrows'")
        self.on_bad_lines = given["on_bad_lines"]
        if not callable(self.on_bad_lines) and self.on_bad_lines not in ("error", "warn", "skip"):
            raise ValueError(f"Argument {self.on_bad_lines} is invalid for on_bad_lines")
        if callable(self.on_bad_lines) and self.engine == "pyarrow":
            raise ValueError(
                "on_bad_lines: a function gets a list of fields, not pyarrow's InvalidRow; "
                "write it as for engine='python'"
            )

    def _read_columns(self, given: dict[str, Any]) -> None:
        self.names = _names(given["names"])
        self.header = _header(given["header"], self.names is not None)
        self.index = _index(given["index_col"])
        self.may_imply_index = given["index_col"] is not False
        picks = list(given["usecols"]) if is_list_like(given["usecols"]) else given["usecols"]
        self.usecols = _usecols(picks)
        # The other engines keep the order of the file.
        is_ordered = self.engine == "pyarrow" and isinstance(picks, list)
        self.usecols_order: list[Hashable] = list(dict.fromkeys(picks)) if is_ordered else []
        if not is_list_like(given["header"]):
            return
        for name in ("usecols", "names"):
            if getattr(self, name):
                raise ValueError(f"cannot specify {name} when specifying a multi-index header")
        if not all(map(is_integer, self.index)):
            raise ValueError(
                "index_col must only contain integers of column positions when specifying a "
                "multi-index header"
            )

    def _read_values(self, given: dict[str, Any]) -> None:
        self.dtypes, self.other_dtype = _dtypes(given["dtype"])
        self.converters = {} if given["converters"] is None else given["converters"]
        if not isinstance(self.converters, Mapping):
            kind = type(self.converters).__name__
            raise TypeError(f"Type converters must be a dict or subclass, input was a {kind}")
        self.backend = _backend(given["dtype_backend"])
        self.plain_text_dtype = _text_dtype(None)
        self.text_dtype = _text_dtype(self.backend) if self.backend else self.plain_text_dtype
        self.na_values = given["na_values"]
        self.keeps_default_na = bool(given["keep_default_na"])
        self.filters_na = bool(given["na_filter"])
        self.true_values = _words("true_values", given["true_values"])
        self.false_values = _words("false_values", given["false_values"])
        self.point = _character(given["decimal"] or "", "decimal markers") or "."
        self.thousands = _character(given["thousands"], "thousands markers")
        if not (self.point + (self.thousands or "")).isascii():
            raise ValueError("decimal and thousands must be ASCII characters")
        self.has_only_floats = given["quoting"] == csv.QUOTE_NONNUMERIC
        if (precision := given["float_precision"]) is not None:
            warn_as_caller(
                "The 'float_precision' argument is deprecated. Every float is the nearest to its text.",
                Pandas4Warning,
            )
            if precision not in ("high", "legacy", "round_trip"):
                raise ValueError(f"Unrecognized float_precision option: {precision}")

        self.date_format = given["date_format"]
        self.dayfirst, self.caches_dates = bool(given["dayfirst"]), bool(given["cache_dates"])
        self.infers_dates = self.engine == "pyarrow"
        dates = (
            self.date_format is not None if given["parse_dates"] is None else given["parse_dates"]
        )
        if not isinstance(dates, (bool, numpy.bool_, list)):
            raise TypeError("Only booleans and lists are accepted for the 'parse_dates' parameter")
        self.date_columns: list[Any] = dates if isinstance(dates, list) else []
        self.has_date_index = not isinstance(dates, list) and bool(dates)
