"""Tables in host memory, and the report that comes with one."""

from __future__ import annotations

import importlib
from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from contextlib import AbstractContextManager
from ctypes import c_char_p, c_int, c_uint64, c_void_p
from typing import Any, NoReturn

from . import _native
from ._batches import Batches
from ._column import Column, matrix_of
from ._errors import UsageError
from ._native import ArrowArray, ArrowArrayStream, declare_with_gil
from ._peers import peer
from ._tensor import Tensor

_count = declare_with_gil("report_count", c_uint64, c_void_p, c_int)
_stats = declare_with_gil("report_stats", c_char_p, c_void_p)
_rejects = _native.declare_checked("report_rejects", c_void_p, _native.StreamPointer)


class Columns:
    """What everything with a schema offers."""

    def __init__(self, batches: Batches) -> None:
        self._batches = batches

    @property
    def column_names(self) -> list[str]:
        return self._batches.names

    @property
    def types(self) -> dict[str, str]:
        """Each column's type, as the `types` option spells it."""
        return {field.name: field.type_name for field in self._batches.fields}

    def __arrow_c_schema__(self) -> object:
        return self._batches.schema_capsule()

    def _summary(self) -> str:
        return summary(self, None, len(self._batches.fields))

    def _shown_arrays(self) -> list[ArrowArray]:
        """Only rows that are at hand, and on the host."""
        return []

    def __repr__(self) -> str:
        from ._preview import preview

        return preview(self._summary(), self._batches.fields, self._shown_arrays())

    def _repr_html_(self) -> str:
        from ._html import as_html

        return as_html(self._summary(), self._batches.fields, self._shown_arrays())

    def __reduce__(self) -> NoReturn:
        raise TypeError(
            f"a csvjet {type(self).__name__} cannot be pickled or copied; a pyarrow table can"
        )


def _is_category(arrow_type: Any) -> bool:
    return str(arrow_type).startswith("dictionary")


def _fit_for_pandas(column: Any) -> Any:
    """A pyarrow column itself, or a copy where pandas would mishandle it."""
    if str(column.type) == "string_view":  # pandas takes views, but cannot even print them
        return column.cast("string")
    if _is_category(column.type) and column.num_chunks > 1:
        # pyarrow would compare each chunk's dictionary with the first, though they are all one.
        pyarrow = importlib.import_module("pyarrow")
        codes = pyarrow.concat_arrays([chunk.indices for chunk in column.chunks])
        return pyarrow.DictionaryArray.from_arrays(codes, column.chunks[-1].dictionary, safe=False)
    if str(column.type) in ("float", "double"):
        # In an Arrow-backed column only null is missing, so mean() and dropna() would keep a NaN.
        compute = importlib.import_module("pyarrow.compute")
        is_nan = compute.is_nan(column)
        if compute.any(is_nan).as_py():
            return compute.if_else(is_nan, None, column)
    return column


class Rows(Columns):
    """Rows in host memory. Every export shares that memory, and consumes nothing."""

    @property
    def num_rows(self) -> int:
        return self._batches.rows

    @property
    def shape(self) -> tuple[int, int]:
        return self.num_rows, len(self._batches.fields)

    def __len__(self) -> int:
        return self.num_rows

    def __getitem__(self, name: str) -> Column:
        return Column(self._batches, self._batches.indexes[name])

    def __contains__(self, name: object) -> bool:
        return name in self._batches.indexes

    # With a length in rows, a loop over names would let pandas and NumPy take them for the data.
    __iter__ = None

    @property
    def columns(self) -> dict[str, Column]:
        return {name: self[name] for name in self.column_names}

    def to_tensor(self, columns: Iterable[str] | None = None, dtype: object = "float32") -> Tensor:
        """One row-major matrix of these columns, or of all, in memory of its own.

        `dtype` is float32, float64, float16, bfloat16, int64, int32 or uint8, by name or as PyTorch
        or NumPy have it. A null is NaN in a float type, and an error in any other. So is a value that
        would become infinite, or that an integer type cannot hold exactly.
        """
        return matrix_of(self._batches, self._batches.indexes_of(columns), dtype)

    def __arrow_c_stream__(self, requested_schema: object = None) -> object:
        """The protocol leaves it to the consumer to cast to `requested_schema`."""
        return self._batches.stream_capsule()

    def _as_pyarrow(self, method: str) -> Any:
        return peer("pyarrow", method).RecordBatchReader.from_stream(self).read_all()

    def to_arrow(self) -> Any:
        """A pyarrow.Table."""
        return self._as_pyarrow("to_arrow")

    def to_pandas(self, **options: Any) -> Any:
        """A pandas.DataFrame of Arrow-backed columns, by way of pyarrow, which takes the options.

        NaN becomes a missing value, as in pandas.read_csv, and a category pandas' own Categorical.
        `types_mapper=None` copies to NumPy's types, in which integers beside nulls become floats.
        """
        backed = peer("pandas", "to_pandas").ArrowDtype
        options.setdefault(
            "types_mapper", lambda type_: None if _is_category(type_) else backed(type_)
        )
        table = self._as_pyarrow("to_pandas")
        for index, field in enumerate(table.schema):
            column = table[index]
            if (fitting := _fit_for_pandas(column)) is not column:
                table = table.set_column(index, field.name, fitting)
        return table.to_pandas(**options)

    def to_polars(self) -> Any:
        """A polars.DataFrame."""
        polars = peer("polars", "to_polars")
        frame = polars.DataFrame(Rows(self._batches.with_views(polars.thread_pool_size())))
        batches, categorical = self._batches, []
        for index in range(frame.width):
            if not batches.schema.children[index].contents.dictionary:
                continue
            codes, used = frame.to_series(index), None
            if batches.has_unused_categories(index):
                codes, used = codes.rank("dense") - 1, codes.drop_nulls().unique().sort().to_list()
            texts = batches.categories_at(index, used)
            categorical.append(polars.Series(codes.name, texts, polars.Categorical).gather(codes))
        return frame.with_columns(categorical) if categorical else frame

    def to_pydict(self) -> dict[str, list[Any]]:
        """Each column as a list of Python's values. It needs no other package, and is slow."""
        from ._cells import python_values

        arrays = self._batches.arrays()
        return {
            field.name: [
                value
                for array in arrays
                for value in python_values(field, array.children[index].contents)
            ]
            for index, field in enumerate(self._batches.fields)
        }

    def _summary(self) -> str:
        return summary(self, *self.shape)

    def _shown_arrays(self) -> list[ArrowArray]:
        return self._batches.arrays()


def summary(table: object, rows: int | None, columns: int, report: Report | None = None) -> str:
    def counted(count: int, noun: str) -> str:
        return f"{count:,} {noun}{'' if count == 1 else 's'}"

    parts = [] if rows is None else [counted(rows, "row")]
    parts.append(counted(columns, "column"))
    if report and report.rows_rejected:
        parts.append(f"{report.rows_rejected:,} rejected")
    if report and report.rows_repaired:
        parts.append(f"{report.rows_repaired:,} repaired")
    return f"csvjet.{type(table).__name__}: {', '.join(parts)}"


class Batch(Rows):
    """Some consecutive rows of a stream."""

    def __arrow_c_array__(self, requested_schema: object = None) -> tuple[object, object]:
        array = _native.capsule(b"arrow_array", self._batches.export_first)
        return self.__arrow_c_schema__(), array


class Report:
    """What a load has skipped or assumed, and how much it has read."""

    def __init__(
        self, handle: int, notices: Sequence[str], lock: AbstractContextManager[object]
    ) -> None:
        """`lock` is held whenever the report's reader is in a call."""
        self.notices = list(notices)
        self.rows_kept: int = _count(handle, 0)
        self.rows_rejected: int = _count(handle, 1)
        self.rows_repaired: int = _count(handle, 2)
        self.bytes_read: int = _count(handle, 3)
        self.bytes_on_opencl: int = _count(handle, 4)
        self.stats: str | None = (_stats(handle) or b"").decode() or None
        self._lock = lock
        self._table: Table | None = None
        # The library may have spooled them to disk, where they stay until someone asks.
        self._stream = ArrowArrayStream()
        _rejects(handle, self._stream)
        _native.free_with(self, _native.release, self._stream)

    @property
    def rejects(self) -> Table:
        """The bad records: file, line, last_line, column, reason, raw and kept."""
        with self._lock:
            if self._table is None:
                if not self._stream.release:
                    raise UsageError("an earlier attempt to read the rejects failed")
                self._table = Table(Batches.of_stream(self._stream), None)
            return self._table

    def __repr__(self) -> str:
        shown = (f"{name}={value!r}" for name, value in vars(self).items() if name[0] != "_")
        return f"csvjet.Report({', '.join(shown)})"


class Reported(ABC):
    """Shortcuts into `report`."""

    @property
    @abstractmethod
    def report(self) -> Report: ...

    @property
    def notices(self) -> list[str]:
        """What the load skipped or assumed. Each was also a warning."""
        return self.report.notices

    @property
    def rejects(self) -> Table:
        """With `on_error`, the bad records: file, line, last_line, column, reason, raw and kept."""
        return self.report.rejects


class Table(Rows, Reported):
    """The result of read_csv."""

    def __init__(self, batches: Batches, report: Report | None) -> None:
        super().__init__(batches)
        self._report = report

    @property
    def report(self) -> Report:
        if not self._report:
            raise AttributeError("this table did not come from a load, so it has no report")
        return self._report

    def _summary(self) -> str:
        return summary(self, *self.shape, self._report)
