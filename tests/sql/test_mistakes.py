"""A mistake points at its place, and a statement past a limit is refused."""

import re

import pytest

import csvjet

TABLES = {"a": b"k,s\n1,x\n2,y\n", "b": b"k,n\n1,5\n1,6\n"}

# In each statement, ^ stands before the place that its error names.
MISTAKES = [
    ("select ^kk from a", 'nearest is "k"'),
    ("select ^k from a, b", "two tables have this column"),
    ("select ^c.k from a", "no table"),
    ("select ^a.n from a, b", "no column"),
    ("select * from a join ^c on a.k = c.k", "no table has this name"),
    ("select * from a join b ^where a.k = b.k", "expected `on`"),
    ("select * from a join b on ^a.s = b.k", "string on one side.*int64 on the other"),
    ("select * from a where k in (select k from b^", r"expected the \)"),
    ("select ^s, count(*) from a group by k", "group"),
    ("select * from a where ^sum(k) > 1", "aggregate"),
    ("select k from a order by ^3", "from 1 to 1"),
    ("select k from a ^union select k, n from b", "columns"),
    ("select s from a ^except select k from b", "string.*int64"),
    ("select * from a where k in ^(select k, n from b)", "one column"),
    ("select 'é' from a limit ^many", "whole number"),
    ("select 1; ^select 2", "only one statement"),
    ("with t as (select 1), ^t as (select 2) select * from t", "taken"),
    ("^delete from a", "not supported"),
    ("^", "select"),
    ("with ^recursive t as (select 1) select * from t", "not supported"),
    ("select * from a ^natural join b", "not supported"),
    ("select sum(k) ^over () from a", "window"),
    ("select 1^_000", "a number has only digits"),
    ("select 0^x10", "a number has only digits"),
    ("select k ^isnull from a", "no such operator"),
    ("select k from a where k > ^all (select k from b)", "not supported; use in or exists"),
    ("select k from a where (k^, s) in (select * from a)", "row of several values"),
    ("select ^median(k) from a", "function"),
]


@pytest.mark.parametrize(("marked", "cause"), MISTAKES)
def test_a_mistake_points_at_its_place(marked, cause):
    with pytest.raises(csvjet.UsageError) as raised:
        csvjet.query(marked.replace("^", ""), tables=TABLES)
    place = "at the end" if marked.endswith("^") else f"at character {marked.index('^') + 1},"
    assert re.match(f"SQL: {place}.*({cause})", str(raised.value)), str(raised.value)


def test_a_scalar_subquery_with_two_rows_fails():
    with pytest.raises(csvjet.DataError, match="character 8.*more than one row"):
        csvjet.query("select (select n from b where b.k = a.k) from a", tables=TABLES)


def joined(count):
    joins = "".join(f" join a t{i} on t{i}.k = t{i - 1}.k" for i in range(1, count))
    return f"select t0.k from a t0{joins}"


def nested(count):
    return "select k from (" * count + "select k from a" + ") t" * count


def correlated(count):
    starts = (
        f"select k from a t{i + 1} where t{i + 1}.k = t{i}.k and exists (" for i in range(count)
    )
    return f"select k from a t0 where exists ({''.join(starts)}select 1" + ")" * (count + 1)


def united(count):
    return " union ".join(["select 1", "select 2"] * (count // 2))


def doubled(count):
    """Without sharing, its plan would have 2 ** count scans."""
    tables = (f", t{i + 1} as (select k from t{i} union select k from t{i})" for i in range(count))
    return f"with t0 as (select k from a){''.join(tables)} select k from t{count}"


@pytest.mark.parametrize(
    ("statement", "within", "limit"),
    [
        (joined, 64, 64),
        (nested, 90, 200),
        (correlated, 30, 200),
        (united, 256, 512),
        (doubled, 60, 256),
    ],
)
def test_a_large_statement_runs_or_is_refused_by_its_limit(statement, within, limit):
    assert csvjet.query(statement(within), tables=TABLES).num_rows == 2
    with pytest.raises(csvjet.UsageError, match=f"SQL: at character .*{limit}"):
        csvjet.query(statement(20000), tables=TABLES)
