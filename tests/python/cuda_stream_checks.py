"""open_csv on a GPU, and the options whose results must stay there. These run as cuda_checks.py
does."""

import gc
import io

import cuda_rig as rig
import numpy
import pyarrow
import pytest
from common import numbers, typed_sample
from cuda_checks import load, nothing_is_left_behind, random_rows  # noqa: F401 (a fixture)
from cuda_rig import fetch, fetch_table

import csvjet

pytestmark = pytest.mark.filterwarnings("ignore::csvjet.Notice")


def stream_of(source, **options):
    return csvjet.open_csv(source, device="cuda", **options)


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"chunk_size": 3000},
        {"chunk_size": 3000, "threads": 6, "limit": 777},
        {"chunk_size": 3000, "where": "tiny > 0", "select": "text, row, tiny"},
        {"chunk_size": 3000, "backend": "cpu", "defaults": {"text": "none"}},
        {"sort_by": "real desc"},
    ],
    ids=str,
)
def test_a_stream_gives_the_rows_in_order_and_batches_outlive_it(options):
    text, types = random_rows(1500)
    with stream_of(text, types=types, **options) as stream:
        batches = list(stream)
    expected = csvjet.read_csv(text, types=types, **options)
    assert stream.types == expected.types
    assert stream.report.rows_kept == expected.report.rows_kept
    del stream
    csvjet.release_memory()
    gc.collect()
    assert pyarrow.concat_tables(map(fetch_table, batches)).equals(expected.to_arrow())
    assert (len(batches) > 3) == ("chunk_size" in options)
    rows = numpy.concatenate([fetch(batch.to_tensor(["row"])) for batch in batches])
    assert rows[:, 0].tolist() == expected.to_pydict()["row"]


@pytest.mark.parametrize(
    ("rows", "options"),
    [
        (37, {}),
        (101, {"chunk_size": 3000, "limit": 777}),
        (64, {"chunk_size": 3000, "where": "tiny > 0", "defaults": {"text": "none"}}),
        (333, {"sort_by": "real desc"}),
        (900, {"chunk_size": 300}),
    ],
    ids=str,
)
def test_batches_of_one_size(rows, options):
    text, types = random_rows(1000)
    batches = list(stream_of(text, types=types, batch_rows=rows, **options))
    expected = csvjet.read_csv(text, types=types, **options)
    whole, rest = divmod(len(expected), rows)
    assert [batch.num_rows for batch in batches] == [rows] * whole + [rest] * bool(rest)
    assert pyarrow.concat_tables(map(fetch_table, batches)).equals(expected.to_arrow())


def test_batches_of_one_size_end_with_the_rows_before_an_error():
    options = {"types": {"n": int, "text": str}, "batch_rows": 4}
    batches = iter(stream_of(numbers(10) + b"x,y\n", **options))
    assert [fetch(next(batches)["n"])[-1] for _ in range(3)] == [3, 7, 9]
    with pytest.raises(csvjet.DataError):
        next(batches)
    next(iter(stream_of(numbers(10), **options)))  # and the rest of its chunk is freed


def test_small_inputs_are_joined_into_one_batch():
    (batch,) = stream_of([numbers(10)] * 5)
    assert fetch(batch["n"]).tolist() == list(range(10)) * 5
    assert repr(batch).startswith("csvjet.CudaBatch: 50 rows, 2 columns, on cuda:0")
    assert not list(stream_of(b"a,b\n"))


@pytest.mark.only_if(rig.IS_THOROUGH)
def test_a_batch_ends_before_its_text_needs_wider_offsets():
    sources = [b"n,text\n" + b"1,\n" * rows for rows in (2000, 20_500, 1)]
    stream = stream_of(sources, types={"n": int, "text": str}, defaults={"text": "x" * 100_000})
    ends = [
        (offsets.dtype, offsets[-1])
        for offsets in (fetch(batch["text"].offsets) for batch in stream)
    ]
    assert ends == [("int32", 200_000_000), ("int32", 2_050_000_000), ("int32", 100_000)]


def test_the_rows_before_an_error_come_first():
    pipe = io.BufferedReader(io.BytesIO(numbers(500) + b"x,y\n"))
    batches = iter(stream_of(pipe, types={"n": int, "text": str}))
    assert fetch(next(batches)["n"]).tolist() == list(range(500))
    for _ in range(2):
        with pytest.raises(csvjet.DataError) as caught:
            next(batches)
        assert caught.value.line == 502


def test_a_stream_is_refused_as_it_is_opened():
    with pytest.raises(csvjet.UsageError, match='column "a": string_view'):
        stream_of(b"a,b\nx,y\n", types={"a": "string_view"})
    with pytest.raises(csvjet.DeviceError, match="cuda:63"):
        csvjet.open_csv(numbers(1), device="cuda:63")


def test_a_forgotten_stream_lets_go_of_its_input():
    content = bytearray(numbers(5000))
    next(iter(stream_of(content, chunk_size=4000)))
    gc.collect()
    content.clear()  # which a stream that was still open would forbid
    assert not content


def test_a_stream_holds_only_the_batches_in_use():
    with stream_of(numbers(20_000), chunk_size=5000) as stream:
        for count, batch in enumerate(stream):
            assert batch.num_rows and (not rig.MOCK or rig.mock_cuda.handles == 2)
            if count == 8:
                break
    assert stream.report.bytes_read < len(numbers(20_000)) // 2


@pytest.mark.only_if(rig.MOCK)
def test_a_stream_that_has_lost_rows_does_not_go_on():
    batches = iter(stream_of(numbers(2000), chunk_size=5000))
    next(batches)
    rig.mock_cuda.calls, rig.mock_cuda.failing = 0, 3
    for _ in range(2):
        with pytest.raises(csvjet.DeviceError):
            next(batches)
    rig.mock_cuda.failing = 0


def assert_stays_on_the_device(source, **options):
    """The mocks count the bytes that cross, and the stats name the time that they take."""
    if rig.MOCK:
        rig.mock_opencl.read_bytes = 0
    table = load(source, stats=True, **options)
    assert "download" not in table.report.stats
    assert "limit" in options or "cpu (" not in table.report.stats  # a limit infers in a pass apart
    assert not rig.MOCK or rig.mock_opencl.read_bytes < table.report.bytes_read // 2
    assert fetch_table(table).equals(csvjet.read_csv(source, **options).to_arrow())
    return table


@pytest.fixture
def lake(tmp_path):
    """Files in key=value folders, of which one lacks most columns."""
    text, types = random_rows(1200)
    for folder, content in {
        "year=2025/kind=é": text,
        "year=2026/kind=__HIVE_DEFAULT_PARTITION__": numbers(900).replace(b"n,", b"row,", 1),
    }.items():
        (tmp_path / folder).mkdir(parents=True)
        (tmp_path / folder / "part.csv").write_bytes(content)
    return tmp_path, types


DEFAULTS = {"flag": True, "tiny": 5, "real": 0.5, "text": "nothing", "code": "z", "money": "-1.5"}
# Each different query takes the mocks' device seconds to build.
FILTERS = [{"select": "text, row, tiny", "where": "tiny > 0"}]
if rig.IS_THOROUGH:
    FILTERS += [
        {"where": "tiny > 0"},
        {"where": "tiny > 1000"},
        {"where": "year = 2026 or text = 'nothing'", "defaults": DEFAULTS},
        {"where": "tiny > 0", "limit": 100},
        {"select": "row * 2 as a, money * 2 as b, real + 1 as c, tiny < 3 as d, 'é' as e, code"},
    ]


@pytest.mark.parametrize(
    "options",
    [{}, {"defaults": DEFAULTS, "filename_column": "file"}, {"select": "row, flag"}, *FILTERS],
    ids=str,
)
@pytest.mark.parametrize("chunk_size", [None, 9000])
def test_constants_defaults_and_filters_stay_on_the_device(lake, options, chunk_size):
    folder, types = lake
    named = options.get("select", " ".join(types)) + options.get("where", "")
    types = {name: types[name] for name in types if name in named}
    assert_stays_on_the_device(folder, types=types, chunk_size=chunk_size, **options)


def test_every_type_takes_a_default():
    text, types, _ = typed_sample(without=["string_view"])
    header, first, *_ = text.decode().replace('"a,é"', "é").splitlines()
    defaults = dict(zip(types, first.split(",")))
    sources = [text + text[len(header) + 1 :] * 50, b"other\n" + b"1\n" * 2000]
    assert_stays_on_the_device(sources, types=types, defaults=defaults)


def test_a_key_that_the_file_has_too_is_checked(tmp_path):
    (tmp_path / "month=01").mkdir()
    path = tmp_path / "month=01" / "part.csv"
    path.write_text("month,n\n1,5\n,6\n01,7\n")
    assert fetch_table(load(tmp_path)).equals(csvjet.read_csv(tmp_path).to_arrow())
    path.write_text("month,n\n1,5\n2,6\n")
    with pytest.raises(csvjet.DataError, match="the file's folders give"):
        load(tmp_path)


@pytest.mark.only_if(rig.IS_THOROUGH)
def test_a_filter_of_a_wide_table_and_one_that_overflows():
    names = ",".join(f"c{index}" for index in range(600))
    rows = "".join(f"{row % 7}," * 599 + f"{row}\n" for row in range(300))
    assert assert_stays_on_the_device(f"{names}\n{rows}".encode(), where="c5 = 3").num_rows == 43
    with pytest.raises(csvjet.DataError, match="overflow"):
        load(numbers(10), select="n * 9223372036854775807 as m")


@pytest.mark.only_if(rig.MOCK)
def test_each_failing_call_of_a_filter_and_a_matrix_is_an_error():
    def attempt(number):
        rig.mock_opencl.function = None
        rig.mock_opencl.calls, rig.mock_opencl.failing = 0, number
        try:
            table = load(b"text,row,tiny\n,1,1\nb,2,0\nc,3,1\n", **options)
            return fetch(table.to_tensor("row")).tolist(), fetch(table["text"].text).tobytes()
        except csvjet.DeviceError:
            return None

    options = {"types": {"tiny": "int8"}, "defaults": {"text": "a"}, **FILTERS[0]}
    expected = ([[1], [3]], b"ac")
    assert attempt(0) == attempt(0) == expected
    step = 1 if rig.IS_THOROUGH else 13
    results = [attempt(number) for number in range(1, rig.mock_opencl.calls, step)]
    rig.mock_opencl.acquired = 0  # one call that failed was to look up how memory is given back
    assert attempt(0) == expected
    assert None in results and all(result in (None, expected) for result in results)
