"""Lazy frames of Polars, whose columns, filters and limits csvjet applies as it parses.

>>> trips = csvjet.polars.scan_csv("trips-*.csv")
>>> trips.filter(polars.col("fare") > 100).select("tip").collect()
"""

from __future__ import annotations

import importlib
import os
import stat
from collections.abc import Iterator, Mapping, Sequence
from ctypes import POINTER, byref, c_char_p, c_int, c_size_t, c_uint64, c_void_p
from typing import Any, final

from . import _native
from ._batches import Batches
from ._errors import DataError, Notice, UsageError, warn_as_caller
from ._options import Options
from ._predicates import Translation, polars, quoted_name, translate
from ._reader import Reader
from ._sources import Source, each_input
from ._table import Rows

__all__ = ["scan_csv"]

_job = _native.declare_checked("reader_job", c_void_p, POINTER(c_char_p))
_set_sample = _native.declare_with_gil("python_set_sample", None, c_void_p, c_uint64)
_was_revised = _native.declare_with_gil("python_was_revised", c_int, c_void_p)
_refuses_header_copies = _native.declare_with_gil("python_refuses_header_copies", c_int, c_void_p)
_mark_types_inferred = _native.declare_with_gil("python_mark_types_inferred", None, c_void_p)
_stored_bytes = _native.declare_with_gil("python_stored_bytes", c_uint64, c_void_p)
_is_undecided = _native.declare_with_gil("python_is_undecided", c_int, c_void_p, c_size_t)
_may_hide_columns = _native.declare_with_gil("python_may_hide_columns", c_int, c_void_p, c_size_t)

# Up to this size, reading all of the input for its types is over before anyone would notice.
_SMALL_INPUT_BYTES = 32 << 20
_SAMPLE_BYTES = 2 << 20  # of each file of a larger one
# Each frame costs Polars as much as a chunk costs csvjet, so a frame has many chunks.
_MOST_BATCHES_IN_A_FRAME = 32
# With a few of its columns, a chunk of the usual size is too little work to be worth a hand-over.
_NARROW_CHUNK_BYTES = 2 << 20
_OWN_METHODS = {
    "sql": "sql",
    "explain": "explain",
    "select": "select",
    "where": "filter",
    "group_by": "group_by",
    "sort_by": "sort",
    "distinct": "unique",
    "limit": "head",
    "batch_rows": "collect_batches",
}


def _is_pipe(one: object) -> bool:
    try:
        mode = (
            os.stat(os.path.expanduser(one)).st_mode if isinstance(one, (str, os.PathLike)) else 0
        )
    except (OSError, ValueError):  # a pattern or a URL; or else the reader will say what is wrong
        return False
    return stat.S_ISFIFO(mode) or stat.S_ISSOCK(mode) or stat.S_ISCHR(mode)


def _repeatable(source: object, options: Options) -> object:
    inputs = [options.get("input")] if source is None else list(each_input(source))
    if any(hasattr(one, "read") or _is_pipe(one) for one in inputs):
        raise UsageError(
            "a lazy frame reads its source for each query, so it cannot be a pipe or a file object; "
            "pass a path, a URL or bytes, or use csvjet.read_csv(...).to_polars().lazy()"
        )
    return None if source is None else inputs[0] if len(inputs) == 1 else inputs


def _is_large(source: object, options: Mapping[str, object]) -> bool:
    with Reader(source, {**options, "infer_rows": 1}, warns=False) as reader:
        reader.run(lambda: _job(reader.handle, byref(c_char_p())))
        return bool(_stored_bytes(reader.handle) > _SMALL_INPUT_BYTES)


def _types_of_job(reader: Reader) -> dict[str, object]:
    """The options that declare the reader's types, and keep the guards of inference."""
    text = c_char_p()
    reader.run(lambda: _job(reader.handle, byref(text)))
    lines = (line.partition(" = ") for line in os.fsdecode(text.value or b"").split("\n"))
    return {key: value for key, _, value in lines if key in ("types", "exact")}


@final
class _Scan:
    """The source of one lazy frame. Several queries may use it at once."""

    def __init__(self, source: object, options: dict[str, object]) -> None:
        if "n_rows" in options:  # or the advice would be to pass `limit`
            raise UsageError("n_rows: use the lazy frame's head")
        given = Options(options)
        for key, method in _OWN_METHODS.items():
            if given.get(key) is not None:
                raise UsageError(f"{key}: use the lazy frame's {method}")
        self._source = _repeatable(source, given)
        on_error = given.get("on_error") or "fail"
        # A bad value in any column leaves its whole record out.
        self._needs_all_columns = on_error == "skip"
        rows = given.get("infer_rows")
        # With on_error, a type that is too narrow would lose values, and not be an error.
        is_sampled = not rows and on_error == "fail" and _is_large(self._source, options)
        self._has_seen_all = not is_sampled and rows in (None, "all")
        self._may_choose_chunks = is_sampled and not (
            given.get("chunk_size") or given.get("memory_limit")
        )
        self._inferring = options
        with Reader(self._source, options) as reader:
            _set_sample(reader.handle, _SAMPLE_BYTES if is_sampled else 0)
            self._options = {**options, **_types_of_job(reader)}
            self._refuses_header_copies = bool(_refuses_header_copies(reader.handle))
            # Only a pass of inference finds such a dialect again, so each query then takes one.
            if _was_revised(reader.handle):
                self._options = {**options, "infer_rows": rows or "all"}
            heading = reader.heading()
            self._fields = {field.name: field for field in heading.fields}
            self._undecided = {
                name
                for index, name in enumerate(self._fields)
                if _is_undecided(reader.handle, index)
            }
            self._testable = {
                field.name: field
                for index, field in enumerate(heading.fields)
                if not _may_hide_columns(reader.handle, index)
            }
        self._notices = set(reader.report().notices)
        self.schema = Rows(heading).to_polars().schema

    def _with_advice(self, error: DataError) -> DataError:
        if error.column and not self._has_seen_all:
            advice = (
                'the types come from the first records, and infer_rows="all" takes them from all'
            )
            error.args = (f"{error}; {advice}",)
        return error

    def _check_undecided(self, names: Sequence[str], limit: int | None) -> None:
        """A column whose sample has no values, or only those that read two ways, is text so far.
        Any value fits that, so only a pass of inference can show it to be wrong."""
        doubtful = [name for name in names if name in self._undecided]
        if not doubtful:
            return
        options = {**self._inferring, "infer_rows": limit or "all", "columns": doubtful}
        with Reader(self._source, options, warns=False) as reader:
            fields = reader.heading().fields
        for field in fields:
            if field.name in doubtful and field.kind != "string":
                error = DataError(
                    f"column {field.name!r} is {field.type_name}, which its first values do not show"
                )
                error.column = field.name
                raise error
        if not limit:
            self._undecided.difference_update(doubtful)

    def _check_types(self, heading: Batches) -> None:
        for field in heading.fields:
            if field != self._fields.get(field.name):
                raise DataError(f"column {field.name!r} has changed since scan_csv was called")

    def _frames(self, names: list[str], where: str | None, limit: int | None) -> Iterator[Any]:
        select = ", ".join(map(quoted_name, names))
        options = {**self._options, "select": select, "where": where, "limit": limit}
        if self._may_choose_chunks and limit is None and 4 * len(names) <= len(self._fields):
            options["chunk_size"] = _NARROW_CHUNK_BYTES
        with Reader(self._source, options, warns=False) as reader:
            if self._refuses_header_copies:
                _mark_types_inferred(reader.handle)
            heading, count = reader.heading(), 1
            self._check_types(heading)
            # The first frames are small, in case Polars soon has all that it needs.
            while (batches := reader.next_batches(heading, count)) is not None:
                yield Rows(batches).to_polars()
                count = min(4 * count, _MOST_BATCHES_IN_A_FRAME)
        for notice in reader.report().notices:
            if notice not in self._notices:  # it is about something beyond the sample
                self._notices.add(notice)
                warn_as_caller(notice, Notice)
        reader.warn_of_bad_records()

    def __call__(
        self, columns: list[str] | None, predicate: Any, limit: int | None, batch_size: int | None
    ) -> Iterator[Any]:
        wanted = list(self._fields) if columns is None else columns
        tested = [] if predicate is None else predicate.meta.root_names()
        # Even a frame with no columns has a number of rows.
        used = list(dict.fromkeys([*wanted, *tested])) or list(self._fields)[:1]
        # Polars' limit counts the rows before its filter, and csvjet's those after.
        where, is_complete = (
            translate(predicate, self._testable, self.schema)
            if predicate is not None and limit is None
            else Translation(None, predicate is None)
        )
        names = list(dict.fromkeys([*used, *self._fields])) if self._needs_all_columns else used
        has_yielded = False
        try:
            self._check_undecided(used, limit)
            for frame in self._frames(names, where, limit) if names else ():
                frame = frame if is_complete else frame.filter(predicate)
                yield frame[:, : len(wanted)] if 0 < len(wanted) < len(names) else frame
                has_yielded = True
        except DataError as error:
            raise self._with_advice(error) from None
        if not has_yielded:
            yield polars.DataFrame(schema={name: self.schema[name] for name in wanted})


def scan_csv(source: Source | None = None, **options: object) -> Any:
    """A polars.LazyFrame with the rows and types of csvjet.read_csv, which takes the same options.

    The types are settled here: from all of an input of up to 32 MiB, and else from its first records.
    If a column that a query uses then proves to have another type, that query raises a DataError.
    `infer_rows="all"` or `types` prevents that.
    """
    scan = _Scan(source, options)
    plugins = importlib.import_module("polars.io.plugins")
    return plugins.register_io_source(scan, schema=scan.schema)
