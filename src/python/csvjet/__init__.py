"""Load CSV and other delimited text into Arrow columns.

>>> table = csvjet.read_csv("trips-*.csv.gz", columns=["fare", "tip"])
>>> table.to_polars()
"""

from __future__ import annotations

from typing import Literal, overload

from . import _cuda, _native
from ._cuda import CudaColumn, CudaTable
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
from ._tensor import CudaTensor

__version__ = _native.version
__all__ = [
    "Batch",
    "CudaColumn",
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
    "UsageError",
    "devices",
    "open_csv",
    "read_csv",
    "release_memory",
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

    `source` is a path, a glob pattern, bytes, a file object, or a list of these, whose columns are
    matched by name. The options are the command's, with _ for -, and `job` names a job file.
    With `device` as "cuda" or "cuda:N", the columns stay on that GPU.
    """
    number = _cuda.cuda_number(device)
    with _Reader(source, options) as reader:
        table = reader.table() if number is None else _cuda.load(reader, number)
    reader.warn_of_bad_records()
    return table


def open_csv(source: Source | None = None, **options: object) -> Stream:
    """As read_csv, but gives batches in bounded memory.

    The schema is settled here: unless `types` or `infer_rows` spare it, that reads all of a file,
    or 16 MiB of a pipe or file object.
    """
    return Stream(_Reader(source, options), is_whole_load=True)
