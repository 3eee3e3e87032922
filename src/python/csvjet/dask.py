"""Dask data frames whose partitions are exact, even where quoted fields hold line breaks.

>>> trips = csvjet.dask.read_csv("/shared/trips-*.csv")
>>> trips.groupby("vendor").fare.mean().compute()
"""

from __future__ import annotations

import importlib
import itertools
import os
import tempfile
from collections.abc import Callable, Mapping, Sequence
from ctypes import POINTER, c_char_p, c_int, c_size_t
from pathlib import Path
from typing import Any, final

from . import _errors, _native
from ._errors import FileError, UsageError
from ._table import Table
from .ranges import Coordinator, Paths, Range

try:
    # By name, so that type checkers need none of them.
    dask, dataframe, pandas = map(importlib.import_module, ("dask", "dask.dataframe", "pandas"))
except ImportError as missing:
    raise ImportError(f'csvjet.dask needs pip install "csvjet[dask]": {missing}') from missing

__all__ = ["Scan", "read_csv", "scan_csv"]

_BLOCKSIZE = "64MiB"
_FALSE = ("false", "no", "off")
# Each partition would give its own answer, and these would only be put end to end.
_WHOLE_TABLE_KEYS = {"group_by": "groupby", "sort_by": "sort_values", "distinct": "drop_duplicates"}


def _on_workers(work: Callable[[Range], Any], ranges: Sequence[Range]) -> list[Any]:
    task = dask.delayed(work, pure=False)
    return list(dask.compute(*(task(dask.delayed(one, traverse=False)) for one in ranges)))


_write_pieces = _native.declare(
    "python_write_rejects", c_int, c_char_p, POINTER(c_char_p), c_size_t
)


def _to_pandas(table: Table, start: int) -> Any:
    frame = table.to_pandas(use_threads=False)
    frame.index = pandas.RangeIndex(start, start + table.num_rows)
    return frame


def _meta(table: Table) -> Any:
    """Each partition has its own categories, so Dask must not take the empty table's for all."""
    return dataframe.utils.clear_known_categories(_to_pandas(table, 0))


def _read_partition(part: Range, start: int, columns: list[str], filtered: list[str]) -> Any:
    """The range holds its file's time or ETag, so Dask takes no rewritten file for an old one."""
    picks = list(dict.fromkeys([*columns, *filtered]))
    if "select" in part.options or part.needs_all_columns or not picks:
        return _to_pandas(part.read(), start)[columns]
    return _to_pandas(part.read(columns=picks), start)[columns]


def _mentioned(names: list[str], sql: str) -> list[str]:
    """All the columns that the text may refer to, and perhaps more."""
    return [name for name in names if name.replace('"', '""').lower() in sql.lower()]


def _read_rejects(part: Range) -> Any:
    return _to_pandas(part.check().rejects, 0)


def _spell_rejects(part: Range) -> bytes:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "rejects.jsonl")
        part.check(rejects=path)
        return path.read_bytes()


def _write_rejects(path: str, pieces: list[bytes]) -> None:
    array = (c_char_p * len(pieces))(*pieces)
    if number := _write_pieces(os.fsencode(path), array, len(pieces)):
        raise FileError(f"{path!r}: cannot write: {os.strerror(number)}")


def _refuse_whole_table_keys(options: Mapping[str, str]) -> None:
    for key, method in _WHOLE_TABLE_KEYS.items():
        if key in options and (key != "distinct" or options[key].lower() not in _FALSE):
            raise UsageError(f"{key}: it would apply to each partition alone; use Dask's {method}")


@final
class Scan:
    """The result of scan_csv: `frame`, and what the load skipped or assumed."""

    def __init__(self, load: Coordinator, nothing: Range, ranges: list[Range]) -> None:
        """`nothing` is an empty range, which stands in where there are no others."""
        heading = load.heading
        self.notices = heading.notices
        self.rows_rejected = heading.report.rows_rejected
        self.rows_repaired = heading.report.rows_repaired
        self._paths = load.paths
        self._nothing = nothing
        self._with_bad_records = [one for one in ranges if one.bad_records]
        self.rejects_file = load.options.get("rejects")
        if self.rejects_file:
            _write_rejects(self.rejects_file, _on_workers(_spell_rejects, self._with_bad_records))

        parts = [one for one in ranges if one.rows] or [nothing]
        *starts, total = itertools.accumulate((one.rows for one in parts), initial=0)
        self.frame = dataframe.from_map(
            _read_partition,
            parts,
            starts,
            filtered=_mentioned(heading.column_names, load.options.get("where", "")),
            meta=_meta(heading),
            divisions=(*starts, total - 1) if total else None,
            label="csvjet-read",
            enforce_metadata=False,
        )

    @property
    def rejects(self) -> Any:
        """A Dask frame of the bad records: file, line, last_line, column, reason, raw and kept."""
        return dataframe.from_map(
            _read_rejects,
            self._with_bad_records or [self._nothing],
            meta=_read_rejects(self._nothing),
            label="csvjet-rejects",
        )


def scan_csv(
    source: Paths | None = None, *, blocksize: int | str | None = _BLOCKSIZE, **options: object
) -> Scan:
    """As read_csv, but the result has the `notices` and the `rejects` beside the `frame`."""
    size = 2**63 if blocksize is None else dask.utils.parse_bytes(blocksize)
    # Dask runs a task on each core already.
    with Coordinator(source, **{"threads": 1, **options}) as load:
        _refuse_whole_table_keys(load.options)
        nothing, *ranges = load.settle([load.range(0, 0, 0), *load.cut(size)], _on_workers)
    if "select" in load.options and nothing.read().num_rows:
        raise UsageError("select: an aggregate would apply to each partition alone; use Dask's")
    return Scan(load, nothing, ranges)


def read_csv(
    source: Paths | None = None, *, blocksize: int | str | None = _BLOCKSIZE, **options: object
) -> Any:
    """A Dask data frame with the rows and Arrow-backed columns of csvjet.read_csv.

    `source` is a file, a pattern, a folder, an archive, a URL or a list of these, which every worker
    can open. A partition has the records that start in `blocksize` bytes, or in a whole file if
    that is None.

    The workers go through the input once before this returns, so it raises the first error and
    warns of the notices here. The index numbers the rows from 0, before `where` removes any.
    """
    scan = scan_csv(source, blocksize=blocksize, **options)
    if not scan.rejects_file:
        listed_by = "rejects=FILE or csvjet.dask.scan_csv"
        _errors.warn_of_bad_records(scan.rows_rejected, scan.rows_repaired, listed_by, scan._paths)
    return scan.frame
