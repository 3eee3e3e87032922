"""Categories on a GPU. These run as cuda_checks.py does."""

import gc

import cuda_rig as rig
import numpy
import pyarrow
import pytest
from category_samples import NAMES, assert_coded, sample, typed_as
from cuda_checks import load, nothing_is_left_behind  # noqa: F401 (a fixture)
from cuda_rig import fetch, fetch_table

import csvjet

pytestmark = pytest.mark.filterwarnings("ignore::csvjet.Notice")
ROWS = 1500 if rig.MOCK else 300_000
TEXT, CHUNK = sample(ROWS), ROWS * 12


def check(source, names=NAMES, coded=None, **options):
    plain = csvjet.read_csv(source, types=typed_as("string", names), **options).to_arrow()
    types, coded = typed_as("category", names), coded or names
    assert_coded(fetch_table(load(source, types=types, **options)), plain, coded)
    # Batches are read only at the end, when their dictionaries have long been outgrown.
    batches = list(csvjet.open_csv(source, device="cuda", types=types, **options))
    gc.collect()
    assert bool(batches) == bool(plain.num_rows)
    if batches:
        assert_coded(pyarrow.concat_tables(map(fetch_table, batches)), plain, coded)


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"chunk_size": CHUNK, "threads": 1},
        {"chunk_size": CHUNK // 3, "threads": 6},
        {"chunk_size": CHUNK, "limit": ROWS // 2 + 1},
        {"limit": 0},
        {"chunk_size": CHUNK, "backend": "cpu"},
        {"chunk_size": CHUNK, "defaults": {"runs": "none"}},
        {"chunk_size": CHUNK, "where": "n % 3 = 1 and few <> 'red'", "limit": ROWS // 10},
        {"chunk_size": CHUNK, "sort_by": "many desc, n"},
    ],
    ids=lambda options: ",".join(options),
)
def test_codes_are_those_of_the_host(options):
    check(TEXT, **options)


def test_columns_that_share_their_buffers():
    inputs = [b"n,a,b,c,d\n1,x,y,,z\n", b"n\n2\n3\n", b"n,b\n4,same\n"]
    for backend in ("opencl", "cpu"):
        check(inputs, ["a", "b", "c", "d"], defaults={"a": "same", "b": "same"}, backend=backend)
    check(TEXT, ["few"], ["a", "b"], select="few as a, few as b, cast(few as varchar) as c")


def test_batches_of_one_size():
    stream = csvjet.open_csv(
        TEXT, device="cuda", types=typed_as("category"), chunk_size=CHUNK, batch_rows=ROWS // 4 + 1
    )
    plain = csvjet.read_csv(TEXT, types=typed_as("string")).to_arrow()
    assert_coded(pyarrow.concat_tables(map(fetch_table, stream)), plain)


def test_a_column_is_its_codes():
    table = load(b"a,b\nx,p\ny,\nx,q\n", types=typed_as("category", "ab"))
    assert table.types == {"a": "category", "b": "category"}
    assert fetch(table["a"]).tolist() == [0, 1, 0] and fetch(table["a"]).dtype == "int32"
    assert fetch(table["b"].codes).tolist() == [0, -1, 1]
    numpy.testing.assert_equal(fetch(table.to_tensor()), [[0, 0], [1, numpy.nan], [0, 1]])
    column = table["b"]
    del table
    gc.collect()
    assert column.categories == ["p", "q"]
    with pytest.raises(csvjet.UsageError, match="declare it as a category"):
        _ = load(b"a,b\n1,2\n")["a"].categories


@pytest.mark.only_if(rig.MOCK)
def test_only_distinct_texts_leave_the_device():
    text = b"n,a\n" + b"1,the first of two texts\n2,the second of two texts\n" * 20_000
    rig.mock_opencl.read_bytes = 0
    table = load(text, types={"n": "int8", "a": "category"})
    assert rig.mock_opencl.read_bytes < 4096
    assert fetch(table["a"]).tolist() == [0, 1] * 20_000


@pytest.mark.only_if(rig.MOCK)
@pytest.mark.parametrize(
    "function", [None, b"clEnqueueReadBuffer", b"clEnqueueWriteBuffer", b"clFinish"]
)
def test_each_failing_call_is_an_error_and_leaks_nothing(function):
    mock = rig.mock_opencl if function else rig.mock_cuda
    rig.mock_opencl.function = function

    def attempt(number):
        mock.calls, mock.failing = 0, number
        try:
            table = load(b"a,b\nx,y\nz,y\n", types=typed_as("category", "ab"))
        except csvjet.DeviceError:
            return None
        finally:
            mock.failing = 0
        return table

    attempt(0)
    for number in range(1, mock.calls + 1):
        table = attempt(number)
        assert table is None or fetch_table(table).to_pydict() == {"a": ["x", "z"], "b": ["y", "y"]}
    rig.mock_opencl.function = None
