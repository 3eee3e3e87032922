"""Tables whose columns stay on a GPU."""

from __future__ import annotations

import re
import time
from collections.abc import Callable, Iterable, Iterator, Mapping
from ctypes import POINTER, c_char_p, c_int, c_size_t, c_void_p
from functools import cached_property
from typing import Any, final

from . import _native
from ._batches import Batches
from ._column import ColumnOf
from ._errors import UsageError
from ._native import ArrayPointer, ArrowArray, ArrowSchema, declare_checked
from ._reader import Reader
from ._stream import StreamOf
from ._table import Columns, Report, Reported, summary
from ._tensor import (
    ON_CUDA,
    CudaTensor,
    DeviceArray,
    dtype_bytes,
    dtype_name,
    dtype_of_code,
    owner_of,
)
from ._types import Field, field_at

_load = declare_checked(
    "reader_cuda_table", c_void_p, c_int, _native.SchemaPointer, POINTER(DeviceArray)
)
_stream_schema = declare_checked("reader_cuda_schema", c_void_p, c_int, _native.SchemaPointer)
_stream_next = declare_checked("reader_cuda_next", c_void_p, c_int, POINTER(DeviceArray))
_matrix = declare_checked(
    "cuda_matrix",
    _native.SchemaPointer,
    ArrayPointer,
    POINTER(c_size_t),
    c_size_t,
    c_char_p,
    POINTER(DeviceArray),
)
_values = declare_checked("cuda_values", ArrayPointer, c_char_p, POINTER(DeviceArray))
_categories = declare_checked("cuda_categories", ArrayPointer, ArrayPointer)
_validity = declare_checked("cuda_validity", ArrayPointer, POINTER(DeviceArray))


def cuda_number(device: object) -> int | None:
    """Of "cuda", "cuda:N" or a torch.device. None for the host."""
    if device is None or str(device) == "cpu":
        return None
    found = re.fullmatch(r"cuda(?::([0-9]{1,4}))?", str(device))
    if not found:
        raise UsageError(f'device: expected "cpu", "cuda" or "cuda:N", not {device!r}')
    return int(found[1] or 0)


class CudaColumn(ColumnOf[CudaTensor]):
    """One contiguous column. With one width and no nulls, it is a tensor itself."""

    def __init__(self, batches: Batches, field: Field, array: ArrowArray, device: int) -> None:
        """`batches` holds `array`."""
        super().__init__(batches, field, array.null_count)
        self._device = device
        self._array = array

    def _derived(self, make: Callable[[DeviceArray], None], dtype: str, *width: int) -> CudaTensor:
        made = DeviceArray()
        make(made)
        owner = owner_of(made)
        (array,) = owner.arrays()
        return CudaTensor(owner, array, self._device, dtype, (array.length, *width))

    def _values(self, fill: bytes | None, dtype: str, *width: int) -> CudaTensor:
        return self._derived(lambda made: _values(self._array, fill, made), dtype, *width)

    @cached_property
    def validity(self) -> CudaTensor:
        """A bool for each row: False for a null."""
        return self._derived(lambda made: _validity(self._array, made), "bool")

    @property
    def offsets(self) -> CudaTensor:
        """Of text: where each row starts in `text`, then the end. int32, or int64 past 2 GiB."""
        self._check_text()
        return CudaTensor(
            self._batches,
            self._array,
            self._device,
            dtype_of_code(self._field.code),
            (len(self) + 1,),
        )

    @property
    def text(self) -> CudaTensor:
        """Of text: the bytes of every row, end to end. Only `validity` tells a null from empty."""
        self._check_text()
        return self._derived(lambda made: _values(self._array, None, made), "uint8")

    @property
    def categories(self) -> list[str]:
        """Of a category: the text of each code. In a stream, later batches may add more."""
        from ._cells import strings

        self._check_category()
        texts = ArrowArray()
        _categories(self._array, texts)
        try:
            return strings(texts)
        finally:
            _native.release(texts)

    @cached_property
    def _tensor(self) -> CudaTensor:
        return self._without_nulls()

    def __dlpack_device__(self) -> tuple[int, int]:
        return ON_CUDA, self._device

    def __dlpack__(self, **options: Any) -> object:
        return self._tensor.__dlpack__(**options)

    @property
    def __cuda_array_interface__(self) -> dict[str, Any]:
        return self._tensor.__cuda_array_interface__

    def __repr__(self) -> str:
        return f"{super().__repr__()}, on cuda:{self._device}"


class CudaBatch(Columns):
    """Some rows on a GPU. Indexing it by name gives a column."""

    def __init__(self, batches: Batches, device: int) -> None:
        super().__init__(batches)
        self.device = f"cuda:{device}"
        self._number = device
        self._schema = batches.schema
        (self._array,) = batches.arrays()
        self._columns: dict[str, CudaColumn] = {}

    @property
    def num_rows(self) -> int:
        return self._batches.rows

    @property
    def shape(self) -> tuple[int, int]:
        return self.num_rows, self._array.n_children

    @cached_property
    def columns(self) -> dict[str, CudaColumn]:
        return {name: self[name] for name in self}

    def __getitem__(self, name: str) -> CudaColumn:
        # A table may have thousands of columns, so each gets its object only when it is asked for.
        if name not in self._columns:
            index = self._batches.indexes[name]
            field, array = field_at(self._schema, index), self._array.children[index].contents
            self._columns[name] = CudaColumn(self._batches, field, array, self._number)
        return self._columns[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._batches.indexes)

    def to_tensor(
        self, columns: Iterable[str] | None = None, dtype: object = "float32"
    ) -> CudaTensor:
        """One row-major matrix of these columns, or of all, made on the GPU.

        `dtype` is float32, float64, float16, bfloat16, int64, int32 or uint8, by name or as PyTorch,
        NumPy or CuPy have it. A null is NaN in a float type, and an error in any other. So is a value
        that would become infinite, or that an integer type cannot hold exactly.
        """
        found = self._batches.indexes_of(columns)
        count, name, made = len(found), dtype_name(dtype), DeviceArray()
        indexes = None if columns is None else (c_size_t * count)(*found)
        _matrix(self._schema, self._array, indexes, count, dtype_bytes(name), made)
        owner = owner_of(made)
        return CudaTensor(owner, owner.arrays()[0], self._number, name, (self.num_rows, count))

    def _export(self, address: int) -> int:
        exported = DeviceArray.from_address(address)
        exported.device_type, exported.device_id = ON_CUDA, self._number
        return self._batches.export_first(address)

    def __arrow_c_device_array__(
        self, requested_schema: object = None, **options: object
    ) -> tuple[object, object]:
        unknown = [name for name, value in options.items() if value is not None]
        if unknown:
            raise NotImplementedError(f"unsupported options: {unknown}")
        return self.__arrow_c_schema__(), _native.capsule(b"arrow_device_array", self._export)

    def _summary(self, report: Report | None = None) -> str:
        return f"{summary(self, self.num_rows, self._array.n_children, report)}, on {self.device}"


class CudaTable(CudaBatch, Reported):
    """The result of read_csv with device="cuda"."""

    def __init__(self, batches: Batches, device: int, report: Report) -> None:
        super().__init__(batches, device)
        self._report = report

    @property
    def report(self) -> Report:
        return self._report

    def _summary(self, report: Report | None = None) -> str:
        return super()._summary(self._report)


@final
class CudaStream(StreamOf[CudaBatch]):
    """The result of open_csv with device="cuda". Each batch outlives it."""

    def __init__(self, reader: Reader, device: int) -> None:
        self.device = f"cuda:{device}"
        self._number = device
        super().__init__(reader, is_whole_load=True)

    def _read_heading(self) -> Batches:
        def work() -> Batches:
            schema = ArrowSchema()
            _stream_schema(self._reader.handle, self._number, schema)
            return Batches(schema)

        return self._reader.run(work)

    def _read_batch(self) -> CudaBatch | None:
        def work() -> Batches | None:
            table = DeviceArray()
            _stream_next(self._reader.handle, self._number, table)
            return self._batches.with_only(table.array) if table.array.release else None

        batches = self._reader.run(work)
        return CudaBatch(batches, self._number) if batches else None


def load(source: object, options: Mapping[str, object], device: int) -> CudaTable:
    start = time.perf_counter()
    schema, table = ArrowSchema(), DeviceArray()

    def work() -> tuple[Batches, float]:
        before = time.perf_counter()
        _load(reader.handle, device, schema, table)
        seconds = time.perf_counter() - before
        return Batches(schema).with_only(table.array), seconds

    with Reader(source, options) as reader:
        batches, loading = reader.run(work)
    reader.warn_of_bad_records()
    result = CudaTable(batches, device, reader.report())
    if result.report.stats:
        whole = time.perf_counter() - start
        result.report.stats += (
            f"read_csv: {1e3 * whole:.2f} ms, of which {1e3 * (whole - loading):.2f} ms in Python, "
            "opening and closing the reader\n"
        )
    return result
