"""`batch_rows` on the host."""

import io
import os
import random

import pytest
from common import EVERY_TYPE, numbers

import csvjet

pyarrow = pytest.importorskip("pyarrow")
pytestmark = pytest.mark.filterwarnings("ignore:.*are not in this input")
ROWS = 1000


@pytest.fixture(scope="module")
def every_type():
    """The source and the options. The second input lacks most columns."""
    spellings = {name: texts for name, (texts, _) in EVERY_TYPE.items()}
    spellings |= {"fixed(3)": ["a", "abc"], "category": [f"kind {n}" for n in range(300)]}
    chance = random.Random(1)
    lines = [",".join(["row", *(f'"{name}"' for name in spellings)])]
    for row in range(ROWS - 100):
        gaps = [""] * (row // 150 % 2)  # some chunks have no nulls
        lines.append(",".join([str(row), *(chance.choice(s + gaps) for s in spellings.values())]))
    short = "row,int8\n" + "".join(f"{row},1\n" for row in range(ROWS - 100, ROWS))
    options = {"types": {name: name for name in spellings}, "chunk_size": 20_000, "threads": 3}
    return ["\n".join(lines).encode(), short.encode()], options


def check(batches, rows, expected):
    whole, rest = divmod(len(expected), rows)
    assert [len(batch) for batch in batches] == [rows] * whole + [rest] * bool(rest)
    found = pyarrow.Table.from_batches(batches, expected.schema)
    found.validate(full=True)
    plain = pyarrow.schema(
        field.with_type(pyarrow.string()) if field.name == "category" else field
        for field in expected.schema
    )
    assert found.cast(plain).equals(expected.cast(plain))


@pytest.mark.parametrize("rows", [3, 64, 250, ROWS, ROWS + 1])
@pytest.mark.parametrize(
    "query",
    [{}, {"where": "int8 > 0", "limit": 333}, {"sort_by": "int16, row desc"}],
    ids=str,
)
def test_every_type_in_batches_that_outlive_their_stream(every_type, rows, query):
    source, options = every_type
    expected = csvjet.read_csv(source, **options, **query).to_arrow()
    with csvjet.open_csv(source, batch_rows=rows, **options, **query) as stream:
        batches = [pyarrow.record_batch(batch) for batch in stream]
    del stream
    csvjet.release_memory()
    check(batches, rows, expected)


@pytest.mark.parametrize("rows", [7, 400])
def test_tables_and_arrow_files(every_type, rows, tmp_path):
    source, options = every_type
    expected = csvjet.read_csv(source, **options)
    table = csvjet.read_csv(source, batch_rows=rows, **options)
    check(table.to_arrow().to_batches(), rows, expected.to_arrow())
    assert table.to_pydict() == expected.to_pydict()
    csvjet.convert(source, tmp_path / "whole.arrows", **options)
    csvjet.convert(source, tmp_path / "cut.arrows", batch_rows=rows, **options)
    whole = pyarrow.ipc.open_stream(tmp_path / "whole.arrows").read_all()
    check(list(pyarrow.ipc.open_stream(tmp_path / "cut.arrows")), rows, whole)


def test_a_late_type_starts_the_output_over(tmp_path):
    text = numbers(200_000) + b"0.5,last\n"
    csvjet.convert(text, tmp_path / "out.arrows", batch_rows=150_000)
    expected = csvjet.read_csv(text).to_arrow()
    check(list(pyarrow.ipc.open_stream(tmp_path / "out.arrows")), 150_000, expected)
    check(csvjet.read_csv(text, batch_rows=150_000).to_arrow().to_batches(), 150_000, expected)


def test_the_results_of_sql():
    sql = "select a.n, count(*) as c, min(b.text) as t from a join b on a.n = b.n group by 1 order by 1"
    tables = {"a": numbers(50), "b": numbers(45)}
    batches = csvjet.query(sql, stream=True, batch_rows=20, **tables)
    check(list(map(pyarrow.record_batch, batches)), 20, csvjet.query(sql, **tables).to_arrow())
    assert not list(csvjet.open_csv(b"a,b\n", batch_rows=3))


def test_rows_within_one_chunk_are_not_copied():
    first, second, _ = map(pyarrow.record_batch, csvjet.open_csv(numbers(9), batch_rows=3))
    for column, buffer, distance in [("n", 1, 24), ("text", 2, len("row 0") * 3)]:
        start, end = (batch[column].buffers()[buffer].address for batch in (first, second))
        assert end - start == distance


def test_the_rows_before_an_error_are_the_last_batch():
    stream = csvjet.open_csv(numbers(10) + b"x,y\n", types={"n": int, "text": str}, batch_rows=4)
    sizes = []
    with pytest.raises(csvjet.DataError) as caught:
        for batch in stream:
            sizes.append(len(batch))
    assert (sizes, caught.value.line) == ([4, 4, 2], 12)


def test_a_stream_reads_no_further_than_it_must():
    class Endless(io.RawIOBase):
        given = 0

        def read(self, size):
            self.given += size
            assert self.given < 200 << 20
            return b"1,2\n" * (size // 4)

    options = {"names": ["a", "b"], "types": {"a": int, "b": int}, "threads": 2}
    with csvjet.open_csv(Endless(), batch_rows=300_001, **options) as stream:
        assert [len(batch) for batch, _ in zip(stream, range(3))] == [300_001] * 3


@pytest.mark.only_if(os.environ.get("CSVJET_LARGE"))
def test_a_batch_cannot_have_more_text_than_its_offsets_reach():
    sources = [b"n,text\n" + b"1,\n" * 1000] * 22
    options = {"types": {"n": int, "text": str}, "defaults": {"text": "x" * 100_000}}
    with pytest.raises(csvjet.UsageError, match="lower batch-rows"):
        list(csvjet.open_csv(sources, batch_rows=22_000, **options))
    offsets = csvjet.read_csv(sources, **options)["text"].offsets.to_numpy()
    assert (offsets.dtype, offsets[-1]) == ("int64", 2_200_000_000)


def test_where_batches_have_no_meaning(tmp_path):
    for name, options in [("out.parquet", {}), ("out", {"to": "arrow", "partition_by": "n"})]:
        with pytest.raises(csvjet.UsageError, match="only the formats arrow"):
            csvjet.convert(numbers(3), tmp_path / name, batch_rows=2, **options)
    with pytest.raises(csvjet.UsageError, match="is for reading"):
        csvjet.write(csvjet.read_csv(numbers(3)), tmp_path / "out.arrow", batch_rows=2)
    assert not list(tmp_path.iterdir())
    with pytest.raises(csvjet.UsageError, match="batch_rows"):
        csvjet.open_csv(numbers(3), batch_rows=0)
