"""Statistics are right, and filters that use them lose no rows."""

import duckdb
import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq
from readers import as_bytes, chunks_of, convert, convert_column
from samples import TEXT_TYPES, declare, write_every_type


def bounds_of(folder, type_name, fields):
    """The same for PLAIN values and for a dictionary, or None if there are none."""
    found = []
    for repeats in (1, 4):
        statistics = chunks_of(convert_column(folder, type_name, fields * repeats))[0][0].statistics
        assert statistics.null_count == fields.count("") * repeats
        found.append((statistics.min, statistics.max) if statistics.has_min_max else None)
    assert repr(found[0]) == repr(found[1]), found
    return found[0]


def test_bounds_of_every_type(folder):
    source = folder / "source.csv"
    for distinct in (None, 5):
        types = write_every_type(source, 60, distinct)
        output = convert(source, "--delimiter", ",", "--types", declare(types))
        for type_name, chunk, column in zip(
            types, chunks_of(output)[0], pq.read_table(output).columns, strict=True
        ):
            statistics = chunk.statistics
            assert statistics.null_count == column.null_count, type_name
            if type_name.startswith("float"):
                continue
            if type_name == "fixed(70)":
                assert not statistics.has_min_max
                continue
            actual = statistics.min, statistics.max
            if pa.types.is_temporal(column.type):
                actual = statistics.min_raw, statistics.max_raw
                column = column.cast(pa.int32() if type_name == "date" else pa.int64())
            present = [value for value in column.to_pylist() if value is not None]
            expected = min(present), max(present)
            if type_name in TEXT_TYPES and max(len(as_bytes(text)) for text in expected) > 64:
                assert actual[0] <= expected[0] and actual[1] >= expected[1], type_name
            else:
                assert actual == expected, type_name


def test_bounds_of_floats(folder):
    cases = {
        ("-1.5", "-2.5", "", "-0.25"): "(-2.5, -0.25)",
        ("1.5", "-2.5", "0.25"): "(-2.5, 1.5)",
        ("0.0", "1"): "(-0.0, 1.0)",
        ("-1", "-0.0"): "(-1.0, 0.0)",
        ("-0.0",): "(-0.0, 0.0)",
        ("inf", "-inf"): "(-inf, inf)",
        ("1", "nan"): "None",
        ("-nan", "1"): "None",
        ("",): "None",
    }
    for type_name in ("float32", "float64"):
        for fields, expected in cases.items():
            assert repr(bounds_of(folder, type_name, list(fields))) == expected, fields


def test_bounds_of_long_text(folder):
    cases = {
        "a" * 64: ("a" * 64, "a" * 64),
        "a" * 65: ("a" * 64, "a" * 63 + "b"),
        "a" * 63 + "語": ("a" * 63, "a" * 62 + "b"),
        "é" * 40: ("é" * 32, "é" * 31 + "ê"),
        "a" + "\x7f" * 70: ("a" + "\x7f" * 63, "b"),
        "語" + "\U0010ffff" * 20: ("語" + "\U0010ffff" * 15, "誟"),
        "\U0010ffff" * 20: None,
    }
    for text, expected in cases.items():
        assert bounds_of(folder, "string", [text]) == expected, text
    assert bounds_of(folder, "string", ["z", "é", '""']) == ("", "é")
    same_start = ["12345678b", "12345678", "12345678c", "12345678a"]
    assert bounds_of(folder, "string", same_start) == ("12345678", "12345678c")
    assert bounds_of(folder, "binary", [b"a" + b"\xff" * 70]) == (b"a" + b"\xff" * 63, b"b")
    assert bounds_of(folder, "binary", [b"\xff" * 70]) is None


def test_filters_find_their_rows(folder):
    cases = [
        ("float64", ["1", "nan"], "x > 5"),
        ("float64", ["1", "nan"], "x != 1"),
        ("float64", ["-0.0", "-1"], "x >= 0"),
        ("uint32", [1, 2**32 - 1], f"x > {2**31}"),
        ("uint64", [1, 2**64 - 1], f"x > {2**62}"),
        ("decimal(30,2)", ["-1.25", "3"], "x < 0"),
        ("string", ["a", "z" * 100], f"x = '{'z' * 100}'"),
    ]
    for type_name, fields, condition in cases:
        output = convert_column(folder, type_name, fields)
        assert len(duckdb.read_parquet(str(output)).filter(condition).fetchall()) == 1, condition
        assert len(pl.scan_parquet(output).filter(pl.sql_expr(condition)).collect()) == 1, condition
