"""Load CSV and other delimited text into Arrow columns.

>>> table = csvjet.read_csv("trips-*.csv.gz", columns=["fare", "tip"])
>>> table.to_polars()
"""

from __future__ import annotations

from typing import Any, Literal, overload

from . import _cuda, _native, _profile, _sql, _write
from ._column import Column
from ._cuda import CudaBatch, CudaColumn, CudaStream, CudaTable
from ._errors import (
    DataError,
    DeviceError,
    Error,
    FileError,
    MissingFileError,
    Notice,
    ResourceError,
    UsageError,
)
from ._native import devices, release_memory
from ._reader import Reader as _Reader
from ._sources import Source
from ._stream import Stream
from ._table import Batch, Report, Table
from ._tensor import CudaTensor, Tensor

__version__ = _native.version
__all__ = [
    "Batch",
    "Column",
    "CudaBatch",
    "CudaColumn",
    "CudaStream",
    "CudaTable",
    "CudaTensor",
    "DataError",
    "DeviceError",
    "Error",
    "FileError",
    "MissingFileError",
    "Notice",
    "Report",
    "ResourceError",
    "Source",
    "Stream",
    "Table",
    "Tensor",
    "UsageError",
    "convert",
    "devices",
    "open_csv",
    "profile",
    "query",
    "read_csv",
    "release_memory",
    "write",
]


@overload
def read_csv(  # type: ignore[overload-overlap]
    source: Source | None = None, *, device: Literal["cpu"] | None = None, **options: object
) -> Table: ...


@overload
def read_csv(source: Source | None = None, *, device: object, **options: object) -> CudaTable: ...


def read_csv(
    source: Source | None = None, *, device: object = None, **options: object
) -> Table | CudaTable:
    """Loads everything into memory, inferring types from the whole input.

    `source` is a file, a pattern, a folder, an archive, a URL, bytes, a file object, or a list of
    these, whose columns are matched by name. The options are the command's, with _ for -, and `job`
    names a job file. With `device` as "cuda" or "cuda:N", the columns stay on that GPU.
    """
    number = _cuda.cuda_number(device)
    if number is not None:
        return _cuda.load(source, options, number)
    with _Reader(source, options) as reader:
        table = reader.table()
    reader.warn_of_bad_records()
    return table


@overload
def open_csv(  # type: ignore[overload-overlap]
    source: Source | None = None, *, device: Literal["cpu"] | None = None, **options: object
) -> Stream: ...


@overload
def open_csv(source: Source | None = None, *, device: object, **options: object) -> CudaStream: ...


def open_csv(
    source: Source | None = None, *, device: object = None, **options: object
) -> Stream | CudaStream:
    """As read_csv, but gives batches in bounded memory.

    The schema is settled here: unless `types` or `infer_rows` spare it, that reads all of a file,
    or 16 MiB of a pipe or of a file object that cannot seek.
    """
    number = _cuda.cuda_number(device)
    reader = _Reader(source, options)
    return Stream(reader, is_whole_load=True) if number is None else CudaStream(reader, number)


@overload
def query(  # type: ignore[overload-overlap]
    sql: str, /, *, stream: Literal[True], device: Literal["cpu"] | None = None, **keywords: object
) -> Stream: ...


@overload
def query(  # type: ignore[overload-overlap]
    sql: str, /, *, stream: Literal[True], device: object, **keywords: object
) -> CudaStream: ...


@overload
def query(  # type: ignore[overload-overlap]
    sql: str, /, *, output: _write.Destination, **keywords: object
) -> Report: ...


@overload
def query(  # type: ignore[overload-overlap]
    sql: str, /, *, device: Literal["cpu"] | None = None, **keywords: object
) -> Table: ...


@overload
def query(sql: str, /, *, device: object, **keywords: object) -> CudaTable: ...


def query(sql: str, /, **keywords: object) -> Table | CudaTable | Stream | CudaStream | Report:
    """Runs one SELECT statement, with its joins fused into the reading of the files.

    A keyword is an option, as for read_csv, or else names a table: any source of read_csv, a .job
    file, or an object with `__arrow_c_stream__`. `tables` takes a dict of them, under any names.
    FROM 'orders.csv' names an input itself; for SQL that others write, pass `sql_inputs=False`.

    The result is a table, or with `stream=True` batches as from open_csv, either perhaps on a
    `device`; or with `output`, a file as from convert.
    """
    device, is_stream = keywords.pop("device", None), keywords.pop("stream", False)
    options = _sql.options_of(sql, keywords)
    if options.get("output") is None:
        return (open_csv if is_stream else read_csv)(None, device=device, **options)
    if is_stream or device not in (None, "cpu"):
        raise UsageError("output cannot be combined with stream or device")
    return convert(None, None, **options)


def write(data: object, path: _write.Destination, **options: object) -> None:
    """Writes a table as Parquet, Arrow, CSV, TSV or JSON Lines, whole or not at all.

    `data` is anything with `__arrow_c_stream__` and flat columns: a table or stream of csvjet or
    pyarrow, a frame of Polars or pandas, or a DuckDB relation. `to`, or else the extension of
    `path`, picks the format. The other options are `compression`, `partition_by`, `out_delimiter`,
    `out_null`, `out_header`, `escape_formulas` and `threads`.

    If `path` is a postgresql:// URL, the rows are loaded into the table that `into` names, in one
    transaction. `if_exists` is "fail", "append" or "replace".
    """
    _write.write(data, path, options)


def convert(
    source: Source | None = None, path: _write.Destination | None = None, **options: object
) -> Report:
    """Reads as read_csv does and writes as `write` does, in bounded memory.

    The `input` and `output` of a job file stand in for a missing `source` and `path`.
    """
    return _write.convert(source, path, options)


def profile(source: Source | None = None, **options: object) -> list[dict[str, Any]]:
    """Reads as read_csv does, in bounded memory, and describes each column.

    The dicts are those of `csvjet profile --json`: the name, type, nulls, least, greatest, number of
    distinct values, a histogram, and the commonest values.
    """
    return _profile.profile(source, options)
