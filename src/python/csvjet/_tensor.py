"""Contiguous arrays on the host or in CUDA's memory, as NumPy, PyTorch, CuPy and their like take them."""

from __future__ import annotations

import ctypes
import math
import string
import struct
from abc import ABC, abstractmethod
from ctypes import c_int, c_int32, c_int64, c_size_t, c_uint64, c_void_p
from typing import Any

from . import _native
from ._batches import Batches
from ._errors import UsageError
from ._native import ArrowArray, ArrowSchema
from ._peers import peer

ON_HOST, ON_CUDA = 1, 2  # in Arrow and in DLPack
_DLPACK_CODES = {"int": 0, "uint": 1, "float": 2, "bfloat": 4, "bool": 6}


class DeviceArray(ctypes.Structure):
    _fields_ = (
        ("array", ArrowArray),
        ("device_id", c_int64),
        ("device_type", c_int32),
        ("sync_event", c_void_p),
        ("reserved", c_int64 * 3),
    )


class HostMemory(ctypes.Structure):
    """A struct host_tensor."""

    _fields_ = (("owner", c_void_p), ("data", c_void_p), ("text_size", c_uint64))


class _Description(ctypes.Structure):
    _fields_ = (
        ("data", c_void_p),
        ("rows", c_int64),
        ("columns", c_int64),
        ("device_type", c_int32),
        ("device", c_int32),
        ("code", c_int32),
        ("bits", c_int32),
        ("is_copy", c_int32),
    )


_dlpack_capsule = _native.declare_with_gil(
    "python_dlpack_capsule", ctypes.py_object, c_void_p, ctypes.POINTER(_Description), c_int
)
_copy = _native.declare_checked("cuda_copy", _native.ArrayPointer, ctypes.POINTER(DeviceArray))
_copy_on_host = _native.declare_checked(
    "python_copy", c_void_p, c_void_p, c_size_t, ctypes.POINTER(HostMemory)
)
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


def dtype_bytes(name: str) -> bytes:
    """For the library, which refuses a name that it does not know."""
    return name.encode(errors="replace").replace(b"\0", b"?")


def owner_of(made: DeviceArray) -> Batches:
    """Takes over an array that needs no schema."""
    return _NO_COLUMNS.with_only(made.array)


class TensorBase(ABC):
    """It is complete when it is made, so a consumer's stream has nothing to wait for."""

    def __init__(self, owner: Batches, address: int, dtype: str, shape: tuple[int, ...]) -> None:
        self.shape = shape
        self.dtype = dtype  # as NumPy names it; or bfloat16
        self._owner = owner
        self._address = address
        self._kind = dtype.rstrip(string.digits)
        self._bytes = int(dtype[len(self._kind) :] or 8) // 8

    @abstractmethod
    def __dlpack_device__(self) -> tuple[int, int]: ...

    @abstractmethod
    def _copied(self) -> tuple[Batches, int]:
        """The owner and the address of a copy on the same device."""

    @property
    def device(self) -> str:
        kind, number = self.__dlpack_device__()
        return "cpu" if kind == ON_HOST else f"cuda:{number}"

    def __dlpack__(
        self,
        *,
        stream: object = None,
        max_version: tuple[int, int] | None = None,
        dl_device: tuple[int, int] | None = None,
        copy: bool | None = None,
    ) -> object:
        if dl_device and tuple(dl_device) != self.__dlpack_device__():
            raise BufferError(f"csvjet gives this only on {self.device}; move the result")
        owner, address = self._copied() if copy else (self._owner, self._address)
        rows, columns = (*self.shape, 0)[:2]
        description = _Description(
            address,
            rows,
            columns,
            *self.__dlpack_device__(),
            _DLPACK_CODES[self._kind],
            8 * self._bytes,
            bool(copy),
        )
        is_versioned = max_version is not None and max_version[0] >= 1
        return _dlpack_capsule(owner.handle, description, is_versioned)

    def _interface(self, address: int) -> dict[str, Any]:
        """What NumPy's array interface and CUDA's have in common."""
        return {
            "version": 3,
            "shape": self.shape,
            "typestr": f"{'<' if self._bytes > 1 else '|'}{self._kind[0]}{self._bytes}",
            "data": (address, False),
            "strides": None,
        }

    def __repr__(self) -> str:
        return f"csvjet.{type(self).__name__}: {self.dtype}{list(self.shape)} on {self.device}"


class Tensor(TensorBase):
    """An array on the host. Its exports share its memory, which is no part of any table."""

    def __init__(self, memory: HostMemory, dtype: str, shape: tuple[int, ...]) -> None:
        super().__init__(Batches(memory.owner), memory.data, dtype, shape)

    def __dlpack_device__(self) -> tuple[int, int]:
        return ON_HOST, 0

    def _copied(self) -> tuple[Batches, int]:
        memory, context = HostMemory(), _native.context()
        _copy_on_host(context.handle, self._address, math.prod(self.shape) * self._bytes, memory)
        return Batches(memory.owner), memory.data

    @property
    def __array_interface__(self) -> dict[str, Any]:
        if self._kind == "bfloat":
            raise AttributeError("__array_interface__ has no bfloat16; use DLPack")
        return self._interface(self._address)

    def __array__(self, dtype: object = None, copy: bool | None = None) -> Any:
        """NumPy comes here only for bfloat16, which it would otherwise wrap as one object."""
        array = self.to_numpy()
        return array.astype(dtype or array.dtype, copy=bool(copy))

    def to_numpy(self) -> Any:
        """A NumPy array of the same memory."""
        if self._kind == "bfloat":
            raise UsageError("NumPy has no bfloat16; use float32, or torch.from_dlpack")
        return peer("numpy", "to_numpy").asarray(self)


class CudaTensor(TensorBase):
    """An array on a GPU."""

    def __init__(
        self, owner: Batches, array: ArrowArray, device: int, dtype: str, shape: tuple[int, ...]
    ) -> None:
        """The elements are in buffer 1 of `array`, which `owner` holds."""
        super().__init__(owner, array.buffers[1], dtype, shape)
        self._device = device
        self._array = array

    def __dlpack_device__(self) -> tuple[int, int]:
        return ON_CUDA, self._device

    def _copied(self) -> tuple[Batches, int]:
        made = DeviceArray()
        _copy(self._array, made)
        address = made.array.buffers[1]
        return owner_of(made), address

    @property
    def __cuda_array_interface__(self) -> dict[str, Any]:
        if self._kind == "bfloat":
            raise AttributeError("__cuda_array_interface__ has no bfloat16; use DLPack")
        return {**self._interface(self._address if self.shape[0] else 0), "stream": None}
