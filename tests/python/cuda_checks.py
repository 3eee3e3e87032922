"""The checks of device="cuda", which need a process of their own, NumPy and pyarrow.

test_cuda.py runs them against the mocks. For a real GPU, with PyTorch and CuPy where installed:

    make python && python3 tests/python/run.py tests/python/cuda_checks.py

CSVJET_LARGE=yes adds a column of over 2 GiB, and more queries and dtypes, each of which costs a build.
A real GPU always gets those.
"""

import ctypes
import gc
import os
import random
from datetime import date, datetime, time, timezone
from decimal import Decimal

import cuda_rig as rig
import numpy
import pyarrow
import pytest
from common import numbers, typed_sample
from cuda_rig import fetch, fetch_table

import csvjet

on_mocks = pytest.mark.only_if(rig.MOCK)
on_a_gpu = pytest.mark.only_if(not rig.MOCK)


def load(source, **options):
    return csvjet.read_csv(source, device="cuda", **options)


def assert_same_as_on_the_host(source, **options):
    table = load(source, **options)
    assert fetch_table(table).equals(csvjet.read_csv(source, **options).to_arrow())
    return table


@pytest.fixture(autouse=True)
def nothing_is_left_behind():
    yield
    gc.collect()
    if rig.MOCK:
        cuda, opencl = rig.mock_cuda, rig.mock_opencl
        assert cuda.handles == cuda.reservations == cuda.mappings <= 1  # the device's anchor
        assert (cuda.pushes, cuda.misuses, opencl.acquired) == (0, 0, 0)


def random_rows(count, seed=1):
    """Values of every width, whose nulls and lengths fall anywhere in a word."""
    pick = random.Random(seed)
    makers = [
        lambda: pick.choice(["true", "false"]),
        lambda: str(pick.randrange(-128, 128)),
        lambda: str(pick.randrange(-9999, 9999)),
        lambda: repr(pick.random()),
        lambda: "é" * pick.choice([0, 0, 1, 2, 9, 40]) + "x" * pick.randrange(3),
        lambda: "abc"[: pick.randint(1, 3)],
        lambda: f"{pick.randrange(10**9)}.25",
    ]
    lines = ["flag,tiny,short,real,text,code,money,row"]
    for row in range(count):
        lines.append(",".join([*(make() * (pick.random() > 0.2) for make in makers), str(row)]))
    types = {"tiny": "int8", "short": "int16", "code": "fixed(3)", "money": "decimal(12,2)"}
    return "\n".join(lines).encode(), types


def test_every_type_is_the_same_as_on_the_host():
    text, types, _ = typed_sample(without=["string_view"])
    table = assert_same_as_on_the_host(text, types=types)
    assert (table.types, list(table), table.num_rows) == (types, list(types), 3)
    assert table.report.bytes_on_opencl > 0
    assert repr(table).startswith("csvjet.CudaTable: 3 rows, 18 columns, on cuda:0\n")


@pytest.mark.parametrize(
    ("rows", "chunk_size"), [(70, 1), (300, 700), (2000, 9000), (40_000, None)]
)
def test_batches_join_at_any_row(rows, chunk_size):
    text, types = random_rows(rows)
    assert_same_as_on_the_host(text, types=types, chunk_size=chunk_size)


@pytest.mark.filterwarnings("ignore::csvjet.Notice")
@pytest.mark.parametrize(
    "options",
    [
        {"limit": 333},
        {"limit": 0},
        {"backend": "cpu"},
        {"defaults": {"tiny": 5}, "filename_column": "file"},
        {"on_error": "skip", "types": {"short": "int8"}},
        {"on_error": "null", "types": {"short": "int8"}},
        {"select": "text, row, tiny", "where": "tiny > 0"},
        {"select": "flag, count(*) as n", "group_by": "flag"},
        {"sort_by": "real desc"},
    ],
    ids=str,
)
def test_options_give_what_they_give_on_the_host(options):
    text, types = random_rows(600)
    assert_same_as_on_the_host(text, **{"types": types, "chunk_size": 9000, **options})


@pytest.mark.filterwarnings("ignore::csvjet.Notice")
def test_a_late_value_retypes_the_batches_on_the_device():
    table = assert_same_as_on_the_host(numbers(3000) + b"late,x\n", chunk_size=9000)
    assert table.types["n"] == "string"


def test_tables_with_no_rows_or_columns():
    assert_same_as_on_the_host(b"")
    table = assert_same_as_on_the_host(b"a,b\n", types={"a": bool})
    assert (fetch(table["a"]).shape, fetch(table["b"].offsets).tolist()) == ((0,), [0])


@pytest.mark.parametrize(
    ("type_name", "fill", "dtype", "expected"),
    [
        ("bool", True, "bool", [True, False, True]),
        ("bool", False, "bool", [True, False, False]),
        ("int8", -1, "int8", [-128, 7, -1]),
        ("uint16", 9.0, "uint16", [65535, 7, 9]),
        ("int64", 2**53 + 3, "int64", [2**53 + 1, -7, 2**53 + 3]),
        ("float32", 2, "float32", [0.5, float("-inf"), 2]),
        ("float64", float("inf"), "float64", [0.1, 1e300, float("inf")]),
        ("date", date(1970, 1, 3), "int32", [-1, 20514, 2]),
        ("time", time(0, 0, 1), "int64", [0, 86_399_250_000, 10**6]),
        ("timestamp", -1, "int64", [-500_000, 1_772_439_240 * 10**6, -1]),
        (
            "timestamp_tz",
            datetime(1970, 1, 1, 0, 1, tzinfo=timezone.utc),
            "int64",
            [1_772_435_640 * 10**6, 1_772_439_240 * 10**6, 60 * 10**6],
        ),
    ],
)
def test_nulls_become_numbers_only_on_request(type_name, fill, dtype, expected):
    text, types, _ = typed_sample(without=["string_view"])
    column = load(text, types=types)[type_name]
    for export in (column.__dlpack__, lambda: column.__cuda_array_interface__):
        with pytest.raises(csvjet.DataError, match="fill_null"):
            export()
    filled = column.fill_null(fill)
    assert filled.dtype == fetch(filled).dtype == dtype
    assert fetch(filled).tolist() == expected
    assert (column.null_count, fetch(column.validity).tolist()) == (1, [True, True, False])


def test_the_forms_of_text_and_decimals():
    types = {"code": "fixed(3)", "money": "decimal(9,2)"}
    table = load(b"code,money,text\nab,-0.01,one\n,NA,\nxyz,2,three\n", types=types)
    assert fetch(table["code"].fill_null("?")).tolist() == [
        [97, 98, 0],
        [63, 0, 0],
        [120, 121, 122],
    ]
    assert fetch(table["money"].fill_null(Decimal("1.5"))).tolist() == [
        [-1, -1],
        [150, 0],
        [200, 0],
    ]
    assert fetch(table["text"].offsets).tolist() == [0, 3, 3, 8]
    assert fetch(table["text"].text).tobytes() == b"onethree"
    with pytest.raises(csvjet.UsageError, match="fixed"):
        table["text"].__dlpack__()


def test_a_fill_must_fit_exactly():
    text, types, _ = typed_sample(without=["string_view"])
    table = load(text, types=types)
    misfits = {
        "int8": [128, 0.5, float("nan"), "1", None],
        "uint8": [-1],
        "bool": [2],
        "float32": [1e300],
        "decimal(38,2)": [0.001],
        "date": [datetime(2026, 3, 2, 8)],
        "timestamp_tz": [datetime(2026, 3, 2, 8)],
    }
    for name, values in misfits.items():
        for value in values:
            with pytest.raises(csvjet.UsageError, match="does not fit"):
                table[name].fill_null(value)


def test_masks_and_fills_of_many_rows():
    text, types = random_rows(40_000)
    table, host = load(text, types=types), csvjet.read_csv(text, types=types).to_arrow()
    for name, fill in {"flag": True, "short": -1, "real": -1.0, "row": 0}.items():
        assert numpy.array_equal(fetch(table[name].fill_null(fill)), host[name].fill_null(fill))
        assert numpy.array_equal(fetch(table[name].validity), host[name].is_valid())


def test_a_column_with_no_nulls_is_not_copied_and_outlives_its_table():
    table = load(numbers(1000))
    column, filled = table["n"], table["n"].fill_null(0)
    assert column.__cuda_array_interface__ == filled.__cuda_array_interface__
    assert column.__cuda_array_interface__["data"][0] % 256 == 0
    assert column.__dlpack_device__() == (2, 0)
    del table, column
    csvjet.release_memory()
    gc.collect()
    assert fetch(filled).tolist() == list(range(1000))


def test_a_column_is_made_once_and_stats_end_with_the_whole_call():
    table = load("é,b,c\n1,2,3\n".encode(), stats=True)
    assert table["b"] is table["b"] is table.columns["b"]
    assert table.column_names == list(table.columns) == ["é", "b", "c"]
    with pytest.raises(KeyError):
        table["d"]
    assert table.report.stats.splitlines()[-1].startswith("read_csv: ")
    assert load(numbers(1)).report.stats is None


def test_what_is_refused():
    with pytest.raises(csvjet.UsageError, match='column "a": string_view'):
        load(b"a,b\nx,y\n", types={"a": "string_view"})
    with pytest.raises(csvjet.DataError) as caught:
        load(numbers(10) + b"1\n")
    assert caught.value.line == 12
    with pytest.raises(csvjet.DeviceError, match="cuda:63"):
        csvjet.read_csv(numbers(1), device="cuda:63")
    with pytest.raises(csvjet.UsageError, match="left out"):
        load(numbers(1), devices=[63])
    with pytest.raises(BufferError):
        load(numbers(1))["n"].__dlpack__(dl_device=(1, 0))


@pytest.mark.filterwarnings("ignore:.*fork")
def test_a_forked_child_gets_errors_and_the_cpu():
    column = load(numbers(10))["n"]
    if not os.fork():
        refusals = 0
        for use in (lambda: load(numbers(1)), lambda: column.validity):
            try:
                use()
            except csvjet.DeviceError:
                refusals += 1
        os._exit(refusals != 2 or len(csvjet.read_csv(numbers(3))) != 3)
    assert os.wait()[1] == 0


@pytest.mark.only_if(rig.IS_THOROUGH)
def test_text_past_2_gib_gets_large_offsets():
    piece = b"n,text\n" + b"".join(b"%d,%s\n" % (n, b"%07d" % n * 143) for n in range(1, 65_536))
    table = load([piece] * 33, types={"n": "int32", "text": str})
    assert pyarrow.schema(table).types == [pyarrow.int32(), pyarrow.large_string()]
    assert numpy.array_equal(fetch(table["text"].offsets), numpy.arange(33 * 65_535 + 1) * 1001)
    text = fetch(table["text"].text).reshape(33, -1)
    expected = numpy.frombuffer(b"".join(b"%07d" % n * 143 for n in range(1, 65_536)), "uint8")
    assert all(numpy.array_equal(copy, expected) for copy in text)


class AsIfOnTheHost:
    """The mock's memory is the host's, so with its device changed NumPy can take a capsule."""

    def __init__(self, tensor, is_versioned):
        self.capsule = tensor.__dlpack__(max_version=(1, 0) if is_versioned else None, stream=1)
        name, offset = (b"dltensor_versioned", 40) if is_versioned else (b"dltensor", 8)
        device = ctypes.c_int32.from_address(rig.capsule_content(self.capsule, name) + offset)
        assert device.value == 2
        device.value = 1

    def __dlpack__(self, **_):
        return self.capsule


@on_mocks
@pytest.mark.parametrize("is_versioned", [False, True])
def test_dlpack_is_understood_and_holds_the_memory(is_versioned):
    if is_versioned and numpy.lib.NumpyVersion(numpy.__version__) < "2.1.0":
        pytest.skip("NumPy takes versioned tensors from 2.1")
    table = load(b"a,b,c,d\n1,true,xy,0.5\n2,false,z,1.5\n", types={"a": "uint16", "c": "fixed(2)"})
    table["a"].__dlpack__()  # never taken
    arrays = [numpy.from_dlpack(AsIfOnTheHost(table[name], is_versioned)) for name in table]
    del table
    gc.collect()
    assert [array.dtype for array in arrays] == ["uint16", "bool", "uint8", "float64"]
    expected = [[1, 2], [True, False], [[120, 121], [122, 0]], [0.5, 1.5]]
    assert [array.tolist() for array in arrays] == expected
    waits = rig.mock_cuda.waits
    del arrays
    assert rig.mock_cuda.waits == waits + 2  # for the table's memory, and the bools'


def data_and_flags(tensor, **options):
    capsule = tensor.__dlpack__(max_version=(1, 0), **options)
    start = rig.capsule_content(capsule, b"dltensor_versioned")
    flags, data = (ctypes.c_uint64.from_address(start + offset).value for offset in (24, 32))
    return capsule, data, flags


def test_dlpack_copies_on_request():
    table = load(b"a,b,c,d\n1,true,xy,one\n2,false,z,\n", types={"c": "fixed(3)"})
    text = table["d"]
    for tensor in (table["a"], table["b"], table["c"], text.offsets, text.text, text.validity):
        _, shared, flags = data_and_flags(tensor)
        assert flags == 0
        _holder, copied, flags = data_and_flags(tensor, copy=True)
        assert copied != shared and flags == 2
        expected = fetch(tensor).tobytes()
        assert rig.fetch_bytes(copied, len(expected)).tobytes() == expected


def test_dlpack_of_no_elements_points_nowhere():
    table = load(b"a,b\n", types={"a": "int32", "b": "string"})
    for tensor in (table["a"], table["b"].text):
        assert [data_and_flags(tensor, copy=copy)[1] for copy in (None, True)] == [0, 0]


@on_mocks
def test_only_counts_come_to_the_host():
    text, types = random_rows(2000)
    counts = []
    for device in ("cpu", "cuda"):
        rig.mock_opencl.read_bytes = 0
        csvjet.read_csv(text, types=types, backend="opencl", device=device)
        counts.append(rig.mock_opencl.read_bytes)
    assert counts[0] > len(text) // 2 and counts[1] < 2000


@on_mocks
def test_a_device_that_opencl_lacks():
    with pytest.raises(csvjet.DeviceError, match="cuda:1 is not among.*libnvidia-opencl"):
        csvjet.read_csv(numbers(1), device="cuda:1")


@on_mocks
@pytest.mark.parametrize("function", [None, b"CreateBufferWithProperties"])
def test_each_failing_call_is_an_error_and_leaks_nothing(function):
    """Fails CUDA's calls, or the one of OpenCL's that takes a descriptor."""
    mock = rig.mock_opencl if function else rig.mock_cuda
    rig.mock_opencl.function = function

    def attempt(number):
        mock.calls, mock.failing = 0, number
        try:
            return fetch(load(b"a,b\n1,x\n,y\n")["a"].fill_null(7)).tolist()
        except csvjet.DeviceError:
            return None

    attempt(0)
    descriptors = len(os.listdir("/dev/fd"))
    results = [attempt(number) for number in range(1, 40)]
    assert attempt(0) == results[-1] == [1, 7]
    assert None in results and all(result in (None, [1, 7]) for result in results)
    assert len(os.listdir("/dev/fd")) == descriptors


@on_a_gpu
@pytest.mark.parametrize("library", ["torch", "cupy"])
def test_tensor_libraries_share_the_columns(library):
    module = pytest.importorskip(library)
    text, types = random_rows(40_000)
    table = load(text, types=types)
    tensors = [table["row"], table["flag"].fill_null(False), table["code"].fill_null("")]
    for tensor in tensors:
        for taken in (module.from_dlpack(tensor), module.asarray(tensor)):
            address = taken.__cuda_array_interface__["data"][0]
            assert address == tensor.__cuda_array_interface__["data"][0]
            assert taken.tolist() == fetch(tensor).tolist()
    rows = module.from_dlpack(load(text, types=types)["row"])
    gc.collect()
    assert int(rows.sum()) == sum(range(40_000))


@on_a_gpu
def test_loads_give_back_their_memory_and_descriptors():
    def held():
        free, total = ctypes.c_size_t(), ctypes.c_size_t()
        rig.call("cuMemGetInfo_v2", ctypes.byref(free), ctypes.byref(total))
        return total.value - free.value, len(os.listdir("/dev/fd"))

    text = numbers(2_000_000)
    for _ in range(5):
        load(text)
    memory, descriptors = held()
    for _ in range(50):
        load(text)
    assert held()[0] < memory + 5 * len(text)
    assert held()[1] <= descriptors
