"""Columns and matrices on the host."""

import ctypes
import gc
import random
from decimal import Decimal
from fractions import Fraction

import pytest
from common import numbers, output_of, start_python, typed_sample

import csvjet

numpy = pytest.importorskip("numpy")


def column_of(type_name, *values, **options):
    text = "x,y\n" + "".join(f"{value},0\n" for value in values)
    return csvjet.read_csv(text.encode(), types={"x": type_name}, header=True, **options)["x"]


def test_every_type_as_objects():
    text, types, values = typed_sample()
    table = csvjet.read_csv(text, types=types)
    assert list(table.columns) == list(values)
    for name, column in table.columns.items():
        assert (column.name, column.type, len(column), column.null_count) == (name, name, 3, 1)
        assert column.to_numpy(object).tolist() == values[name]
        assert column.to_numpy(object, null=()).tolist() == [*values[name][:2], ()]
        assert column.validity.to_numpy().tolist() == [True, True, False]


def test_every_type_as_numpy_has_it():
    text, types, values = typed_sample()
    table = csvjet.read_csv(text, types=types, limit=2)
    dtypes = {"date": "M8[D]", "time": "m8[us]", "timestamp": "M8[us]"}
    for name, column in table.columns.items():
        array = numpy.asarray(column)
        is_number = name.startswith(("bool", "int", "uint", "float"))
        assert array.dtype == dtypes.get(name, name if is_number else object)
        if name != "time":
            assert array.tolist() == values[name][:2]
    assert table["time"].to_numpy().view("int64").tolist() == [0, 86_399_250_000]
    assert str(table["timestamp_tz"].to_numpy("M8[ns]")[0]) == "2026-03-02T07:14:00.000000000"
    assert column_of("fixed(3)", "ab", "abc").to_numpy().tolist() == [b"ab", b"abc"]


@pytest.mark.parametrize(
    ("type_name", "value"),
    [("float32", "1"), ("date", "2026-01-02"), ("time", "1:00"), ("timestamp(ns)", "2026-01-02")],
)
def test_a_null_is_nan_or_nat(type_name, value):
    assert numpy.isnan(column_of(type_name, "", value).to_numpy()).tolist() == [True, False]


@pytest.mark.parametrize(
    ("type_name", "values", "dtype", "message"),
    [
        ("int64", ["1", ""], None, "has nulls"),
        ("bool", ["true", ""], None, "has nulls"),
        ("fixed(2)", ["a", ""], None, "has nulls"),
        ("int64", ["1", ""], "int16", "has nulls"),
        ("string", ["a", ""], str, "has nulls"),
        ("int64", ["1", "40000"], "int16", "index 1 does not fit int16"),
        ("int64", ["1", "-1"], "uint64", "index 1 does not fit uint64"),
        ("int8", ["1", "2"], bool, "index 1 does not fit bool"),
        ("float64", ["1", "1.5"], int, "index 1 does not fit int64"),
        ("float64", ["1", "nan"], "int8", "index 1 does not fit int8"),
        ("float64", ["1", "1e300"], "float32", "index 1 does not fit float32"),
        ("decimal(9,2)", ["1", "1.01"], "int8", "index 1 does not fit"),
        ("timestamp", ["", "2026-01-02 03:04:05.6"], "M8[s]", "index 1 does not fit"),
        ("timestamp", ["", "9999-01-02"], "M8[ns]", "index 1 does not fit"),
        ("string", ["a", "abc"], "U2", "index 1 does not fit"),
        ("timestamp_tz(ns)", ["2026-01-02T03:04:05.000000006Z"], None, "nanoseconds"),
    ],
)
def test_nothing_is_lost_in_silence(type_name, values, dtype, message):
    with pytest.raises(csvjet.DataError, match=message) as caught:
        column_of(type_name, *values).to_numpy(dtype)
    assert caught.value.column == "x"


def test_conversions_that_are_asked_for():
    assert str(numpy.asarray(column_of("int64", 3, ""), dtype=float).tolist()) == "[3.0, nan]"
    assert column_of("decimal(9,2)", "0.1").to_numpy(float).tolist() == [0.1]
    assert column_of("int64", 3, -4).to_numpy("int8").tolist() == [3, -4]
    assert column_of("string", "a", "bc").to_numpy(str).dtype == "U2"
    for type_name, value, dtype in [("string", "1", float), ("date", "2026-01-02", int)]:
        with pytest.raises(csvjet.UsageError, match="cannot be given as"):
            column_of(type_name, value).to_numpy(dtype)


def test_tensors_follow_the_rules_of_a_gpu():
    column = column_of("int16", 3, "")
    with pytest.raises(csvjet.DataError, match="fill_null"):
        numpy.from_dlpack(column)
    assert numpy.from_dlpack(column.fill_null(-1)).tolist() == [3, -1]
    with pytest.raises(csvjet.UsageError, match="does not fit int16"):
        column.fill_null(2**15)
    assert numpy.from_dlpack(column_of("date", "1970-01-03")).tolist() == [2]
    cents = column_of("decimal(9,2)", "-1.5", "").fill_null(Decimal("0.07"))
    assert cents.to_numpy().tolist() == [[-150, -1], [7, 0]]
    with pytest.raises(csvjet.UsageError, match="text is no tensor"):
        numpy.from_dlpack(column_of("string", "a"))
    with pytest.raises(BufferError, match="only on cpu"):
        column.validity.__dlpack__(dl_device=(2, 0))


@pytest.mark.parametrize("rows", [0, 1, 70, 150_000])
def test_many_batches_are_joined(rows):
    chance = random.Random(rows)
    ns = [None if chance.random() < 0.2 else row for row in range(rows)]
    lines = ("\\N,,\n" if n is None else f"{n},{n % 3 == 0},é{n % 5000}\n" for n in ns)
    types = {"n": "int64", "b": "bool", "s": "string"}
    text = ("n,b,s\n" + "".join(lines)).encode()
    for chunk_size in (max(rows // 2, 100), "64M"):
        table = csvjet.read_csv(text, types=types, chunk_size=chunk_size, threads=3)
        assert table["n"].fill_null(-1).to_numpy().tolist() == [-1 if n is None else n for n in ns]
        assert table["b"].validity.to_numpy().tolist() == [n is not None for n in ns]
        assert table["b"].fill_null(True).to_numpy().tolist() == [not n or n % 3 == 0 for n in ns]
        words = ["" if n is None else f"é{n % 5000}" for n in ns]
        assert table["s"].to_numpy(null="").tolist() == words
        assert table["s"].text.to_numpy().tobytes() == "".join(words).encode()
        sizes = [0, *(len(word.encode()) for word in words)]
        assert numpy.array_equal(table["s"].offsets, numpy.cumsum(sizes))
        expected = [(numpy.nan,) * 2 if n is None else (n % 3 == 0, n) for n in ns]
        matrix = table.to_tensor(["b", "n"]).to_numpy()
        assert numpy.array_equal(matrix, numpy.reshape(expected, (rows, 2)), equal_nan=True)


def test_a_category_has_codes_and_categories():
    column = column_of("category", "b", "", "a", "b", chunk_size=4)
    assert (column.categories, column.codes.to_numpy().tolist()) == (["b", "a"], [0, -1, 1, 0])
    assert numpy.asarray(column).tolist() == ["b", None, "a", "b"]
    assert column_of("category", "").to_numpy(null="?").tolist() == ["?"]
    assert column_of("category").categories == []
    with pytest.raises(csvjet.UsageError, match="declare it as a category"):
        _ = column_of("string", "a").codes
    stream = csvjet.open_csv(
        b"x\nb\na\nb\nc\n", types={"x": "category"}, batch_rows=2, chunk_size=2
    )
    first, last = stream
    assert numpy.from_dlpack(first["x"]).tolist() == [0, 1]
    assert last.to_tensor(dtype=int).to_numpy().tolist() == [[0], [2]]
    assert last["x"].categories == ["b", "a", "c"]


def test_arrays_are_the_callers_own():
    table = csvjet.read_csv(numbers(5))
    array, shared = table["n"].to_numpy(), numpy.from_dlpack(table["n"])
    array += 10
    assert table.to_pydict()["n"] == [0, 1, 2, 3, 4]
    tensor = table.to_tensor("n")
    copied = numpy.from_dlpack(tensor, copy=True)
    tensor.to_numpy()[0] = 7
    assert (numpy.asarray(tensor)[0, 0], copied[0, 0]) == (7, 0)
    with pytest.raises(ValueError, match="always given as a copy"):
        numpy.asarray(table["n"], copy=False)
    del table, tensor
    gc.collect()
    csvjet.release_memory()
    assert (array.tolist(), shared.tolist()) == ([10, 11, 12, 13, 14], [0, 1, 2, 3, 4])


def test_a_table_is_not_mistaken_for_its_names():
    table = csvjet.read_csv(numbers(2))
    assert "n" in table
    assert "m" not in table
    with pytest.raises(KeyError):
        table["m"]
    with pytest.raises(TypeError):
        list(table)


def nearest(value, bits):
    """The nearest number with so many significant bits, a tie going to the even one."""
    power = value.numerator.bit_length() - value.denominator.bit_length()
    power += abs(value) >= Fraction(2) ** power
    unit = Fraction(2) ** (power - bits)
    return round(value / unit) * unit


@pytest.mark.parametrize(("dtype", "bits"), [("float64", 53), ("float32", 24), ("float16", 11)])
def test_a_matrix_rounds_once(dtype, bits):
    chance = random.Random(bits)
    for scale, digits in [(2, 6), (12, 15), (15, 16), (30, 34)]:
        units = [chance.randrange(10 ** (digits - 2), 10**digits) for _ in range(200)]
        # Just above the middle of two floats, where a double may be exactly in the middle.
        units += [(2**24 + odd) * 10**scale // 2**24 + 1 for odd in range(1, 200, 2)]
        values = [Decimal(f"{chance.choice('+-')}{unit}e-{scale}") for unit in units]
        column = column_of(f"decimal(38,{scale})", *(f"{value:f}" for value in values))
        found = [Fraction(element) for element in column.to_numpy(dtype).tolist()]
        assert found == [nearest(Fraction(value), bits) for value in values]


def test_bfloat16_is_the_top_of_a_float32():
    table = csvjet.read_csv(b"a,b\n257,-1.5\n259,\n")
    tensor = table.to_tensor(dtype="bfloat16")
    halves = numpy.frombuffer(ctypes.string_at(tensor._address, 8), "uint16")
    assert (
        str((halves.astype("uint32") << 16).view("float32").tolist()) == "[256.0, -1.5, 260.0, nan]"
    )


def test_the_limits_of_a_matrix():
    text, types, _ = typed_sample()
    table = csvjet.read_csv(text, types=types)
    for column, dtype, kind, message in [
        ("string", "float32", csvjet.UsageError, "text has no place"),
        ("date", "float32", csvjet.UsageError, "too few digits"),
        ("int8", "int64", csvjet.DataError, "has nulls"),
        ("float64", "float32", csvjet.DataError, "index 1 does not fit float32"),
        ("int32", "float16", csvjet.DataError, "index 0 does not fit float16"),
        ("int8", "int8", csvjet.UsageError, "dtype: expected"),
        ([], "float32", csvjet.UsageError, "from 1 to"),
    ]:
        with pytest.raises(kind, match=message):
            table.to_tensor(column, dtype)
    whole = csvjet.read_csv(text, types=types, limit=2)
    wide = whole.to_tensor(["int64", "date", "uint32"], int).to_numpy()
    assert wide.tolist() == [[2**53 + 1, -1, 2**32 - 1], [-7, 20514, 7]]
    for column, dtype in [("uint64", "int64"), ("uint32", "int32"), ("int8", "uint8")]:
        with pytest.raises(csvjet.DataError, match="index 0 does not fit"):
            whole.to_tensor(column, dtype)
    with pytest.raises(csvjet.UsageError, match="NumPy has no bfloat16"):
        numpy.asarray(whole.to_tensor("int8", "bfloat16"))


def test_a_training_loop_needs_no_pyarrow():
    code = """
        import sys, numpy
        with csvjet.open_csv(b"a,b,c\\n1,2.5,x\\n3,4.5,y\\n") as stream:
            for batch in stream:
                print(numpy.from_dlpack(batch.to_tensor(["a", "b"])).sum(), *batch["c"].to_numpy())
        print("pyarrow" in sys.modules)
    """
    assert output_of(start_python(code)).split() == ["11.0", "x", "y", "False"]
