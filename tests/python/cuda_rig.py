"""Reads CUDA's memory for the checks, from a GPU or, with CSVJET_MOCK_CUDA set, from the mocks."""

import ctypes
import os
import subprocess
import sys
from ctypes import byref, c_bool, c_char_p, c_int, c_size_t, c_uint, c_uint64, c_void_p

import numpy

MOCK = os.environ.get("CSVJET_MOCK_CUDA")
IS_THOROUGH = not MOCK or bool(os.environ.get("CSVJET_LARGE"))


class MockOpenCL(ctypes.Structure):
    """As in tests/mock/mock.h, and so is MockCuda."""

    _fields_ = (
        ("real_loader", c_void_p),
        ("function", c_char_p),
        ("calls", c_uint),
        ("failures", c_uint),
        ("failing", c_uint),
        ("keeps_failing", c_bool),
        ("read_bytes", c_size_t),
        ("written_bytes", c_size_t),
        ("references", c_int),
        ("acquired", c_int),
    )


class MockCuda(ctypes.Structure):
    _fields_ = tuple(
        (name, c_int)
        for name in [
            "calls",
            "failing",
            "handles",
            "reservations",
            "mappings",
            "pushes",
            "misuses",
            "waits",
        ]
    )


def real_loader_path():
    """From another process: of two libraries with one soname, the first to be loaded wins."""
    code = "import ctypes; ctypes.CDLL('libOpenCL.so.1'); print(open('/proc/self/maps').read())"
    words = subprocess.check_output([sys.executable, "-S", "-c", code], text=True).split()
    return next(word for word in words if "/libOpenCL.so" in word)


if MOCK:
    mock_opencl = MockOpenCL.in_dll(ctypes.CDLL(os.environ["CSVJET_MOCK_OPENCL"]), "mock_opencl")
    mock_opencl.real_loader = ctypes.CDLL(real_loader_path())._handle
    mock_cuda = MockCuda.in_dll(ctypes.CDLL(MOCK), "mock_cuda")

driver = ctypes.CDLL("libcuda.so.1")
context = c_void_p()
assert driver.cuInit(0) == 0 and driver.cuDevicePrimaryCtxRetain(byref(context), 0) == 0


def call(name, *arguments):
    assert driver.cuCtxPushCurrent_v2(context) == 0
    assert getattr(driver, name)(*arguments) == 0
    assert driver.cuCtxPopCurrent_v2(byref(c_void_p())) == 0


def fetch_bytes(address, size):
    array = numpy.empty(size, "uint8")
    if size:
        call("cuMemcpyDtoH_v2", c_void_p(array.ctypes.data), c_uint64(address), c_size_t(size))
    return array


def fetch(tensor):
    """A copy on the host, by way of __cuda_array_interface__."""
    interface = tensor.__cuda_array_interface__
    dtype = numpy.dtype(interface["typestr"])
    size = dtype.itemsize * int(numpy.prod(interface["shape"]))
    return fetch_bytes(interface["data"][0], size).view(dtype).reshape(interface["shape"])


def capsule_content(capsule, name):
    get = ctypes.PYFUNCTYPE(c_void_p, ctypes.py_object, ctypes.c_char_p)
    return get(("PyCapsule_GetPointer", ctypes.pythonapi))(capsule, name)


def fetch_column(array, arrow_type):
    import pyarrow

    rows = array.length
    assert bool(array.buffers[0]) == (array.null_count > 0)
    buffers = [fetch_bytes(array.buffers[0], (rows + 7) // 8) if array.buffers[0] else None]
    if array.n_buffers == 3:
        width = 8 if str(arrow_type).startswith("large") else 4
        buffers.append(fetch_bytes(array.buffers[1], (rows + 1) * width))
        buffers.append(fetch_bytes(array.buffers[2], int(buffers[1].view(f"i{width}")[-1])))
    else:
        buffers.append(fetch_bytes(array.buffers[1], (rows * arrow_type.bit_width + 7) // 8))
    buffers = [None if buffer is None else pyarrow.py_buffer(buffer) for buffer in buffers]
    if not array.dictionary:
        return pyarrow.Array.from_buffers(arrow_type, rows, buffers, array.null_count)
    texts = fetch_column(type(array).from_address(array.dictionary), arrow_type.value_type)
    return pyarrow.DictionaryArray.from_buffers(arrow_type, rows, buffers, texts, array.null_count)


def fetch_table(table):
    """A pyarrow.Table of copies of the buffers that __arrow_c_device_array__ points at."""
    import pyarrow

    from csvjet._tensor import DeviceArray

    _, capsule = table.__arrow_c_device_array__()
    exported = DeviceArray.from_address(capsule_content(capsule, b"arrow_device_array"))
    assert (exported.device_type, exported.device_id, exported.sync_event) == (2, 0, None)
    schema, columns = pyarrow.schema(table), []
    for index, field in enumerate(schema):
        columns.append(fetch_column(exported.array.children[index].contents, field.type))
    fetched = pyarrow.Table.from_arrays(columns, schema=schema)
    fetched.validate(full=True)
    return fetched
