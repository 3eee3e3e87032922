"""`types` as other packages spell them."""

import pytest
from common import typed_sample

import csvjet

numpy = pytest.importorskip("numpy")
polars = pytest.importorskip("polars")
pyarrow = pytest.importorskip("pyarrow")


def declared(value):
    return csvjet.read_csv(b"a,b\n", types={"a": value}).types["a"]


def test_a_schema_gives_its_types_back():
    text, types, _ = typed_sample()
    table = csvjet.read_csv(text, types=types)
    schema = pyarrow.schema(table)
    for given in (table, schema, pyarrow.struct(schema), dict(zip(schema.names, schema.types))):
        assert csvjet.read_csv(text, types=given).to_arrow().equals(table.to_arrow())
    frame = table.to_polars()
    assert csvjet.read_csv(text, types=frame.schema).to_polars().equals(frame)


def test_names_in_a_schema_are_literal():
    text = b'"a,b=c","""",z\n1,2,3\n'
    for schema in (
        pyarrow.schema({"a,b=c": pyarrow.int8(), '"': pyarrow.string()}, metadata={"k": "v"}),
        numpy.dtype([("a,b=c", "i1"), ('"', "U4")]),
    ):
        table = csvjet.read_csv(text, types=schema)
        assert table.types == {"a,b=c": "int8", '"': "string", "z": "int64"}


@pytest.mark.parametrize(
    ("value", "name"),
    [
        (pyarrow.large_string(), "string"),
        (pyarrow.float64(), "float64"),
        (pyarrow.binary(3), "fixed(3)"),
        (pyarrow.timestamp("ns", "+00:00"), "timestamp_tz(ns)"),
        (pyarrow.dictionary(pyarrow.int8(), pyarrow.string()), "category"),
        (pyarrow.field("other", pyarrow.uint8(), metadata={"odd": "size"}), "uint8"),
        (numpy.bool_, "bool"),
        (numpy.longlong, "int64"),
        (numpy.str_, "string"),
        (numpy.bytes_, "binary"),
        (numpy.dtype("S4"), "fixed(4)"),
        (numpy.datetime64, "timestamp"),
        (numpy.dtype("M8[D]"), "date"),
        (numpy.dtype("M8[ns]"), "timestamp(ns)"),
        (polars.UInt16, "uint16"),
        (polars.Datetime, "timestamp"),
        (polars.Datetime("ns", "UTC"), "timestamp_tz(ns)"),
        (polars.Decimal(scale=2), "decimal(38,2)"),
        (polars.Categorical, "category"),
    ],
    ids=str,
)
def test_each_package_has_its_own_names(value, name):
    assert declared(value) == name


@pytest.mark.parametrize(
    ("value", "words"),
    [
        (pyarrow.list_(pyarrow.int8()), "list"),
        (pyarrow.timestamp("s"), "timestamp in s; use us or ns"),
        (pyarrow.time32("ms"), "time in ms"),
        (pyarrow.timestamp("us", "Europe/Oslo"), "timestamp in 'Europe/Oslo'"),
        (pyarrow.decimal256(40, 2), "a decimal of other than 128 bits"),
        (pyarrow.uuid(), "the extension type 'arrow.uuid'"),
        (pyarrow.dictionary(pyarrow.int8(), pyarrow.int8()), "a dictionary of other than text"),
        (pyarrow.dictionary(pyarrow.int8(), pyarrow.string(), True), "an ordered dictionary"),
        (numpy.float16, "float16"),
        (numpy.floating, "floating"),
        (numpy.dtype(object), "object; for text, use str"),
        (object, "object; for text, use str"),
        (None, "None"),
        (numpy.dtype("m8[us]"), "timedelta64"),
        (polars.Int128, "Int128"),
        (polars.List(polars.Int8), "List"),
        (polars.Enum(["x"]), "Enum; use Categorical"),
        (polars.Datetime("ms"), "timestamp in ms"),
    ],
    ids=str,
)
def test_what_csvjet_lacks_is_refused_by_name(value, words):
    with pytest.raises(csvjet.UsageError, match=f"column 'a': csvjet has no type for {words}"):
        declared(value)


def test_the_dtypes_of_a_pandas_frame():
    pandas = pytest.importorskip("pandas", "3")
    names = {"str": "string", "boolean": "bool", "UInt8": "uint8", "int8[pyarrow]": "int8"}
    names |= {"category": "category", "datetime64[ns, UTC]": "timestamp_tz(ns)"}
    assert {name: declared(pandas.api.types.pandas_dtype(name)) for name in names} == names
    with pytest.raises(csvjet.UsageError, match="no type for an ordered Categorical"):
        declared(pandas.CategoricalDtype(["low", "high"], ordered=True))


def test_what_is_no_schema():
    twice = pyarrow.schema([("a", pyarrow.int8()), ("a", pyarrow.int16())])
    for value, words in [(twice, "two columns named 'a'"), (pyarrow.int8(), "not the type int8")]:
        with pytest.raises(csvjet.UsageError, match=words):
            csvjet.read_csv(b"a,b\n", types=value)
