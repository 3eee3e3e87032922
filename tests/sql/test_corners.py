"""Statements that the random ones do not reach, against DuckDB; and those that must be refused."""

import re

import pytest

import csvjet

duckdb = pytest.importorskip("duckdb")
pa = pytest.importorskip("pyarrow")

from answers import difference, rows_of

TABLES = {
    "a": b"k,v,s\n1,10,x\n1,11,y\n2,20,x\n3,,z\n,40,\n5,10,y\n",
    "b": b"k,w,t\n1,9,x\n1,12,x\n2,20,\n2,20,y\n,7,z\n4,,x\n",
}

STATEMENTS = """
select 1 + 1, 'x'
select 1 where false
select count(*) from a, b
select count(*) from (select 1 from a limit 4)
select 1 from a having true
select a.*, b.t from a right join b on a.k = b.k
select * from a full join b on a.v < b.w and a.k = 1
select * from a left join b on a.k = 1
select * from a left join (select k, 1 one, coalesce(w, 0) z from b) c on a.k = c.k
select * from a left join b on coalesce(a.k, 0) = coalesce(b.k, 0) where coalesce(b.k, 0) = 0
select * from a left join (b join a c on b.k = c.k) on a.v = c.v
select * from a left join b on a.k = b.k and b.w in (select v from a)
select * from a join b on a.k = b.k and a.v = b.k + 9 join a c on c.k = b.k and c.k = a.k
select * from a, b where a.k = b.k and a.v = b.k * 10 and a.k < 2
select * from a, b, a c where a.k = b.k and c.v = b.k + 9 and c.k = b.k and c.k + 0 = a.k
select * from a, b where (a.k = b.k and s = 'x' and w > 9) or (a.k = b.k and s = 'y' and w < 10)
select * from ((select k from a) union (select k from b)) u join ((select k from b) c cross join a) on u.k = c.k
select x, q.s from a q(x) where x > 1
with c(x, y) as (select k, v from a), d as (select * from c) select * from c, d e, d where c.x = d.x and e.y = d.y
with a as (select k + 1 k from a) select * from a where k in (with a as (select 2 k) select k from a)
with unused as (select * from b) select count(*) from a
select k, (select count(*) from b where b.k = a.k) from a
select k, (select count(*) + a.v from b where b.k = a.k having count(*) < 2) from a
select k, (select count(distinct w) from b where b.k = a.k and b.w > a.v) from a
select k, (select sum(w) from b where b.w < a.v or a.v is null) from a
select k, (select count(*) from b where coalesce(a.k, 4) > b.k) from a
select k, (select max(w) from b where a.v > 10) from a
select k, (select distinct t from b where b.k = a.k and b.k < 2) from a
select k, (select w + a.v from b where b.k = a.k and w = 9) from a
select k, (select sum(w) from b where b.k = a.k group by b.k) from a
select k, (select w from b order by w limit 1) from a
select k, exists (select count(*) from b where b.k = a.k) from a
select k, exists (select * from b where b.k = a.k limit 1), exists (select * from b limit 0) from a
select k, exists (select t from b where b.k = a.k group by t having sum(w) > a.v) from a
select k, 0 in (select count(*) from b where b.k = a.k having count(*) < 1) from a
select k, v in (select w from b), v not in (select w from b where b.k = a.k and w > 9) from a
select k, v not in (select w from b where w > v), null in (select w from b where false) from a
select k, k in ((select k from b)), k not in (((select k from b where false))) from a
select k from a where 20 in (select w from b where b.k = a.k) or not exists (select * from b where t = s)
select k from a where exists (select * from b join a c on c.k = b.k and c.v = a.v)
select k from a where exists (select * from b where b.k = a.k and w in (select v from a c where c.k = b.k))
select k from a where k in (select k from b union all select 5)
select k, sum(v), (select min(w) from b where b.k = a.k) from a group by k
select k, sum((select min(w) from b where b.k = a.k)) from a group by k
select k from a group by k having sum(v) in (select w from b where b.k = a.k)
select s, count(distinct k), count(distinct v), sum(distinct v), avg(v), count(*) from a group by s
select count(distinct k), count(distinct s), count(*), min(s) from a where false
select k from a union all select w from b union select 1.5 except select 2
select k from a except all select k from b intersect all select k from a
select * from (select k, v from a union all select k, w from b) where k = 1
select * from (select k, count(*) n from a group by k) where k > 1 and n = 1
select * from (select count(*) n from a) where 1 = 0
select * from (select * from a order by v desc limit 3) where k > 1
select a.k from a, b where a.k = b.k order by k desc limit 3
(select k from a order by k limit 4) order by k desc limit 2
select k from a union select k from b order by k
select * from a, b limit 0
""".strip().splitlines()

REFUSED = [
    ("select k from a, b", "character 8, `k`: two tables have this column"),
    ("select c.k from a", 'no table here is called "c"'),
    ("select c.* from a", 'no table here is called "c"'),
    ("select ww from a, b", 'the nearest is "w"'),
    ("select k", "no `from`"),
    ("select * from a, b join a c on a.k = c.k", 'no table here is called "a"'),
    ("select v from a group by k", '`v`: "v" must be in group by'),
    ("select k from a where sum(v) > 1", "an aggregate may stand only in select, having"),
    ("select distinct k from a order by v", "sort only by what is selected"),
    ("select (select k, w from b) from a", "must have one column, not 2"),
    ("select k from a union select k, w from b", "`union`: the left side has 1 columns"),
    ("select * from a q(w, x, y, z)", "4 names for only 3 columns"),
    ("with c as (select 1), c as (select 2) select 1", "character 23, `c`: this name is taken"),
    ("select (select w from b where b.k = a.k limit 1) from a", "outer select is not supported"),
    ("select (select min(w) from b where w = v) from a group by k", "must be keys"),
    (
        "select * from a where exists (select * from b where exists (select * from b where w = v))",
        "directly round it",
    ),
    ("select * from a natural join b", "`natural` is not supported"),
    ("select * from a semi join b on a.k = b.k", "`semi` is not supported"),
    ("select * from a join b using (k)", "`using` is not supported"),
    ("select * from a, lateral (select 1)", "`lateral` is not supported"),
    ("select * from a limit 1 offset 1", "`offset` is not supported"),
    ("select * exclude (k) from a", "`exclude` is not supported"),
    ("select distinct on (k) v from a", "`distinct on` is not supported"),
    ("select k from a group by all", "`all` is not supported"),
    ("with recursive c as (select 1) select 1", "`recursive` is not supported"),
    ("delete from a", "`delete` is not supported"),
    ("select * from read_csv('a')", "table functions"),
    ("select * from a limit -1", "a whole number"),
    ("select 1; select 2", "only one statement"),
    (" union ".join(["select 1"] * 257), "only 512 selects"),
    ("select 1 from " + ", ".join(["a"] * 65), "only 64 tables"),
    (" union ".join(["select 1 from a, b"] * 129), "only 256 tables"),
    ("select * from " + "(" * 201 + "a" + ")" * 201, "nest only 200 deep"),
]


@pytest.fixture(scope="module")
def database():
    connection = duckdb.connect(config={"threads": 1})
    for name, text in TABLES.items():
        connection.register(name, pa.table(csvjet.read_csv(text)))
    return connection


def run(sql, **options):
    named = {name: text for name, text in TABLES.items() if re.search(rf"\b{name}\b", sql)}
    return csvjet.query(sql, tables=named, backend="cpu", **options)


@pytest.mark.parametrize("sql", STATEMENTS)
def test_statement(sql, database):
    expected = database.execute(sql).fetchall()
    is_ordered = "order by" in sql.rpartition(")")[2]
    for fuse in (True, False):
        assert difference(rows_of(pa.table(run(sql, fuse=fuse))), expected, is_ordered) is None


@pytest.mark.parametrize(("sql", "cause"), REFUSED, ids=lambda text: text[:40])
def test_refusal(sql, cause):
    with pytest.raises(csvjet.UsageError, match=re.escape(cause)):
        run(sql)


def test_a_scalar_subquery_with_two_rows_fails_only_if_a_row_meets_them():
    sql = "select (select w from b where b.k = a.k) from a"
    with pytest.raises(csvjet.DataError, match="character 8.*more than one row"):
        run(sql)
    assert rows_of(pa.table(run(sql + " where k > 2"))) == [(None,), (None,)]


@pytest.mark.parametrize(
    ("sql", "expected"),
    [
        (" union all ".join(["select k from a where k = 2"] * 256), [(2,)] * 256),
        ("select " + " + ".join(["(select 1)"] * 100), [(100,)]),
        (
            "select count(*) from a t0 "
            + " ".join(f"join a t{i + 1} on t{i}.v = t{i + 1}.v and t{i}.k = 2" for i in range(63)),
            [(1,)],
        ),
        (
            "with t0 as (select 1 k) "
            + " ".join(
                f", t{i + 1} as (select x.k from t{i} x join t{i} y on x.k = y.k)"
                for i in range(100)
            )
            + " select * from t100",
            [(1,)],
        ),
    ],
    ids=["unions", "subqueries", "joins", "doubling"],
)
def test_statements_near_the_limits(sql, expected):
    assert rows_of(pa.table(run(sql))) == expected


def test_a_product_comes_in_batches_of_bounded_size_and_stops_at_its_limit():
    numbers = b"n\n" + b"".join(b"%d\n" % n for n in range(1000))
    sql = "select x.n, y.n from t x, (select * from t limit 500) y"
    table = pa.table(csvjet.query(sql, t=numbers, memory_limit="16M"))
    assert table.num_rows == 500_000
    assert max(batch.num_rows for batch in table.to_batches()) < 250_000
    endless = "select 1 from t a, t b, t c, t d, t e limit 3"
    assert pa.table(csvjet.query(endless, t=numbers)).num_rows == 3


def test_the_keys_take_distinct_aggregates():
    table = csvjet.read_csv(TABLES["a"], select="s, count(distinct v), count(*)", group_by="s")
    assert rows_of(pa.table(table)) == [("x", 2, 2), ("y", 2, 2), ("z", 0, 1), (None, 1, 1)]


@pytest.mark.parametrize(
    ("sql", "expected"),
    [
        ("select n from 'lake' where year = 2025 and n > 0", [(2,)]),
        ("select n from a join 'lake' l on k = n where l.year > 2024 and k in (select 2)", [(2,)]),
        ("select count(*) from (select * from 'lake' where not (year = 2024 or n = 3))", [(1,)]),
        ("select n from a left join 'lake' on k = n where year is null or year = 2025", None),
        ("select x.n from 'lake' x, 'lake' y where x.year = 2025", None),
    ],
)
def test_where_skips_folders_if_it_filters_all_their_rows(sql, expected, files):
    """One file is malformed, so a statement that cannot skip it has no result."""
    files({"lake/year=2024/a.csv": 'n\n1\n"unclosed\n', "lake/year=2025/a.csv": "n\n2\n"})
    if expected:
        assert rows_of(pa.table(run(sql))) == expected
    else:
        with pytest.raises(csvjet.DataError, match="year=2024"):
            run(sql)
