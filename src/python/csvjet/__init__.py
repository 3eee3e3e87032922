"""Load CSV and other delimited text into Arrow columns.

>>> table = csvjet.read_csv("trips-*.csv.gz", columns=["fare", "tip"])
>>> table.to_polars()
"""

from __future__ import annotations

from . import _native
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

__version__ = _native.version
__all__ = [
    "Batch",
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


def read_csv(source: Source | None = None, **options: object) -> Table:
    """Loads everything into memory, inferring types from the whole input.

    `source` is a path, a glob pattern, bytes, a file object, or a list of these, whose columns are
    matched by name. The options are the command's, with _ for -, and `job` names a job file.
    """
    with _Reader(source, options) as reader:
        return reader.table()


def open_csv(source: Source | None = None, **options: object) -> Stream:
    """As read_csv, but gives batches in bounded memory.

    The schema is settled here: unless `types` or `infer_rows` spare it, that reads all of a file,
    or 16 MiB of a pipe or file object.
    """
    return Stream(_Reader(source, options))
