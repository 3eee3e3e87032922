"""A table of awkward values, and random predicates of Polars on it."""

import math
import operator
from datetime import date, datetime, time, timezone
from decimal import Decimal

import polars

_REALS = [0.0, -0.0, 0.1, 0.5, -3.0, 2.0**53, 1e-45, 3e38, math.inf, -math.inf, math.nan]
_WORDS = [
    "",
    "a",
    "A",
    "ab",
    "a b",
    "é",
    "z",
    "10",
    "9",
    "it's",
    "a%",
    "a_",
    "!",
    "\\",
    '"',
    "a\nb",
]
_WORDS += ["' or true --", "a.", "2026-03-02", "null"]
_MOMENTS = [
    datetime(1969, 12, 31, 23, 59, 59, 999999),
    datetime(2026, 3, 2),
    datetime(2026, 3, 2, 8),
]
# By the type of their column.
VALUES = {
    "bool": [False, True],
    "int8": [-128, -1, 0, 3, 127],
    "int64": [-(2**63), -1, 0, 3, 2**53, 2**53 + 1, 2**63 - 1],
    "uint64": [0, 3, 2**63, 2**64 - 1],
    "float32": _REALS,
    "float64": [*_REALS, 5e-324, 0.1 + 2**-56, 1.7e308],
    "decimal(38,2)": list(map(Decimal, ["-0.01", "0", "0.1", "3", "9" * 36 + ".99"])),
    "date": [date(1, 1, 1), date(1969, 12, 31), date(2026, 3, 2), date(9999, 12, 31)],
    "time": [time(0), time(8, 14), time(23, 59, 59, 999999)],
    "timestamp": _MOMENTS,
    "timestamp(ns)": _MOMENTS,
    "timestamp_tz": [moment.replace(tzinfo=timezone.utc) for moment in _MOMENTS],
    "string": _WORDS,
    "category": _WORDS,
}
# Two of each type, under names that SQL must quote.
TYPES = {f"{name} {mark}": name for name in VALUES for mark in ("a", 'b"')}
_NUMBERS = [name for name in VALUES if name.startswith(("int", "uint", "float", "decimal"))]
_COMPARISONS = [operator.eq, operator.ne, operator.lt, operator.le, operator.gt, operator.ge]
_COMPARISONS += [polars.Expr.eq_missing, polars.Expr.ne_missing]


def table_text(chance, rows):
    def field(value):
        return "" if value is None else '"' + str(value).replace('"', '""') + '"'

    lines = [["row", *TYPES]]
    lines += (
        [row, *(chance.choice([None, *VALUES[t]]) for t in TYPES.values())] for row in range(rows)
    )
    return "".join(",".join(map(field, line)) + "\n" for line in lines).encode()


def _test(chance):
    name = chance.choice(list(TYPES))
    own = other = TYPES[name]
    column = polars.col(name)
    if own in _NUMBERS and chance.random() < 0.3:
        other = chance.choice(_NUMBERS)
    values = [chance.choice(VALUES[other]) for _ in range(3)]
    first, second = polars.lit(values[0]), polars.lit(values[1])
    compare = chance.choice(_COMPARISONS)
    ways = [
        lambda: compare(column, first),
        lambda: compare(first, column),
        lambda: compare(column, polars.col(f"{other} a")),
        lambda: column.is_between(first, second, chance.choice(["both", "left", "right", "none"])),
        lambda: column.is_in(
            values[: chance.randrange(4)] + [None] * chance.randrange(2),
            nulls_equal=chance.random() < 0.2,
        ),
        chance.choice(
            [column.is_null, column.is_not_null, lambda: compare(column, polars.lit(None))]
        ),
    ]
    if own == "bool":
        ways += [lambda: column] * 3
    if own.startswith("float"):
        ways += [column.is_nan, column.is_not_nan, column.is_finite, lambda: column + 1 > first]
    if own == "string":
        text, word = column.str, values[0]
        ways += [lambda: text.starts_with(word), lambda: text.ends_with(word)] * 2
        ways += [lambda: text.contains(word, literal=True), lambda: text.contains(word)] * 2
    return chance.choice(ways)()


def predicate(chance, depth):
    if not depth:
        return _test(chance)
    if chance.random() < 0.3:
        return ~predicate(chance, depth - 1)
    combine = chance.choice([operator.and_, operator.or_] * 3 + [operator.xor])
    return combine(predicate(chance, depth - 1), predicate(chance, chance.randrange(depth)))
