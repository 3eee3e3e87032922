"""What a table shows only after its sample gives the same answer as if it had been known."""

import io
import re
from pathlib import Path

import pytest
from answers import difference, rows_of

import csvjet

pa = pytest.importorskip("pyarrow")
pytestmark = pytest.mark.filterwarnings("ignore::csvjet.Notice")

ROWS = 16000  # beyond the samples for types and for the plan
STATEMENTS = [
    "select a.v, b.v as w from a join b on a.k = b.k where a.k > 15990 or a.k < 3",
    "select count(*), sum(a.v), sum(b.v) from a left join b on a.v = b.v",
    "select v from a where v not in (select v from b)",
    "select v from a where k > 15990 union all select v from b where k > 15990",
    "select v from a where k > 15990 union select v from b where k > 15990",
    "select sum(v * 4000000000000000) from (select v from a union all select v from b) t",
]


class Pipe(io.RawIOBase):
    def __init__(self, text):
        self.read = io.BytesIO(text).read


def table(last="", count=ROWS):
    return ("k,v\n" + "".join(f"{i},{i + 10000}\n" for i in range(count)) + last).encode()


def passes(result):
    return int(re.search(r"in (\d+) pass", result.report.stats)[1])


@pytest.mark.parametrize("sql", STATEMENTS)
@pytest.mark.parametrize("late", ["a", "b", "ab"])
def test_a_type_that_widens_late(sql, late, files):
    tables = {name: table("15999,0.5\n" * (name in late)) for name in "ab"}
    known = {
        name: csvjet.read_csv(text, types={"v": "float64"} if name in late else None)
        for name, text in tables.items()
    }
    expected = pa.table(csvjet.query(sql, **known))
    csvjet.query(sql, **tables, output="out.arrow", chunk_size="16K")
    results = (
        pa.table(csvjet.query(sql, **tables, chunk_size="16K")),
        pa.table(csvjet.query(sql, **tables, stream=True)),
        pa.table(csvjet.query(sql, **{name: Pipe(text) for name, text in tables.items()})),
        pa.ipc.open_file(Path("out.arrow").read_bytes()).read_all(),
    )
    for result in results:
        assert result.schema == expected.schema
        assert difference(rows_of(result), rows_of(expected), is_ordered=False) is None


def test_each_table_is_read_once_unless_a_type_changes():
    sql = "select sum(a.v), sum(b.v) from a, b, a c where a.k = b.k and c.k = b.k"
    assert passes(csvjet.query(sql, a=table(), b=table(), stats=True)) == 2
    assert passes(csvjet.query(sql, a=table(), b=table("1,0.5\n"), stats=True)) <= 4


def test_late_types_in_many_tables_take_a_few_passes_each():
    names = [f"t{i}" for i in range(8)]
    sql = f"select sum(v) from ({' union all '.join(f'select v from {n}' for n in names)}) t"
    result = csvjet.query(sql, tables=dict.fromkeys(names, table("1,0.5\n")), stats=True)
    assert rows_of(pa.table(result)) == [(8 * (sum(range(10000, 10000 + ROWS)) + 0.5),)]
    assert passes(result) <= 2 * len(names) + 2


def test_a_column_whose_first_value_comes_late():
    sparse = ("k,v\n" + "1,\n" * 50000 + "2,10003\n").encode()
    result = csvjet.query("select a.k, b.k as j from a join b on a.v = b.v", a=sparse, b=table())
    assert rows_of(pa.table(result)) == [(2, 3)]


def test_a_dialect_that_is_revised_late():
    notes = ("k,note\n" + '1,"plain"\n' * 30000 + '2,"a \\"quoted\\", word"\n').encode()
    sql = "select note from n join a on n.k = a.k where a.v = 10002"
    for options in ({}, {"stream": True}):
        result = csvjet.query(sql, n=notes, a=table(), **options)
        assert rows_of(pa.table(result)) == [('a "quoted", word',)]


@pytest.mark.parametrize("codes", [b"k\n00731\n", table("00731,1\n")], ids=["early", "late"])
@pytest.mark.parametrize(
    "sql",
    [
        "select count(*) from a join c on a.k = c.k",
        "select count(*) from a where k in (select k from c)",
        "select count(*) from (select k from a intersect select k from c) t",
    ],
)
def test_keys_of_different_types_are_an_error_whose_advice_helps(sql, codes):
    with pytest.raises(csvjet.UsageError, match=r"SQL: at .*(int64.*string|string.*int64).*types"):
        csvjet.query(sql, a=table(), c=codes)
    result = csvjet.query(sql, a=table(), c=codes, types={"k": "int64"})
    assert rows_of(pa.table(result))[0][0] >= 1


def test_a_column_that_stays_text_cannot_be_ordered():
    with pytest.raises(csvjet.UsageError, match='"unknown" makes this column'):
        csvjet.query(
            "select max(b.v) from a join b on a.k = b.k", a=table(), b=table("1,unknown\n")
        )
