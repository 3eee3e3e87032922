"""csvjet.polars.scan_csv, beside what Polars makes of the whole table."""

import contextlib
import gzip
import io
import os
import random
from datetime import date

import pytest
from common import numbers, typed_sample

import csvjet

polars = pytest.importorskip("polars")
import random_predicates
from polars import col
from polars.testing import assert_frame_equal

import csvjet.polars
from csvjet.polars import scan_csv

CASES = int(os.environ.get("CSVJET_CASES", "200"))
ENGINES = ["in-memory", "streaming"]


@pytest.fixture
def loads(monkeypatch):
    """The options of each reader that a lazy frame opens."""
    seen = []

    def noting(source, options, **rest):
        seen.append(options)
        return csvjet._reader.Reader(source, options, **rest)

    monkeypatch.setattr(csvjet.polars, "Reader", noting)
    return seen


def test_random_predicates_keep_the_rows_that_polars_keeps(loads):
    chance = random.Random(int(os.environ.get("CSVJET_SEED", "1")))
    text = random_predicates.table_text(chance, 150)
    options = {"types": random_predicates.TYPES, "delimiter": ",", "threads": 1}
    whole, lazy = csvjet.read_csv(text, **options).to_polars().lazy(), scan_csv(text, **options)
    pushed = 0
    for _ in range(CASES):
        try:
            predicate = random_predicates.predicate(chance, chance.randrange(4))
            expected = whole.filter(predicate).select("row").collect()
        except (polars.exceptions.PolarsError, TypeError, OverflowError):  # it mixes types
            continue
        loads.clear()
        found = lazy.filter(predicate).select("row").collect()
        assert found.equals(expected), (str(predicate), loads[-1]["where"])
        pushed += bool(loads and loads[-1]["where"])
    assert pushed > CASES // 4


def test_what_is_pushed_down(loads):
    lazy = scan_csv(b"n,text,day\n1,it's,2026-01-02\n2,b,2026-01-03\n")
    wanted = lazy.filter(col("text") == "it's", col("n") % 2 == 1).select("n").collect()
    assert wanted["n"].to_list() == [1]
    assert (loads[-1]["select"], loads[-1]["where"]) == ('"n", "text"', "(\"text\" = 'it''s')")
    assert lazy.filter(col("day") > date(2026, 1, 2)).collect().height == 1
    assert loads[-1]["where"] == "(\"day\" > '2026-01-02')"
    assert lazy.head(1).collect().height == loads[-1]["limit"] == 1


@pytest.mark.parametrize("engine", ENGINES)
@pytest.mark.parametrize(
    "query",
    [
        lambda lazy: lazy,
        lambda lazy: lazy.select("text", "n"),
        lambda lazy: lazy.select(polars.len()),
        lambda lazy: lazy.head(0),
        lambda lazy: lazy.slice(700, 5),
        lambda lazy: lazy.head(500).filter(col("n") > 490),
        lambda lazy: lazy.filter(col("n") > 490).head(500),
        lambda lazy: lazy.filter(col("n") < 0).select("text"),
        lambda lazy: lazy.filter(col("n") > col("n").mean(), col("n") > 10),
        lambda lazy: lazy.filter(col("n") > 10).filter(col("n") > col("n").mean()),
        lambda lazy: lazy.filter(
            col("n").map_elements(lambda n: n.bit_length() == 3, polars.Boolean)
        ),
        lambda lazy: lazy.filter(col("text") != "a\0"),
        lambda lazy: lazy.filter(polars.any_horizontal(col("n") == n for n in range(0, 900, 3))),
        lambda lazy: lazy.with_row_index().filter(col("n") > 1990),
        lambda lazy: lazy.sort("n", descending=True).head(3),
        lambda lazy: lazy.join(lazy.filter(col("n") < 9), "n").sort("n"),
    ],
)
def test_queries(query, engine):
    lazy = scan_csv(numbers(2000), chunk_size=500)
    expected = query(csvjet.read_csv(numbers(2000)).to_polars().lazy()).collect()
    assert_frame_equal(query(lazy).collect(engine=engine), expected)


def test_every_type_and_the_options_of_reading(write):
    text, types, _ = typed_sample()
    write("k=1/a.csv", "day;x;^a.*$\n13/01/2026;1,5;a\n")
    folder = write("k=2/b.csv", "day;x;*\n01/13/2026;2,5;b\n").parents[1]
    for source, options in [
        (text, {"types": types}),
        (b"a,b\n", {}),
        (numbers(3), {"columns": ["text"], "types": {"text": "category"}}),
        (folder, {"filename_column": "file"}),
        (folder, {"infer_rows": 1}),
    ]:
        with pytest.warns(csvjet.Notice) if source is folder else contextlib.nullcontext():
            lazy, expected = scan_csv(source, **options), csvjet.read_csv(source, **options)
        assert_frame_equal(lazy.collect(), expected.to_polars())
    assert_frame_equal(lazy.filter(k=1).collect(), expected.to_polars().filter(k=1))
    assert_frame_equal(lazy.filter(k=3).collect(), expected.to_polars().clear())


@pytest.mark.parametrize("engine", ENGINES)
@pytest.mark.parametrize(
    ("early", "late"),
    [("1", "0.5"), ("1", "007"), ("0.5", "9007199254740993"), ("", "1"), ("1/2/2026", "1/13/2026")],
)
@pytest.mark.filterwarnings("ignore::csvjet.Notice")
def test_a_type_that_the_sample_missed_is_an_error(early, late, engine):
    text = ("n,x\n" + f"1,{early}\n" * 3000 + f"2,{late}\n").encode()
    lazy = scan_csv(text, infer_rows=10)
    for query in (lazy, lazy.filter(col("x").is_null()).select("n"), lazy.filter(n=1)):
        with pytest.raises(csvjet.DataError, match='infer_rows="all"') as caught:
            query.collect(engine=engine)
        assert caught.value.column == "x"
    assert lazy.select("n").collect(engine=engine).height == 3001
    assert lazy.head(20).collect(engine=engine).height == 20
    for options in ({}, {"infer_rows": "all"}):
        assert_frame_equal(scan_csv(text, **options).collect(), csvjet.read_csv(text).to_polars())


def test_a_large_input_is_sampled(monkeypatch):
    monkeypatch.setattr(csvjet.polars, "_SMALL_INPUT_BYTES", 1000)
    monkeypatch.setattr(csvjet.polars, "_SAMPLE_BYTES", 400)
    text = b"n,x\n" + b"1,\n" * 3000 + b"0.5,word\n"
    for source in (text, gzip.compress(text, 0)):
        lazy = scan_csv(source)
        assert lazy.collect_schema() == {"n": polars.Int64, "x": polars.String}
        assert lazy.select("x").collect()["x"].drop_nulls().to_list() == ["word"]
        with pytest.raises(csvjet.DataError, match='infer_rows="all"'):
            lazy.collect()
    assert scan_csv(text, on_error="skip").collect()["n"][-1] == 0.5


def test_skipped_records_do_not_depend_on_the_query():
    lazy = scan_csv(b"a,b\n1,1\n2,x\n3,3\n", types={"b": int}, on_error="skip")
    with pytest.warns(csvjet.Notice, match="1 left out"):
        assert lazy.filter(col("a") > 1).select("a").collect()["a"].to_list() == [3]


@pytest.mark.filterwarnings("ignore::csvjet.Notice")
@pytest.mark.parametrize("on_error", ["fail", "skip", "null"])
@pytest.mark.parametrize(
    "rest", [b"a,b\n5,6\n", b"a,b\nx,y\n", b"1,2\n" * 20_000 + b'"a\\"b",3\n'], ids=len
)
def test_late_lines_are_judged_as_by_read_csv(rest, on_error):
    def outcome(read):
        try:
            return read(b"a,b\n" + b"1,2\n" * 5 + rest, on_error=on_error).rows()
        except csvjet.DataError as error:
            return str(error)

    expected = outcome(lambda text, **options: csvjet.read_csv(text, **options).to_polars())
    assert outcome(lambda text, **options: scan_csv(text, **options).collect()) == expected


def test_a_file_that_changes_is_not_misread(write):
    lazy = scan_csv(write("a.csv", "a,b\n1,2\n"))
    write("a.csv", "a,b\n1.5,2\n")
    with pytest.raises(csvjet.DataError):
        lazy.collect()


@pytest.mark.filterwarnings("ignore::csvjet.Notice")
def test_an_empty_input_is_an_empty_frame():
    assert scan_csv(b"").collect().shape == (0, 0)


def test_what_a_lazy_frame_cannot_take(tmp_path):
    os.mkfifo(tmp_path / "pipe")
    for source in (io.BytesIO(numbers(2)), [tmp_path / "pipe"]):
        with pytest.raises(csvjet.UsageError, match="cannot be a pipe or a file object"):
            scan_csv(source)
    with pytest.raises(csvjet.UsageError, match="use the lazy frame's filter"):
        scan_csv(numbers(2), where="n > 0")
    with pytest.raises(csvjet.UsageError, match="use the lazy frame's head"):
        scan_csv(numbers(2), n_rows=1)
    with pytest.raises(csvjet.MissingFileError):
        scan_csv(tmp_path / "absent.csv")
