"""Contiguous arrays in CUDA's memory, as PyTorch, CuPy and their like take them."""

from __future__ import annotations

import ctypes
import string
import struct
from ctypes import c_int, c_int32, c_int64, c_void_p
from typing import Any

from . import _native
from ._native import ArrowArray, ArrowSchema
from ._table import Batches

ON_CUDA = 2  # in Arrow and in DLPack
_DLPACK_CODES = {"int": 0, "uint": 1, "float": 2, "bfloat": 4, "bool": 6}


class DeviceArray(ctypes.Structure):
    _fields_ = (
        ("array", ArrowArray),
        ("device_id", c_int64),
        ("device_type", c_int32),
        ("sync_event", c_void_p),
        ("reserved", c_int64 * 3),
    )


class _Description(ctypes.Structure):
    _fields_ = (
        ("data", c_void_p),
        ("rows", c_int64),
        ("columns", c_int64),
        ("device", c_int32),
        ("code", c_int32),
        ("bits", c_int32),
        ("is_copy", c_int32),
    )


_dlpack_capsule = _native.declare_with_gil(
    "python_dlpack_capsule", ctypes.py_object, c_void_p, ctypes.POINTER(_Description), c_int
)
_copy = _native.declare_checked("cuda_copy", _native.ArrayPointer, ctypes.POINTER(DeviceArray))
_NO_COLUMNS = Batches(ArrowSchema())


def dtype_of_code(code: str) -> str:
    """NumPy's name for one of the struct module's numbers."""
    kind = "float" if code in "fd" else "uint" if code.isupper() else "int"
    return f"{kind}{8 * struct.calcsize(code)}"


def dtype_name(dtype: object) -> str:
    """Of a name, of Python's float or int, or of a dtype of PyTorch, NumPy or CuPy."""
    if isinstance(dtype, type):
        return f"{dtype.__name__}64" if dtype in (float, int) else dtype.__name__
    return str(dtype).removeprefix("torch.")


def owner_of(made: DeviceArray) -> Batches:
    """Takes over an array that needs no schema."""
    return _NO_COLUMNS.with_only(made.array)


class CudaTensor:
    """It is complete when it is made, so a consumer's stream has nothing to wait for."""

    def __init__(
        self, owner: Batches, array: ArrowArray, device: int, dtype: str, shape: tuple[int, ...]
    ) -> None:
        """The elements are in buffer 1 of `array`, which `owner` holds."""
        self.shape = shape
        self.dtype = dtype  # as NumPy names it; or bfloat16
        self._owner = owner
        self._device = device
        self._array = array
        self._address: int = array.buffers[1]
        self._kind = dtype.rstrip(string.digits)
        self._bytes = int(dtype[len(self._kind) :] or 8) // 8

    def __dlpack_device__(self) -> tuple[int, int]:
        return ON_CUDA, self._device

    def __dlpack__(
        self,
        *,
        stream: object = None,
        max_version: tuple[int, int] | None = None,
        dl_device: tuple[int, int] | None = None,
        copy: bool | None = None,
    ) -> object:
        if dl_device and tuple(dl_device) != self.__dlpack_device__():
            raise BufferError(f"csvjet gives this only on cuda:{self._device}; move the result")
        owner, address = self._owner, self._address
        if copy:
            made = DeviceArray()
            _copy(self._array, made)
            address, owner = made.array.buffers[1], owner_of(made)
        rows, columns = (*self.shape, 0)[:2]
        description = _Description(
            address,
            rows,
            columns,
            self._device,
            _DLPACK_CODES[self._kind],
            8 * self._bytes,
            bool(copy),
        )
        is_versioned = max_version is not None and max_version[0] >= 1
        return _dlpack_capsule(owner.handle, description, is_versioned)

    @property
    def __cuda_array_interface__(self) -> dict[str, Any]:
        if self._kind == "bfloat":
            raise AttributeError("__cuda_array_interface__ has no bfloat16; use DLPack")
        return {
            "version": 3,
            "shape": self.shape,
            "typestr": f"{'<' if self._bytes > 1 else '|'}{self._kind[0]}{self._bytes}",
            "data": (self._address if self.shape[0] else 0, False),
            "strides": None,
            "stream": None,
        }

    def __repr__(self) -> str:
        return f"csvjet.CudaTensor: {self.dtype}{list(self.shape)} on cuda:{self._device}"
