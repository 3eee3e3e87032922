"""A column as plain arrays, with 0 for nulls and text as offsets and bytes, so that a column on a
GPU can be compared with one on the host."""

import importlib
from typing import Any

import numpy
import pyarrow

torch = importlib.import_module("torch")


def as_tensors(column: Any) -> list[Any]:
    """Of a column of csvjet's on the GPU."""
    is_text = column.type == "string"
    parts = (
        [column.offsets, column.text]
        if is_text
        else [column.fill_null(False if column.type == "bool" else 0)]
    )
    return [torch.from_dlpack(part) for part in parts]


def as_numpy(array: Any) -> list[Any]:
    """Of an Arrow array on the host."""
    if pyarrow.types.is_string(array.type):
        _, offsets, text = array.buffers()
        ends = pyarrow.Array.from_buffers(pyarrow.int32(), len(array) + 1, [None, offsets])
        data = pyarrow.Array.from_buffers(pyarrow.uint8(), ends[-1].as_py(), [None, text])
        return [ends.to_numpy(), data.to_numpy()]
    if pyarrow.types.is_temporal(array.type):
        array = array.view(f"int{array.type.bit_width}")
    if pyarrow.types.is_decimal(array.type):
        words = array.fill_null(0).buffers()[1]
        return [numpy.frombuffer(words, "int64", 2 * len(array)).reshape(-1, 2)]
    zero = pyarrow.scalar(0).cast(array.type)
    return [(array.fill_null(zero) if array.null_count else array).to_numpy(zero_copy_only=False)]
