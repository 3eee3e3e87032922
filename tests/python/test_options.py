from datetime import date
from decimal import Decimal

import pytest

import csvjet
from csvjet._options import Options

TEXT = b"a,b\n1,x\n2,y\n"


def test_items_of_lists_and_dicts_are_literal():
    names = ["a,b", ' say "c" ', "d=e", r"f\tg"]
    table = csvjet.read_csv(
        b"1,,3,-999\n",
        names=names,
        columns=(name for name in reversed(names)),
        types={"a,b": "decimal(5,2)", "d=e": float, ' say "c" ': str},
        null_values={-999},
        defaults={' say "c" ': 'x,="'},
    )
    assert list(table.to_pydict().items()) == [
        (r"f\tg", [None]),
        ("d=e", [3.0]),
        (' say "c" ', ['x,="']),
        ("a,b", [Decimal("1.00")]),
    ]


def test_a_str_is_spelled_as_on_the_command_line():
    table = csvjet.read_csv(b"a\tb\n1\t2\n", delimiter=r"\t", columns="b,#1", types="a=int8")
    assert table.types == {"b": "int64", "a": "int8"}


@pytest.mark.parametrize("delimiter", ["\t", "\0", "||", "**", "\\", "~|~", "§", b"\x01", b"a+"])
def test_delimiters(delimiter):
    raw = delimiter if isinstance(delimiter, bytes) else delimiter.encode()
    table = csvjet.read_csv(b"x%sy\n1%s2\n" % (raw, raw), delimiter=delimiter, encoding="utf-8")
    assert table.to_pydict() == {"x": [1], "y": [2]}


def test_defaults_take_pythons_values():
    defaults = {"flag": True, "day": date(2026, 3, 2), "x": 0.5}
    types = {"flag": bool, "day": date, "x": float}
    table = csvjet.read_csv(b"flag,day,x\nNA,,\n", types=types, defaults=defaults)
    assert table.to_pydict() == {name: [value] for name, value in defaults.items()}


def test_numpys_types_and_numbers():
    numpy = pytest.importorskip("numpy")
    types = {"a": numpy.int8, "b": numpy.dtype("float32")}
    table = csvjet.read_csv(
        b"a,b\n1,2\n3,4\n", types=types, limit=numpy.int64(1), columns=numpy.array(["b", "a"])
    )
    assert (table.types, len(table)) == ({"b": "float32", "a": "int8"}, 1)


def test_none_is_the_default():
    assert csvjet.read_csv(TEXT, delimiter=None, columns=None, limit=None, job=None).shape == (2, 2)


def test_a_list_of_sql_is_joined_unquoted():
    options = Options({"select": ["a", 'sum("b c") as d'], "sort_by": ("a desc",)})
    assert (options.get("select"), options.get("sort-by")) == ('a, sum("b c") as d', "a desc")


def test_a_job_file_gives_the_input_and_yields_to_keywords(write):
    data = write("data.csv", "a;b\n1;2\n3;4\n")
    job = write("load.job", f"input = {data}\ndelimiter = ;\ncolumns = a\nlimit = 1\n")
    assert csvjet.read_csv(job=job).to_pydict() == {"a": [1]}
    assert csvjet.read_csv(limit=None, columns=["b"], job=job).to_pydict() == {"b": [2, 4]}
    assert csvjet.read_csv(b"a;b\n5;6\n", job=str(job)).to_pydict() == {"a": [5]}
    with pytest.raises(csvjet.UsageError) as caught:
        csvjet.read_csv(TEXT, job=write("bad.job", "trim = true\nlimit = few\n"))
    assert caught.value.line == 2


def test_output_is_refused_wherever_it_comes_from(write, tmp_path):
    job = write("load.job", f"output = {tmp_path}/out.csv\n")
    for options in ({"output": tmp_path / "out.csv"}, {"job": job}):
        with pytest.raises(csvjet.UsageError, match="only convert writes"):
            csvjet.read_csv(TEXT, **options)
    assert len(csvjet.read_csv(TEXT, job=job, output=None)) == 2
    assert not (tmp_path / "out.csv").exists()


def test_a_path_as_an_option(tmp_path):
    csvjet.read_csv(TEXT + b"3\n", on_error="skip", rejects=tmp_path / "bad.jsonl")
    assert '"line":4' in (tmp_path / "bad.jsonl").read_text().replace(" ", "")


@pytest.mark.parametrize(
    ("key", "value", "advice"),
    [
        ("sep", ";", '"delimiter"'),
        ("sep", None, '"delimiter"'),
        ("usecols", [0], '"columns"'),
        ("dtype", {"a": int}, '"types"'),
        ("na_values", ["x"], '"null_values"'),
        ("skiprows", 1, '"skip_rows"'),
        ("skipinitialspace", True, '"skip_spaces"'),
        ("chunksize", 1000, "open_csv"),
        ("parse_dates", ["a"], '"date_format"'),
        ("index_col", 0, "set_index"),
        ("header", 0, "pass header=True"),
        ("header", 2, "skip_rows=2, header=True"),
        ("header", None, "header=False"),
        ("header", [0, 1], '"header_rows"'),
        ("header", "infer", "true or false"),
        ("quote", None, '"none"'),
        ("delimiter", r"\s+", "regular expression"),
        ("delimiter", "[,;]", "regular expression"),
        ("columns", [0, 1], "counting from 1"),
        ("columns", range(2), "counting from 1"),
        ("columns", {"a", "b"}, "no order"),
        ("columns", len, "expected a list"),
        ("types", {0: int}, "counting from 1"),
        ("types", str, "all_text=True"),
        ("types", ["int8"], "dict"),
        ("types", {"a": "complex"}, "unknown type"),
        ("null_values", {"a": ["x"]}, "every column"),
        ("defaults", {"a": None}, "expected text"),
        ("skip_rows", [0, 2], "number of lines"),
        ("skip_rows", True, "whole number"),
        ("limit", 1.5, "whole number"),
        ("limit", -1, "whole number"),
        ("trim", 1, "True or False"),
        ("filename_column", True, "a str"),
        ("names", ["a\0", "b"], "NUL"),
        ("limit\0", 1, "NUL"),
        ("device", "gpu", '"cuda"'),
    ],
)
def test_a_habit_or_a_mistake_gets_advice(key, value, advice):
    with pytest.raises(csvjet.UsageError) as caught:
        csvjet.read_csv(TEXT, **{key: value})
    assert advice in str(caught.value)
