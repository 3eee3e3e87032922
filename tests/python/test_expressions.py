"""Expressions beside DuckDB's answers, and the edges at which they fail.

EXPRESSION_CASES and OPENCL_EXPRESSION_CASES raise the counts; each of the latter costs a build.
"""

import os
import random
from datetime import date, datetime, timedelta
from decimal import Decimal

import pytest
from random_expressions import COLUMNS, DEVICE_FORMS, random_expression, random_rows
from test_queries import cpu_backends, duckdb_with, opencl, same_value  # noqa: F401

import csvjet

CASES = int(os.environ.get("EXPRESSION_CASES", "60"))
OPENCL_CASES = int(os.environ.get("OPENCL_EXPRESSION_CASES", "1"))
TYPES = {name: column[0] for name, column in COLUMNS.items()}


@pytest.fixture(scope="module")
def table(tmp_path_factory):
    path = tmp_path_factory.mktemp("expressions") / "table.csv"
    path.write_text(random_rows(random.Random(0), 600), encoding="utf-8")
    return path, duckdb_with(path, {name: column[1] for name, column in COLUMNS.items()})


def check_random_expressions(table, seed, backend):
    path, connection = table
    chance, for_device = random.Random(seed), backend["backend"] == "opencl"
    items = [random_expression(chance, family, 3, for_device) for family in DEVICE_FORMS]
    where = "true" if seed % 3 < 2 else random_expression(chance, "truth", 2, for_device)
    ours = csvjet.read_csv(path, types=TYPES, select=", ".join(items), where=where, **backend)
    theirs = connection.execute(f"select {', '.join(items)} from t where {where}").fetchall()
    assert ours.num_rows == len(theirs), (seed, where)
    for item, column, expected in zip(items, ours.to_arrow().columns, zip(*theirs)):
        for value, wanted in zip(column.to_pylist(), expected):
            assert same_value(value, wanted), f"seed {seed}: {item}"


def test_random_expressions_on_the_cpu(table, cpu_backends):  # noqa: F811
    for seed in range(CASES):
        check_random_expressions(table, seed, random.Random(seed).choice(cpu_backends))


def test_random_expressions_on_opencl(table, opencl):  # noqa: F811
    for seed in range(OPENCL_CASES):
        check_random_expressions(table, seed, opencl)


def values_of(expression, text="n,s\n1,7\n9223372036854775807,x\n", **options):
    table = csvjet.read_csv(text.encode(), select=expression, backend="cpu", **options)
    return table.to_arrow().column(0).to_pylist()


def test_every_day_of_four_centuries():
    days = [date(1899, 1, 1) + timedelta(n) for n in range(146097 + 800)]
    parts = "extract(year from d) * 10000 + extract(month from d) * 100 + extract(day from d)"
    text = "d\n" + "\n".join(map(str, days))
    assert values_of(parts, text) == [day.year * 10000 + day.month * 100 + day.day for day in days]


@pytest.mark.parametrize(
    ("expression", "expected"),
    [
        ("case when n < 9 then n + 1 else 0 end", [2, 0]),
        ("case when s = 'x' then 0 when s::int = 7 then 1 end", [1, 0]),
        ("case when n > 0 then n else cast('x' as int) end", [1, 2**63 - 1]),
        ("coalesce(nullif(n, 1), cast(s as int))", [7, 2**63 - 1]),
        ("cast(nullif(s, 'x') as tinyint)", [7, None]),
        ("case when n = 1 then null when n = 2 then null end + 1", [None, None]),
        ("substring('abc', n, n)", ["a", ""]),
        ("substring('abc', -n, -n)", ["b", ""]),
        ("substring('abc', -n)", ["c", "abc"]),
        ("n /* a /* nested */ comment */ % 2 -- another\n", [1, 1]),
    ],
)
def test_values_by_row(expression, expected):
    assert values_of(expression) == expected


NINES = "9" * 38


@pytest.mark.parametrize(
    ("expression", "expected"),
    [
        ("date '1998-12-01' - interval '90' day (3)", datetime(1998, 9, 2)),
        ("date '2024-02-29' + interval 1 year", datetime(2025, 2, 28)),
        ("extract(year from date '0001-01-01' - interval 12 months)", 0),
        ("extract(isoyear from date '0001-01-01' - 366)", -1),
        ("case when n = 0 then date '2024-01-01' else '2024-01-02' end", date(2024, 1, 2)),
        ("'2024-01-01 23:00:00.50-02'::timestamptz::text", "2024-01-02 01:00:00.5+00"),
        ("'2024-01-01 23:00-02'::timestamp without time zone", datetime(2024, 1, 1, 23)),
        (
            "'1969-12-31 10:00:00.1234567'::timestamp_ns::timestamp::text",
            "1969-12-31 10:00:00.123457",
        ),
        ("'-128.4'::tinyint", -128),
        ("'18446744073709551615'::ubigint", 2**64 - 1),
        (f"'{NINES}.4'::decimal(38)", Decimal(NINES)),
        ("'0.0005'::decimal", Decimal("0.001")),
        ("'1e-999'::decimal", 0),
        ("1e20::decimal(38,0)", 10**20),
        ("round(0.145, 1)", Decimal("0.1")),
        (f"round(0.{NINES}, -1)", 0),
        ("round(-2.5e0)", -3),
        ("round(0.49999999999999994e0)::text", "0.0"),
        ("round(1e308, 5)", 1e308),
        ("2.5e0::int", 2),
        ("1e-45::real::double", 2.0**-149),
        ("0.1::real::text", "0.1"),
        ("' Yes'::bool", True),
        ("upper('ıÿ') || lower('İΣ')", "IŸiσ"),
        ("1 || 2 + 3", "15"),
    ],
)
def test_edges(expression, expected):
    assert values_of(expression)[0] == expected


@pytest.mark.parametrize(
    "cast",
    [
        "cast(s as integer)",
        "n::int",
        "128::tinyint",
        "(-1)::ubigint",
        "9.995::decimal(3,2)",
        f"'{NINES}.5'::decimal(38)",
        "'1e999999999'::decimal",
        "'nan'::double::bigint",
        "1e39::real",
        "'1e400'::double",
        "'1,000'::int",
        "''::int",
        "'01/02/2024'::date",
        "'2023-02-29'::date",
        "'2300-01-01'::timestamp_ns",
        "date '2300-01-01'::timestamp_ns",
        "'on'::bool",
    ],
)
def test_an_error_points_at_the_cast_that_failed(cast):
    with pytest.raises(csvjet.DataError) as caught:
        values_of(f"n,\ncase when ({cast}) is null then 1 end")
    assert f"line 2, character 12, `{cast}`: a value does not convert" in str(caught.value)


@pytest.mark.parametrize(
    "expression",
    [
        "cast(n + 1 as varchar)",
        "case when n + 1 > 0 then 1 else 2 end",
        "coalesce(n + 1, 0)",
        "abs(-n - 1)",
        "round(n, -1)",
        "date '9999-12-31' + interval 1 day",
        "date '2024-01-01' - interval (n) month",
    ],
)
def test_overflows(expression):
    with pytest.raises(csvjet.DataError, match="overflow"):
        values_of(expression)


@pytest.mark.parametrize("where", ["s::int = 7 and s <> 'x'", "nullif(s, 'x') = s and s::int = 7"])
def test_a_condition_that_drops_a_row_hides_a_failure_in_another(where):
    assert values_of("n", where=where) == [1]


@pytest.mark.parametrize(
    ("expression", "message"),
    [
        ("sqrt(n)", "`sqrt`: the only functions"),
        ("s ilike 'a'", "`ilike`: there is no such operator"),
        ("sum(n) over ()", "`over`: there are no window functions"),
        ("sum(n) filter (where n > 1)", "`filter`: an aggregate takes no filter"),
        ("n::json", "`json`: a cast takes"),
        ("n::int8", "write bigint or tinyint"),
        ("n::decimal(39)", "precision from 1 to 38"),
        ("n::date", "int64 cannot be cast to date"),
        ("coalesce(n, s)", "int64 and string have no common type"),
        ("case when n then 1 end", "needs true or false"),
        ("case when true then 1", "expected when, else or end"),
        ("lower(n)", "needs text, not int64"),
        ("round(1.5, n)", "whole number from -38 to 38"),
        ("extract(century from n)", "`century`: extract takes"),
        ("extract(year from time '9:30')", "needs a date or a timestamp, not time"),
        ("2 * interval 1 day", "`interval`: an interval may only be added"),
        ("date '2024-01-01' + interval '1.5' day", "needs a whole number"),
        ("date '2024-01-01' + interval '1 day 2 hours'", "a whole number of one unit"),
        ("n /* open", "this comment is never closed"),
        ("case when " * 300, "nest only 200 deep"),
    ],
    ids=lambda text: text[:40],
)
def test_refusals(expression, message):
    with pytest.raises(csvjet.UsageError) as caught:
        values_of(expression)
    assert message in str(caught.value)


def test_long_chains_need_no_stack():
    branches = " ".join(f"when {i} then {i + 1}" for i in range(3000))
    assert values_of(f"case n {branches} else 0 end") == [2, 0]


def test_new_text_can_be_grouped_and_sorted():
    text = "s\n" + "".join(f"{'aAbB'[i % 4]}{'-' * 20}\n" for i in range(5000))
    options = {"group_by": "upper(s)", "sort_by": "upper(s) desc", "chunk_size": "16K"}
    expected = [f"{letter}{'-' * 20}!2500" for letter in "BA"]
    assert values_of("min(s || '!') || count(*)", text, **options) == expected


@pytest.mark.filterwarnings("ignore::csvjet.Notice")
def test_numbers_that_stayed_text_are_not_ordered_through_a_choice():
    text = "s\n" + "9\n100\n" * 50 + "oops\n"
    with pytest.raises(csvjet.UsageError, match="oops"):
        values_of("max(case when s <> 'oops' then trim(s) end)", text)
    assert values_of("max(nullif(s, 'oops')::int)", text) == [100]
