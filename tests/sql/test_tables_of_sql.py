"""What may stand for a table, which options it takes, and the forms of the result."""

import datetime
import gzip
import io
import json
from decimal import Decimal
from pathlib import Path

import pytest
from answers import rows_of

import csvjet

pa = pytest.importorskip("pyarrow")

ORDERS = "id,customer,total\n1,7,10.5\n2,8,4\n3,7,1.5\n4,9,2\n"
CUSTOMERS = "customer;name\n7;Ada\n8;Bo\n"
JOIN = (
    "select name, sum(total) as total from o, c where o.customer = c.customer group by 1 order by 1"
)
JOINED = [("Ada", 12.0), ("Bo", 4.0)]


def rows(sql, **keywords):
    return rows_of(pa.table(csvjet.query(sql, **keywords)))


@pytest.fixture(autouse=True)
def shop(files):
    files({"orders.csv": ORDERS, "customers.csv": CUSTOMERS})


@pytest.mark.parametrize(
    "source",
    [
        lambda: "orders.csv",
        lambda: Path("orders.csv"),
        lambda: "ord*.csv",
        ORDERS.encode,
        lambda: gzip.compress(ORDERS.encode()),
        lambda: io.StringIO(ORDERS),
        lambda: [ORDERS.encode(), b"total,customer,id\n"],
        lambda: csvjet.read_csv("orders.csv"),
        lambda: csvjet.open_csv("orders.csv"),
        lambda: pa.table(csvjet.read_csv("orders.csv")),
    ],
)
def test_any_source_is_a_table(source):
    assert rows(JOIN, o=source(), c="customers.csv") == JOINED


def test_from_names_inputs_unless_that_is_turned_off(files):
    files({"parts/year=2024/a.csv": "n\n1\n", "parts/year=2025/a.csv": "n\n2\n"})
    sql = JOIN.replace("from o, c", "from 'orders.csv' o, 'cust*.csv' c")
    assert rows(sql) == JOINED
    assert rows("select sum(year * n) from 'parts'") == [(2024 + 2 * 2025,)]
    for statement in (sql, "select (select max(id) from 'orders.csv') from o"):
        with pytest.raises(csvjet.UsageError, match="`'orders.csv'.*sql-inputs is off"):
            rows(statement, o="orders.csv", sql_inputs=False)
    assert rows(JOIN, o="orders.csv", c="customers.csv", sql_inputs=False) == JOINED


def test_names_of_tables():
    assert rows("select count(*) from ORDERS", orders="orders.csv") == [(4,)]
    assert rows("select count(*) from types", tables={"types": "orders.csv"}) == [(4,)]
    assert rows("select count(*) from o", o="orders.csv", unread=b'"\n\xff') == [(4,)]
    with pytest.raises(csvjet.UsageError, match='character 15, `order5`.*nearest is "orders"'):
        rows("select * from order5", orders="orders.csv")
    with pytest.raises(csvjet.UsageError, match="single quotes"):
        rows('select * from "orders.csv"')
    with pytest.raises(csvjet.UsageError, match='did you mean "delimiter"'):
        rows("select * from o", o="orders.csv", delimter=";")


def test_a_job_brings_its_options(files):
    files({"raw.txt": "7|Ada\n8|Bo\n9|Cy\n", "none.job": "delimiter = |\n"})
    job = "input = raw.txt\ndelimiter = |\nnames = customer, name\n"
    files(
        {"first.job": job + "limit = 2\n", "some.job": job + "where = name < 'C'\n", "c.job": job}
    )
    assert rows(JOIN, o="orders.csv", c="c.job", delimiter=",") == [*JOINED, ("Cy", 2.0)]
    assert rows(JOIN.replace(", c ", ", 'first.job' c "), o="orders.csv") == JOINED
    assert rows(JOIN, o="orders.csv", c="some.job") == JOINED
    with pytest.raises(csvjet.UsageError, match="needs an input"):
        rows("select * from 'none.job'")
    files({"loop.job": "input = raw.txt\nsql = select * from 'loop.job'\n"})
    with pytest.raises(csvjet.UsageError, match="only for the query itself"):
        rows("select * from 'loop.job'")


def test_each_table_takes_the_types_of_its_own_columns():
    tables = {"o": "orders.csv", "c": "customers.csv"}
    assert rows(JOIN, **tables, types={"total": "decimal(6,2)"})[0][1] == Decimal("12.00")
    with pytest.raises(csvjet.UsageError, match='no table has .*"totl"; the nearest is "total"'):
        rows(JOIN, **tables, types={"totl": "float32"})


def test_a_stream_and_a_file_have_the_rows_of_a_table():
    tables = {"o": "orders.csv", "c": "customers.csv"}
    with csvjet.query(JOIN, **tables, stream=True) as stream:
        assert stream.types == {"name": "string", "total": "float64"}
        assert rows_of(pa.table(stream)) == JOINED
    assert csvjet.query(JOIN, **tables, output="out.csv").rows_kept == 6
    assert rows("select * from 'out.csv'") == JOINED
    with pytest.raises(csvjet.UsageError, match="also an input"):
        csvjet.query(JOIN, **tables, output="customers.csv")
    with pytest.raises(csvjet.UsageError, match="cannot be combined"):
        csvjet.query(JOIN, **tables, output="out.csv", stream=True)


def test_explain_gives_the_plan_and_reads_no_further(files):
    files({"orders.csv": ORDERS + "5,7,1\n" * 50000 + "bad\n"})
    plan = csvjet.query(JOIN, o="orders.csv", c="customers.csv", explain=True)
    assert plan.column_names == ["plan"]
    assert "join" in "".join(line for (line,) in rows_of(pa.table(plan))).lower()
    with pytest.raises(csvjet.UsageError, match="explain needs a query"):
        csvjet.read_csv("orders.csv", explain=True)


def test_keys_that_both_repeat_are_joined_last():
    def table(names, count, modulus):
        return (names + "".join(f"\n{i},{i * 7 % modulus}" for i in range(count))).encode()

    tables = {
        "buyers": table("buyer,home", 3000, 5),
        "sellers": table("seller,seat", 1000, 5),
        "sales": table("sold_by,sold_to", 9000, 3000),
    }
    sql = "select count(*) from buyers, sellers, sales where home = seat and sold_to = buyer"
    plan = csvjet.query(sql + " and sold_by = seller", **tables, explain=True)
    joins = [line for (line,) in rows_of(pa.table(plan)) if "inner join" in line]
    assert len(joins) == 2 and not any(line.endswith(("on home", "on seat")) for line in joins)


def test_one_report_covers_all_the_tables(files):
    files({"orders.csv": ORDERS + "5,7,1,1\n", "customers.csv": CUSTOMERS + "9;x;y\n"})
    options = {"on_error": "skip", "rejects": "bad.jsonl", "stats": True}
    table = csvjet.query(JOIN, o="orders.csv", c="customers.csv", **options)
    assert rows_of(pa.table(table)) == JOINED
    assert (table.report.rows_kept, table.report.rows_rejected) == (6, 2)
    places = [("orders.csv", 6), ("customers.csv", 4)]
    assert [row[:2] for row in rows_of(pa.table(table.report.rejects))] == places
    written = map(json.loads, Path("bad.jsonl").read_text().splitlines())
    assert [(line["file"], line["line"]) for line in written] == places
    assert "in 2 passes" in table.report.stats
    with pytest.raises(csvjet.DataError, match=r"(orders.csv:6|customers.csv:4): "):
        rows(JOIN, o="orders.csv", c="customers.csv")


MOMENT = datetime.datetime(1969, 12, 31, 23, 59, 58)
LAYOUTS = [
    (["a", "more than twelve bytes"], (pa.string(), pa.large_string(), pa.string_view())),
    (["x", "y"], (pa.dictionary(pa.int8(), pa.string()), pa.dictionary(pa.uint32(), pa.string()))),
    ([b"\xff", b"\0z"], (pa.binary(), pa.large_binary(), pa.binary_view())),
    ([-128, 127], (pa.int8(), pa.int16(), pa.int32(), pa.int64(), pa.float32(), pa.float64())),
    ([255, 1], (pa.uint8(), pa.uint16(), pa.uint32())),
    ([2**64 - 1, 1], (pa.uint64(),)),
    ([True, False], (pa.bool_(),)),
    ([Decimal("-1.25"), Decimal(7)], (pa.decimal128(9, 2), pa.decimal256(30, 4))),
    ([MOMENT.date(), datetime.date(2026, 3, 2)], (pa.date32(), pa.date64())),
    ([MOMENT.time(), datetime.time(0)], (pa.time32("s"), pa.time32("ms"), pa.time64("us"))),
    ([MOMENT, MOMENT.replace(year=2026)], tuple(map(pa.timestamp, ("s", "ms", "us", "ns")))),
    ([None, None], (pa.null(),)),
]


def test_arrow_columns_of_every_layout():
    for (first, second), kinds in LAYOUTS:
        for kind in kinds:
            values = [second, second, first, None, second] * 2000
            whole = pa.table({"v": pa.array(values, kind)})
            table = pa.concat_tables([whole.slice(3, 9000), whole.slice(0, 0), whole.slice(1, 5)])
            got = pa.table(csvjet.query("select v from t", t=table)).column("v")
            if pa.types.is_timestamp(kind):
                got = got.cast(pa.timestamp("us"))
            assert got.to_pylist() == values[3:9003] + values[1:6], kind


def test_an_arrow_column_that_csvjet_lacks_matters_only_if_used():
    table = pa.table({"n": [1, 2], "list": [[1], []], "far": pa.array([0, 2**62], "timestamp[s]")})
    assert rows("select sum(n) from t", t=table) == [(3,)]
    assert rows("select count(*) from t", t=table) == [(2,)]
    with pytest.raises(csvjet.UsageError, match='t: column "list": .*no type'):
        rows("select * from t", t=table)
    with pytest.raises(csvjet.DataError, match='column "far": .*beyond the calendar'):
        rows("select far from t", t=table)
    with pytest.raises(csvjet.UsageError, match='two columns are named "n"'):
        rows("select 1 from t", t=table.rename_columns(["n", "n", "far"]))


def test_a_stream_that_fails_fails_the_query():
    def batches():
        yield pa.record_batch({"n": [1]})
        raise ValueError("the tape is torn")

    stream = pa.RecordBatchReader.from_batches(pa.schema({"n": pa.int64()}), batches())
    with pytest.raises(csvjet.FileError, match="t: the table's stream failed: .*torn"):
        rows("select n from t", t=stream)
