"""Each Arrow type in a new table, and each conversion for an old one: unchanged, or refused."""

import random
from datetime import date, datetime, timezone
from decimal import Decimal

import pytest

import csvjet

pa = pytest.importorskip("pyarrow")

INT64_MAX = 2**63 - 1
UUID = "a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11"
BIG = "-1234567890123456789012345678.9012345678"
DAY = datetime(2020, 1, 2, tzinfo=timezone.utc)

# A column, the type that it gets, and what the server then shows.
NEW = [
    (pa.array([True, False]), "boolean", ["t", "f"]),
    (pa.array([-128, 127], pa.int8()), "smallint", None),
    (pa.array([0, 255], pa.uint8()), "smallint", None),
    (pa.array([-32768, 32767], pa.int16()), "smallint", None),
    (pa.array([0, 65535], pa.uint16()), "integer", None),
    (pa.array([-(2**31), 2**31 - 1], pa.int32()), "integer", None),
    (pa.array([0, 2**32 - 1], pa.uint32()), "bigint", None),
    (pa.array([-(2**63), INT64_MAX]), "bigint", None),
    (pa.array([0, 2**64 - 1], pa.uint64()), "numeric(20,0)", None),
    (pa.array([1.5, 65504.0], pa.float32()).cast(pa.float16()), "real", ["1.5", "65504"]),
    (pa.array([0.1, float("-inf")], pa.float32()), "real", ["0.1", "-Infinity"]),
    (pa.array([5e-324, -0.0]), "double precision", ["5e-324", "-0"]),
    (pa.array(map(Decimal, [BIG, "1.0000000000"]), pa.decimal128(38, 10)), "numeric(38,10)", None),
    (pa.array(map(Decimal, ["0.00", "-0.01"]), pa.decimal256(3, 2)), "numeric(3,2)", None),
    (pa.array([-2440588, 2**31 - 1], pa.date32()), "date", ["4714-11-24 BC", "infinity"]),
    (pa.array([date(1, 1, 1), date(9999, 12, 31)], pa.date64()), "date", None),
    (pa.array([0, 86399], pa.time32("s")), "time without time zone", ["00:00:00", "23:59:59"]),
    (
        pa.array([0, 1000], pa.time64("ns")),
        "time without time zone",
        ["00:00:00", "00:00:00.000001"],
    ),
    (
        pa.array([-1000, -INT64_MAX], pa.timestamp("ns")),
        "timestamp without time zone",
        ["1969-12-31 23:59:59.999999", "-infinity"],
    ),
    (
        pa.array([0, 1], pa.timestamp("s", "Asia/Tokyo")),
        "timestamp with time zone",
        ["1970-01-01 00:00:00+00", "1970-01-01 00:00:01+00"],
    ),
    (pa.array([-1500, 90_000_000], pa.duration("ms")), "interval", ["-00:00:01.5", "25:00:00"]),
    (pa.array(["", "\\N 日本"], pa.large_string()), "text", None),
    (pa.array(["a", "more than a view holds"], pa.string_view()), "text", None),
    (pa.array(["b", "a"]).dictionary_encode(), "text", None),
    (pa.array([7, 7]).dictionary_encode(), "bigint", None),
    (pa.array([b"", b"\0\xff"]), "bytea", ["\\x", "\\x00ff"]),
    (pa.array([b"a\0", b"\0\0"], pa.binary(2)), "bytea", ["\\x6100", "\\x0000"]),
    (pa.nulls(2), "text", ["~", "~"]),
]

# A value, its Arrow type unless that is plain, the table's type, and what the server then shows.
CONVERTED = [
    (-32768, None, "smallint", "-32768"),
    (1, None, "boolean", "t"),
    ("t", None, "boolean", "t"),
    ("No", None, "boolean", "f"),
    (2**53, None, "float8", "9.007199254740992e+15"),
    (-3.0, None, "int", "-3"),
    (0.1, None, "real", "0.1"),
    (0.5, "float32", "float8", "0.5"),
    (0.1, None, "numeric(5,2)", "0.10"),
    (3.0, None, "numeric", "3"),
    (1.5e-7, None, "numeric", "0.00000015"),
    (float("nan"), None, "numeric", "NaN"),
    (Decimal("12.50"), None, "float8", "12.5"),
    (Decimal("12.00"), None, "int", "12"),
    (INT64_MAX, "uint64", "bigint", str(INT64_MAX)),
    (str(-(2**63)), None, "bigint", str(-(2**63))),
    ("007", None, "int", "7"),
    (f"1{'0' * 50}.50", None, "numeric", f"1{'0' * 50}.50"),
    (date(2020, 1, 2), None, "timestamp", "2020-01-02 00:00:00"),
    (DAY.replace(tzinfo=None), None, "date", "2020-01-02"),
    (1_250_000, "timestamp[us]", "timestamp(2)", "1970-01-01 00:00:01.25"),
    (1.5, None, "text", "1.5"),
    ("éé", None, "varchar(2)", "éé"),
    ('{"a":1}', None, "json", '{"a":1}'),
    ('{"a":1}', None, "jsonb", '{"a": 1}'),
    (UUID.upper(), None, "uuid", UUID),
    ("{" + UUID.replace("-", "") + "}", None, "uuid", UUID),
    ("calm", None, "mood", "calm"),
    (1.5, None, "price", "1.50"),
    (None, "string", "inet", "~"),
]
REFUSED = [
    (32768, None, "smallint", "this far from zero"),
    (2**63, "uint64", "bigint", "this far from zero"),
    (1e19, None, "bigint", "this far from zero"),
    (2, None, "boolean", "0 and 1"),
    ("maybe", None, "boolean", "does not know this word"),
    (2**53 + 1, None, "float8", "would round"),
    (0.123456789, None, "real", "would round"),
    (1e300, None, "real", "would round"),
    (0.5, None, "int", "whole numbers"),
    (float("nan"), None, "int", "whole numbers"),
    (0.125, None, "numeric(5,2)", "would round"),
    (0.125, None, "price", "would round"),
    (1000, None, "numeric(5,2)", "this far from zero"),
    ("1e999999999999", None, "numeric", "this far from zero"),
    *((text, None, "numeric", "not one") for text in ["", ".", "1e", "1.2.3", "1x"]),
    ("a\0b", None, "text", "NUL byte"),
    ("ab  ", None, "varchar(2)", "too short"),
    (UUID[:-1], None, "uuid", "32 hex digits"),
    (1, "timestamp[ns]", "timestamp", "nanoseconds"),
    (1, "time64[ns]", "time", "nanoseconds"),
    (1, "duration[ns]", "interval", "nanoseconds"),
    (1, "timestamp[ms]", "timestamp(0)", "seconds"),
    (1, "timestamp[s]", "date", "time of day"),
    (2**62, "timestamp[s]", "timestamp", "this far"),
    (-2440589, "date32", "date", "year this far off"),
    (0, "timestamp[s]", "timestamptz", "needs a time zone"),
    (DAY, None, "timestamp", "does not take"),
    (b"a", None, "text", "does not take"),
    ("::1", None, "inet", "not a type that csvjet writes"),
    (60, "duration[s]", "interval hour", "not a type that csvjet writes"),
]


def shown(database, table):
    lines = database.ask(f"copy {table} to stdout (format csv, delimiter '|', null '~', quote '`')")
    return [list(column) for column in zip(*(line.split("|") for line in lines.split("\n")))]


def create_for(database, cases):
    database.ask(
        "create type mood as enum ('calm'); create domain cents numeric(5,2)",
        "create domain price cents check (value > 0)",
        f"create table t ({', '.join(f'c{i} {case[2]}' for i, case in enumerate(cases))})",
    )


def test_every_flat_type_in_a_new_table(database):
    columns = {
        f"c{i}": pa.chunked_array([case[0][:1], pa.nulls(1, case[0].type), case[0][1:]])
        for i, case in enumerate(NEW)
    }
    csvjet.write(pa.table(columns), database.url, into="t")
    assert database.types("t") == ",".join(case[1] for case in NEW)
    expected = [texts or [str(value) for value in column.to_pylist()] for column, _, texts in NEW]
    assert shown(database, "t") == [[first, "~", last] for first, last in expected]


def test_csvjets_own_declared_types(database, write):
    types = "a=fixed(4),b=category,c=binary"
    csvjet.convert(write("a.csv", "a,b,c\nx,y,z\n"), database.url, into="t", types=types)
    assert database.ask("table t") == "x|y|\\x7a"


def test_types_and_names_that_have_no_place(database):
    for table, message in [
        (pa.table({"a": [[1]]}), "cannot write the type list"),
        (pa.table([[1], [2]], names=["a", "a"]), "two columns of this name"),
        (pa.table({"a": [1], "": [2]}), "needs a name for column 2"),
    ]:
        with pytest.raises(csvjet.UsageError, match=message):
            csvjet.write(table, database.url, into="t")
    assert database.tables() == ""


def test_conversions_that_keep_the_value(database):
    create_for(database, CONVERTED)
    columns = {f"c{i}": pa.array([case[0]], case[1]) for i, case in enumerate(CONVERTED)}
    csvjet.write(pa.table(columns), database.url, into="t", if_exists="append")
    assert shown(database, "t") == [[case[3]] for case in CONVERTED]


def test_conversions_that_would_change_it(database):
    create_for(database, REFUSED)
    for i, (value, arrow_type, _, message) in enumerate(REFUSED):
        table = pa.table({f"c{i}": pa.array([None, value], arrow_type)})
        with pytest.raises(csvjet.DataError, match=f'row 2, column "c{i}": .*{message}'):
            csvjet.write(table, database.url, into="t", if_exists="append")
    assert database.ask("table t") == ""


def test_random_numerics_are_what_the_server_reads_from_their_text(database):
    chance = random.Random(1)

    def digits():
        return "".join(chance.choices("0000123456789", k=chance.randrange(1, 12)))

    texts = [
        f"{chance.choice('+-')}{digits()}.{digits()}e{chance.randint(-20, 20)}" for _ in range(3000)
    ]
    floats = [chance.uniform(-1, 1) * 10.0 ** chance.randint(-320, 300) for _ in texts]
    database.ask("create table t (a numeric, a_text text, b numeric, b_text text)")
    table = pa.table({"a": texts, "a_text": texts, "b": floats, "b_text": list(map(repr, floats))})
    csvjet.write(table, database.url, into="t", if_exists="append")
    same = "a::text = a_text::numeric::text and b = b_text::numeric"
    assert database.ask(f"select count(*) from t where {same}") == "3000"
