"""csvjet.pandas.read_csv beside pandas.read_csv. tests/pandas/ runs pandas' own tests on it."""

import bz2
import csv
import gc
import gzip
import inspect
import io
import linecache
import os
import random
import warnings
import zipfile
from collections import defaultdict
from decimal import Decimal

import pytest
from common import output_of, start_python
from pandas_cases import Case

import csvjet

pandas = pytest.importorskip("pandas", "3.1")
pytest.importorskip("pyarrow")
read_csv = pytest.importorskip("csvjet.pandas", exc_type=ImportError).read_csv
assert_frame_equal, errors = pandas.testing.assert_frame_equal, pandas.errors

CASES = int(os.environ.get("CSVJET_PANDAS_CASES", "200"))
SMALL = "a,b,c\n1,x,2.5\n2,y,\n4,NA,-1\n"


def outcome(reader, source, keywords):
    """The frames and the ParserWarnings, or None for an error."""
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        try:
            result = reader(source(), **keywords)
            frames = list(result) if "chunksize" in keywords else [result]
        except (ValueError, TypeError):
            return None
    warned = [str(one.message) for one in caught if one.category is errors.ParserWarning]
    return frames, "".join(text for text in warned if not text.startswith("Falling back"))


def assert_same(data, *, may_fail=False, **keywords):
    """`data` is text, bytes or a function that opens a source."""
    source = (
        data
        if callable(data)
        else lambda: (io.StringIO if isinstance(data, str) else io.BytesIO)(data)
    )
    theirs, ours = outcome(pandas.read_csv, source, keywords), outcome(read_csv, source, keywords)
    if theirs is None and may_fail:
        assert ours is None
        return
    assert theirs
    assert ours
    assert (len(ours[0]), ours[1]) == (len(theirs[0]), theirs[1])
    for own, expected in zip(ours[0], theirs[0]):
        assert_frame_equal(own, expected, check_exact=True)


def read(text, **keywords):
    return read_csv(io.StringIO(text), **keywords)


def test_the_signature_is_that_of_pandas():
    def described(function):
        parameters = inspect.signature(function).parameters.values()
        return [(one.name, one.kind, one.default) for one in parameters]

    assert described(read_csv) == described(pandas.read_csv)


@pytest.mark.parametrize("part", range(4))
def test_random_keywords(part):
    for seed in range(part, CASES, 4):
        case = Case(seed)
        print(seed, case.keywords, case.data)
        assert_same(case.data, may_fail=True, **case.keywords)


@pytest.mark.parametrize(
    "values",
    [
        "+1|-2", "1.|.5|1e-3", " 1 |2\t", "-Infinity|+inf", " inf|1", "NAN|1", " NA|1", '" "|1', "NA|NA",
        "True|NA", "tRuE|FALSE", "True| False", "1|True", "2026-04-13|2026-04-14", "10:30|11:00", "\\N|x",
        "1,000|2", "18446744073709551616|NA",
        "9007199254740992|NA", "4503599627370497|NA", '""|x', "x\0y|z",
    ],
)  # fmt: skip
@pytest.mark.parametrize("is_late", [False, True])
def test_inference(values, is_late):
    """Late values are beyond the sample, so the library has made its own guess at them."""
    lines = ["NA"] * 40 * is_late + values.split("|")
    assert_same("k;v\n" + "".join(f"0;{line}\n" for line in lines), sep=";")


@pytest.mark.parametrize(
    ("text", "keywords"),
    [
        ("a,a,a.1,,a, b\n1,2,3,4,5,6\n", {"dtype": {"a": float}}),
        (",a\nx,1\n", {"index_col": 0}),
        ("a,b\nx,1,2\ny,3,4\n", {}),
        ("a,b\nx,1,2\ny,3,4\n", {"usecols": ["b"]}),
        ("a,b,c\n1,2,3,\n4,5,6,\n", {"usecols": [1, 2]}),
        ("a,b\n1,2,\n3,4,\n", {"index_col": False}),
        ("a,b\n1,2,3\n", {"index_col": False}),
        ("note\n\na,b\n1,2\n", {"header": 1}),
        ("k,a,a\nl,x,x\nid,,\n7,1,2\n", {"header": [0, 1], "index_col": 0}),
        ("a,\nskipped\nx,y\n1,2\n", {"header": [0, 2]}),
        ("1,2,3\n4,5,6\n", {"header": None, "index_col": -1}),
        ("1,2,3\n", {"names": ["x", "z"], "usecols": [0, 2]}),
        ("1\n2,3,4\n", {"names": ["x", "y", "z"]}),
        ("", {"names": ["x"]}),
        ("a,b\n", {"dtype": {"a": "int8", "b": "category"}, "index_col": "a"}),
        ("\ufeffa\n1\n \n\n2\n", {}),
        ("a,b\r1,2\r\t\r3,4", {}),
        ("a,b~1,x\ny~", {"lineterminator": "~"}),
        (' a  b\n1\t"x y" \n', {"sep": r"\s+"}),
        ('a :: b\n1::"x,#\n', {"sep": r"\s*::\s*"}),
        ('a¦b\n1¦"x¦y"\n', {"sep": "¦"}),
        ("a||b\n#no\n1||2#z\n", {"sep": r"\|\|", "comment": "#"}),
        ("a;b\n1;2\n", {"sep": None}),
        ("a\tb\n1\t2\n", {"dialect": "excel-tab"}),
        ('a,b\n"x"y,"1"\n', {"quoting": csv.QUOTE_NONE}),
        ('a,b\n"x"y,1\n', {"quoting": csv.QUOTE_NONNUMERIC}),
        ("a,b\n1,2\ntotal\n\n", {"skipfooter": 2}),
        ("a,b\n1,2\n3,4,5\n6,7,8\n", {"on_bad_lines": lambda row: row[1:] if "3" in row else None, "engine": "python"}),
        (SMALL, {"dtype": defaultdict(lambda: str, a="uint8")}),
        (SMALL, {"dtype": {0: "complex128", 1: "S2"}}),
        (SMALL, {"dtype": {"a": pandas.CategoricalDtype([4, 2, 1], ordered=True)}}),
        (SMALL, {"na_values": {"c": -1, 0: [2]}, "converters": {"b": str.lower}}),
        (SMALL, {"usecols": []}),
        ("a\n12_34_567\n", {"thousands": "_"}),
        ("a\n1x5\n", {"decimal": "x"}),
        ("a,b\n18446744073709551615,-1\n1,18446744073709551615\n", {}),
        ("a\n2026-04\n", {"dtype": "period[M]"}),
        ("d,n\n20260413,1\n,2\n", {"parse_dates": True, "index_col": 0}),
        ("d,n\n1,1\n5,2\n", {"parse_dates": True, "index_col": 0}),
        ("d\n13 Apr 2026\n1 May 2026\n", {"parse_dates": [0]}),
        ("d\n2026-04-13\n2026-02-30\n", {"parse_dates": [0]}),
        ("d\n2026-04-13 01:02:03.123456789\n1969-12-31 23:59:59.000000001\n", {"parse_dates": [0]}),
        ("d\n2026-04-13T01:02Z\n2026-04-13T01:02+01:00\n", {"parse_dates": [0]}),
        ("d,e\n2026-04-13,04.2026\n2026-04-13 01:02,05.2026\n", {"parse_dates": ["d", "e"], "date_format": {"d": "ISO8601", "e": "%m.%Y"}}),
        ("d,t,c\n2026-04-13,2026-04-13T01:02:03Z,10:30\n", {"engine": "pyarrow"}),
        (SMALL, {"engine": "pyarrow", "usecols": ["c", "a"]}),
        (SMALL, {"engine": "pyarrow", "usecols": ["c", "b", "a"], "index_col": 1}),
        ("1,x,2.5\n", {"engine": "pyarrow", "usecols": [2, 0], "header": None}),
        ("1,x,2.5\n", {"engine": "pyarrow", "usecols": [2, 0], "names": ["p", "q"]}),
        ("a,b\n1,x,9\n3,y\n", {"engine": "pyarrow", "on_bad_lines": "skip"}),
        ("a,b,c\n1,2,2\n", {"engine": "python", "usecols": [1, 2], "na_values": {1: [2]}}),
        ("1,2,3\n", {"engine": "python", "usecols": [1, 2], "header": None, "dtype": {1: str}}),
        ("a::b::c\n1::2::3\n", {"sep": "::", "usecols": ["b", "c"], "converters": {1: str}}),
    ],
)  # fmt: skip
def test_layouts_and_keywords(text, keywords):
    assert_same(text, **keywords)


@pytest.fixture(scope="module")
def large(tmp_path_factory):
    """Many batches, with gaps that start late, and values that change a type at the very end."""
    rng = random.Random(1)
    rows = [
        f"{row},{rng.randrange(9) if row < 9000 or row % 7 else 'nan'},{row / 8},"
        f'"w {row % 50}",{row % 2 == 0},2026-04-{row % 28 + 1:02},{row % 1000},{row % 99}\n'
        for row in range(50_000)
    ]
    path = tmp_path_factory.mktemp("pandas") / "large.csv"
    path.write_text("id,gaps,x,word,flag,day,late,padded\n" + "".join(rows) + "-1,1,,NA,,,x, \n")
    return path


@pytest.mark.parametrize(
    "keywords",
    [
        {},
        {"dtype_backend": "pyarrow", "parse_dates": ["day"]},
        {"dtype": {"word": "category", "gaps": "Int8", "late": object}, "index_col": "id"},
        {"skiprows": range(1, 20_000), "comment": "#", "na_values": {"late": ["x"]}},
        {"chunksize": 30_001},
        {"skiprows": lambda line: line % 20_000, "nrows": 2},
    ],
)
def test_a_large_file(large, keywords):
    assert_same(lambda: large, low_memory=False, **keywords)


def test_a_frame_is_writable_and_outlives_the_pool(large, monkeypatch):
    monkeypatch.setattr("csvjet.pandas._gather._BLOCK_BYTES", 1 << 20)  # so that it counts as large
    frame = read_csv(large, usecols=["id", "x", "word"])
    csvjet.release_memory()
    gc.collect()
    read_csv(large)
    frame.loc[1, ["id", "x", "word"]] = [7, 0.5, "new"]
    assert frame.iloc[:3].to_numpy().tolist() == [[0, 0, "w 0"], [7, 0.5, "new"], [2, 0.25, "w 2"]]


def test_without_pyarrow():
    code = """
        import io, sys
        sys.modules["pyarrow"] = None
        import pandas, csvjet.pandas
        keywords = {"dtype": {"c": "category"}, "parse_dates": ["d"]}
        frames = [
            reader(io.StringIO("s,c,d\\nx,y,2026-04-13\\n,,\\n"), **keywords)
            for reader in (csvjet.pandas.read_csv, pandas.read_csv)
        ]
        pandas.testing.assert_frame_equal(*frames)
        print(frames[0]["s"].dtype.storage)
    """
    assert output_of(start_python(code)) == "python\n"


def test_a_row_longer_than_a_piece_of_input():
    assert_same('a,b\n1,"' + 'x""\n' * 40_000 + '"\n2\n', nrows=5)


class Trickle(io.RawIOBase):
    """Gives a byte at a time, so that every mark and character is cut in two."""

    def __init__(self, data):
        self._data = io.BytesIO(data)

    def read(self, size):
        return self._data.read(1)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_pieces_may_end_anywhere(encoding):
    data = 'a,b\r\n"é""\r\n",1\r\n#c\r\n\\,x,2\r\n'.encode(encoding)
    keywords = {"encoding": encoding, "comment": "#", "escapechar": "\\", "skip_blank_lines": False}
    expected = pandas.read_csv(io.BytesIO(data), **keywords)
    assert_frame_equal(read_csv(Trickle(data), nrows=9, **keywords), expected)


def test_sources(write, tmp_path):
    data = SMALL.encode()
    with zipfile.ZipFile(tmp_path / "a.zip", "w") as archive:
        archive.writestr("a.csv", data)
    plain = write("[a].csv", data)
    paths = [write("a.csv.gz", gzip.compress(data)), write("a.bz2", bz2.compress(data))]
    for source in [plain, str(plain), plain.as_uri(), tmp_path / "a.zip", *paths]:
        assert_same(lambda source=source: source)
    assert_same(gzip.compress(data), compression="gzip")
    assert_same(b"a\n\xff\n", encoding_errors="replace")
    for mode in ("r", "rb"):
        with plain.open(mode) as file:
            file.readline()
            assert read_csv(file, header=None).shape == (3, 3)
            assert not file.closed
    assert csvjet.pandas.read_table(io.StringIO("a\tb\n1\t2\n")).shape == (1, 2)


def test_an_iterator_gives_what_is_asked_for():
    with read(SMALL, iterator=True) as reader:
        assert isinstance(reader, pandas.io.parsers.TextFileReader)
        assert reader.get_chunk(1)["a"].to_dict() == {0: 1}
        assert reader.read()["a"].to_dict() == {1: 2, 2: 4}
        with pytest.raises(StopIteration):
            reader.get_chunk(1)


def test_skiprows_is_asked_once_about_each_line():
    asked = []
    read(SMALL, skiprows=asked.append)
    assert asked == [0, 1, 2, 3]


@pytest.mark.parametrize(
    ("values", "kept", "dtype"),
    [
        ("00731|2", ["00731", "2"], "int64"),
        ("+4712345678|2", ["+4712345678", "2"], "int64"),
        ("731E42|2", ["731E42", "2"], "float64"),
        ("1e999|2.5", ["1e999", "2.5"], "float64"),
        ("9007199254740993|NA", [2**53 + 1, pandas.NA], "float64"),
        ("9007199254740993|0.5", [2**53 + 1, Decimal("0.5")], "float64"),
        ("71000000000000000.37|1", [Decimal("71000000000000000.37"), 1], "float64"),
    ],
)
@pytest.mark.parametrize("keywords", [{}, {"nrows": 9}])
def test_what_pandas_would_lose_is_kept(values, kept, dtype, keywords):
    text = "k,v\n" + "".join(f"0,{value}\n" for value in values.split("|"))
    with pytest.warns(csvjet.Notice, match=f"'v'.*the dtype {dtype}") as caught:
        assert read(text, **keywords)["v"].tolist() == kept
    assert caught[0].filename == __file__
    assert_frame_equal(read(text, dtype={"v": dtype}), pandas.read_csv(io.StringIO(text)))


def test_a_warning_about_dates_names_the_call():
    with pytest.warns(UserWarning, match="dayfirst=False") as caught:
        read_csv(io.StringIO("d\n13/04/2026\n"), parse_dates=["d"])
    assert linecache.getline(caught[0].filename, caught[0].lineno).strip().startswith("read_csv(")


def test_rows_of_another_width_get_a_notice():
    with pytest.warns(csvjet.Notice, match="fewer than 2 fields"):
        assert pandas.isna(read("a,b\n1,2\n3\n")["b"][1])
    with pytest.warns(csvjet.Notice, match="more than 2 fields"):
        assert read("a,b\n1,2\n3,4,5\n", usecols=["b"])["b"].tolist() == [2, 4]


@pytest.mark.parametrize(
    ("data", "keywords", "error", "message"),
    [
        (b"a,b\n1,2\n\n3,4,5\n", {}, errors.ParserError, "Expected 2 fields in line 4, saw 3"),
        (b'a,b\n1,"x\n2,y\n', {}, errors.ParserError, "EOF inside string starting at row 1"),
        (b'a,b\n"x\n1,2\n', {"skiprows": [1]}, errors.ParserError, "EOF inside string"),
        (b'a,b\n1,"x\n2,"y\n', {}, errors.ParserError, "lost quote"),
        (b"\n", {}, errors.EmptyDataError, "No columns"),
        (b"a,b\n1,\xff\n", {}, UnicodeDecodeError, "0xff"),
        (b"a\n1\n300\n", {"dtype": "int8"}, ValueError, "cannot safely convert"),
        (b"a\n1\n2\nx\n3\n", {"dtype": float}, ValueError, "to float: 'x', in column 'a'"),
        (b"a\n1\nNA\n", {"dtype": int}, ValueError, "has NA values"),
        (b"a\n1\n", {"usecols": ["b"]}, ValueError, r"not found: \['b'\]"),
        (b"a\n1\n", {"skiprows": lambda line: 1 / 0}, ZeroDivisionError, "division"),
        (b"a\n1\n", {"thousands": "’"}, ValueError, "ASCII"),
        (b"a\n1\n", {"sep": "::", "lineterminator": "~"}, ValueError, "lineterminator"),
        (b"a\n1\n", {"engine": "pyarrow", "on_bad_lines": print}, ValueError, "InvalidRow"),
        (b"a\n1\n", {"squeeze": True}, TypeError, "squeeze"),
    ],
)
def test_errors(data, keywords, error, message):
    with pytest.raises(error, match=message):
        read_csv(io.BytesIO(data), **keywords)
