"""pyarrow, Polars, DuckDB and pandas, each taking tables and streams."""

import datetime
import gc
import io

import pytest
from common import numbers, typed_sample
from test_sources import Pieces

import csvjet


def with_pyarrow(source):
    return pytest.importorskip("pyarrow").table(source).to_pydict()


def with_polars(source):
    return pytest.importorskip("polars").DataFrame(source).to_dict(as_series=False)


def with_duckdb(source):
    with pytest.importorskip("duckdb").connect() as connection:
        result = connection.execute("select * from source")
        names = [column[0] for column in result.description]
        rows = result.fetchall()
    return {name: [row[index] for row in rows] for index, name in enumerate(names)}


def with_pandas(source):
    pytest.importorskip("pyarrow")
    pandas = pytest.importorskip("pandas")
    if not hasattr(pandas.DataFrame, "from_arrow"):
        pytest.skip("pandas takes Arrow streams from version 3")
    return pandas.DataFrame.from_arrow(source).to_dict("list")


each_peer = pytest.mark.parametrize("take", [with_pyarrow, with_polars, with_duckdb, with_pandas])


@pytest.mark.parametrize("take", [with_pyarrow, with_polars, with_duckdb])
def test_every_type_arrives(take):
    # DuckDB needs pytz to give Python a zone.
    text, types, values = typed_sample(without=["timestamp_tz"] * (take is with_duckdb))
    assert take(csvjet.read_csv(text, types=types)) == values
    assert take(csvjet.open_csv(text, types=types)) == values


@each_peer
def test_a_table_can_be_taken_again_and_again(take):
    table = csvjet.read_csv(numbers(3000), chunk_size=4000)
    assert take(table) == take(table) == table.to_pydict()
    assert take(csvjet.read_csv(b"a,b\n")) == {"a": [], "b": []}


@each_peer
def test_a_stream_can_be_taken_once(take):
    stream = csvjet.open_csv(io.StringIO(numbers(150_000).decode()), infer_rows=10)
    assert take(stream)["n"] == list(range(150_000))
    assert stream.report.rows_kept == 150_000
    with pytest.raises(Exception, match="has been read"):
        take(stream)


@each_peer
def test_a_streams_error_reaches_its_consumer(take):
    with pytest.raises(Exception, match='<bytes>:3002: column "n"'):
        take(csvjet.open_csv(numbers(3000) + b"x,y\n", infer_rows=10, chunk_size=4000))
    failing = Pieces(numbers(300_000), ConnectionResetError("the line dropped"))
    stream = csvjet.open_csv(failing, infer_rows=10, threads=1)
    with pytest.raises(Exception, match="ConnectionResetError: the line dropped"):
        take(stream)


def test_of_two_exports_of_a_stream_only_one_reads():
    pyarrow = pytest.importorskip("pyarrow")
    stream = csvjet.open_csv(numbers(3000), chunk_size=4000)
    first, second = (pyarrow.RecordBatchReader.from_stream(stream) for _ in range(2))
    del stream
    rows = len(second.read_next_batch())
    with pytest.raises(pyarrow.ArrowInvalid, match="has been read"):
        first.read_all()
    assert rows + len(second.read_all()) == 3000


def test_duckdb_joins_a_table_with_itself():
    duckdb = pytest.importorskip("duckdb")
    table = csvjet.read_csv(numbers(3000), chunk_size=4000)
    query = 'select count(*) from "table" a join "table" b using (n)'
    assert duckdb.sql(query).fetchall() == [(len(table),)]


def addresses(column):
    return [buffer.address for chunk in column.chunks for buffer in chunk.buffers() if buffer]


def test_exports_share_the_tables_memory():
    pyarrow = pytest.importorskip("pyarrow")
    pytest.importorskip("pandas")
    pytest.importorskip("polars")
    table = csvjet.read_csv(numbers(3000), chunk_size=4000)
    own = [array.children[0].contents.buffers[1] for array in table._batches.arrays()]
    assert len(own) > 1
    assert addresses(table.to_arrow()["n"]) == own
    assert addresses(pyarrow.array(table.to_pandas()["n"])) == own
    chunks = table.to_polars()["n"].get_chunks()
    assert [chunk.to_arrow().buffers()[1].address for chunk in chunks] == own


@pytest.mark.parametrize("chunk_size", [1, 300, 1 << 20])
def test_to_polars_has_text_of_every_length_and_outlives_the_table(chunk_size):
    polars = pytest.importorskip("polars")
    texts = [None if n % 7 == 3 else "abcdefghijklmnopqrstuvwxyz"[: n * 5 % 27] for n in range(400)]
    rows = (f"{n}," + ("" if text is None else f'"{text}"') for n, text in enumerate(texts))
    files = ["\n".join(["n,s", *rows]).encode(), b"n,t\n400,x\n"]
    with pytest.warns(csvjet.Notice):
        frame = csvjet.read_csv(files, chunk_size=chunk_size).to_polars()
    expected = {"n": range(401), "s": [*texts, None], "t": [None] * 400 + ["x"]}
    assert frame.equals(polars.DataFrame(expected))
    frame.to_arrow(compat_level=polars.CompatLevel.newest()).validate(full=True)


def test_to_polars_joins_the_many_small_batches_of_a_wide_table():
    polars = pytest.importorskip("polars")
    kinds = [
        lambda n: n,
        lambda n: None if n % 11 == 5 else n / 4,
        lambda n: None if n % 13 == 2 else n % 3 == 0,
        lambda n: "abcdefghijklmnopqrstuvwxyz"[: n * 5 % 27] or None,
        lambda n: "xyz"[n % 3],
        lambda n: "late and long enough" if n > 890 else None,
        lambda n: datetime.date(2001, 1, 1) + datetime.timedelta(n),
    ]
    expected = polars.DataFrame(
        {f"c{i}": [kinds[i % len(kinds)](n + i) for n in range(900)] for i in range(70)}
    )
    table = csvjet.read_csv(expected.write_csv().encode(), chunk_size=5000)
    batches = len(table._batches.arrays())
    frame = table.to_polars()
    del table
    assert 1 < frame.n_chunks() < batches / 10
    assert frame.equals(expected)
    frame.to_arrow(compat_level=polars.CompatLevel.newest()).validate(full=True)


def test_to_pandas_keeps_integers_beside_nulls():
    pytest.importorskip("pyarrow")
    pandas = pytest.importorskip("pandas")
    table = csvjet.read_csv(b"a,b\n9007199254740993,1\n,2\n")
    assert table.to_pandas()["a"].tolist() == [9007199254740993, pandas.NA]
    assert table.to_pandas(types_mapper=None)["b"].dtype == "int64"


@pytest.mark.parametrize("type_name", ["float32", "float64"])
@pytest.mark.parametrize("options", [{}, {"types_mapper": None}])
def test_to_pandas_takes_nan_for_missing(type_name, options):
    pytest.importorskip("pyarrow")
    pytest.importorskip("pandas")
    table = csvjet.read_csv(b"x,n\n1.0,1\nNaN,2\n,3\n3.0,4\n", types={"x": type_name}, chunk_size=8)
    frame = table.to_pandas(**options)
    assert frame["x"].mean() == 2
    assert frame.dropna()["n"].tolist() == [1, 4]
    assert table.to_arrow()["x"].null_count == 1


def test_to_pandas_can_print_views():
    pytest.importorskip("pyarrow")
    pytest.importorskip("pandas")
    assert "word" in repr(csvjet.read_csv(b"a\nword\n", types="a=string_view").to_pandas())


def test_a_column_outlives_its_table():
    pyarrow = pytest.importorskip("pyarrow")
    column = csvjet.read_csv(numbers(50_000)).to_arrow()["text"]
    batch = pyarrow.record_batch(next(iter(csvjet.open_csv(numbers(3)))))
    gc.collect()
    csvjet.read_csv(numbers(50_000).replace(b"row", b"new"))  # takes any memory that was freed
    assert column.to_pylist() == [f"row {row}" for row in range(50_000)]
    assert batch["n"].to_pylist() == [0, 1, 2]
    assert pyarrow.schema(csvjet.open_csv(numbers(3))) == batch.schema
