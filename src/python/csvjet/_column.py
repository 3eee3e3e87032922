"""One column of a table, and the tensors that are made of columns on the host."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Sequence
from ctypes import POINTER, c_char_p, c_int, c_int64, c_size_t, c_void_p
from typing import Any, Generic, TypeVar

from . import _native
from ._batches import Batches
from ._errors import DataError, UsageError
from ._native import declare_checked, declare_with_gil
from ._tensor import ON_HOST, HostMemory, Tensor, dtype_bytes, dtype_name, dtype_of_code
from ._types import Field, field_at

T = TypeVar("T")

_TABLE = (c_void_p, c_void_p, c_size_t)  # a table, its context, and the threads to use
_column = declare_checked("python_column", *_TABLE, c_size_t, c_int, c_char_p, POINTER(HostMemory))
_matrix = declare_checked(
    "python_matrix", *_TABLE, POINTER(c_size_t), c_size_t, c_char_p, POINTER(HostMemory)
)
_null_count = declare_with_gil("python_null_count", c_int64, c_void_p, c_size_t)
_VALUES, _VALIDITY, _OFFSETS, _TEXT = range(4)  # enum dense_form
_ALWAYS_A_COPY = "a column on the host is always given as a copy; to_arrow() shares its memory"


def matrix_of(batches: Batches, indexes: Sequence[int], dtype: object) -> Tensor:
    memory, context, name, count = HostMemory(), _native.context(), dtype_name(dtype), len(indexes)
    chosen = (c_size_t * count)(*indexes)
    _matrix(
        batches.handle, context.handle, batches.threads, chosen, count, dtype_bytes(name), memory
    )
    return Tensor(memory, name, (batches.rows, count))


class ColumnOf(ABC, Generic[T]):
    """What a column is on any device, whose tensors are of class T."""

    def __init__(self, batches: Batches, field: Field, null_count: int) -> None:
        self._batches = batches
        self._field = field
        self.name = field.name
        self.type = field.type_name
        self.null_count = null_count

    def __len__(self) -> int:
        return self._batches.rows

    @abstractmethod
    def _values(self, fill: bytes | None, dtype: str, *width: int) -> T: ...

    def _check_width(self) -> None:
        if self._field.kind in ("string", "binary", "string_view"):
            raise UsageError(
                f"column {self.name!r}: text is no tensor; declare it as fixed(bytes), "
                "or take its .offsets and .text"
            )

    def _check_text(self) -> None:
        if self._field.kind not in ("string", "binary"):
            raise UsageError(f"column {self.name!r} is {self.type}, which has no offsets or text")

    def _failure(self, cause: str) -> DataError:
        error = DataError(f"column {self.name!r}{cause}")
        error.column = self.name
        return error

    def _check_no_nulls(self, holder: str, other_ways: str = "") -> None:
        if self.null_count:
            raise self._failure(
                f" has nulls ({self.null_count:,}), which {holder} cannot hold; "
                f"use .fill_null(value), and .validity for a mask{other_ways}"
            )

    def _filled(self, fill: bytes | None) -> T:
        field = self._field
        forms = {"bool": ("bool",), "fixed": ("uint8", field.width), "decimal": ("int64", 2)}
        form: tuple[Any, ...] = forms.get(field.kind) or (dtype_of_code(field.code),)
        return self._values(fill, *form)

    def _without_nulls(self) -> T:
        self._check_width()
        self._check_no_nulls("a tensor")
        return self._filled(None)

    def fill_null(self, value: object) -> T:
        """The values, with this one for each null."""
        from ._fill import fill_bytes

        self._check_width()
        return self._filled(fill_bytes(self._field, value))

    def _check_category(self) -> None:
        if self._field.kind != "category":
            raise UsageError(
                f"column {self.name!r} is {self.type}; declare it as a category in types"
            )

    @property
    def codes(self) -> T:
        """Of a category: each row's place in `categories`, or -1 for a null."""
        self._check_category()
        return self.fill_null(-1)

    def __repr__(self) -> str:
        return (
            f"csvjet.{type(self).__name__} {self.name!r}: {self.type}, {len(self):,} rows, "
            f"{self.null_count:,} null"
        )


class Column(ColumnOf[Tensor]):
    """A column on the host. Each tensor or array of it is a new copy, which the caller may change."""

    def __init__(self, batches: Batches, index: int) -> None:
        field = field_at(batches.schema, index)
        super().__init__(batches, field, _null_count(batches.handle, index))
        self._index = index

    def _joined(self, form: int, fill: bytes | None = None) -> HostMemory:
        batches, memory, context = self._batches, HostMemory(), _native.context()
        _column(batches.handle, context.handle, batches.threads, self._index, form, fill, memory)
        return memory

    def _values(self, fill: bytes | None, dtype: str, *width: int) -> Tensor:
        return Tensor(self._joined(_VALUES, fill), dtype, (len(self), *width))

    @property
    def validity(self) -> Tensor:
        """A bool for each row: False for a null."""
        return Tensor(self._joined(_VALIDITY), "bool", (len(self),))

    @property
    def offsets(self) -> Tensor:
        """Of text: where each row starts in `text`, then the end. int32, or int64 past 2 GiB."""
        self._check_text()
        memory = self._joined(_OFFSETS)
        return Tensor(memory, "int32" if memory.text_size < 2**31 else "int64", (len(self) + 1,))

    @property
    def text(self) -> Tensor:
        """Of text: the bytes of every row, end to end. Only `validity` tells a null from empty."""
        self._check_text()
        memory = self._joined(_TEXT)
        return Tensor(memory, "uint8", (memory.text_size,))

    @property
    def categories(self) -> list[str]:
        """Of a category: the text of each code. In a stream, later batches may add more."""
        self._check_category()
        return self._batches.categories_at(self._index)

    def __dlpack_device__(self) -> tuple[int, int]:
        return ON_HOST, 0

    def __dlpack__(self, *, copy: bool | None = None, **options: Any) -> object:
        if copy is False:
            raise BufferError(_ALWAYS_A_COPY)
        return self._without_nulls().__dlpack__(**options)

    def to_numpy(self, dtype: object = None, *, null: object = None) -> Any:
        """A new NumPy array, with NaN or NaT for a null where its type has one.

        Text, categories, decimals and times with a zone are Python's objects, with `null` for a null, and
        `dtype=object` gives those for any column. A float `dtype` gives the nearest values. Any other
        must hold them exactly, or it is an error. For datetime64, a zone's times are given in UTC.
        """
        from ._numpy import to_numpy

        return to_numpy(self, dtype, null)

    def __array__(self, dtype: object = None, copy: bool | None = None) -> Any:
        if copy is False:
            raise UsageError(_ALWAYS_A_COPY)
        return self.to_numpy(dtype)
