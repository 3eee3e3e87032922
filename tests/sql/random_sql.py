"""Random statements with joins, subqueries and set operations, and tables to run them on.

Every table, derived ones too, has the columns k and j (integers), s (text) and d (a decimal), so
that any of them can stand wherever another can.
"""

from __future__ import annotations

import random
from decimal import Decimal

COLUMNS = {"k": "int", "j": "int", "s": "text", "d": "decimal"}
TABLES = ("a", "b", "c")
WORDS = ("a", "b", "ab", "B", "é", "x y", "a text of more than fifteen bytes", "ship")
COMPARISONS = ("=", "<>", "<", "<=", ">", ">=")
SET_OPERATIONS = tuple(
    f"{name}{kind}" for name in ("union", "intersect", "except") for kind in ("", " all")
)


def make_rows(rng: random.Random, is_large: bool) -> list[tuple]:
    """A large table has many keys, so that its joins stay small."""
    count = rng.choice((40, 1500, 4000) if is_large else (1, 8, 20, 30, 45))
    count *= rng.random() > 0.05
    keys = 3000 if is_large else rng.choice((2, 6, 30))
    null_share = rng.choices((0, 0.1, 0.5, 1), weights=(8, 8, 3, 1))[0]
    skew = rng.choice((0, 0.01 if is_large else 0.6))
    spread = rng.choice((1, 1, 1, 10**15 + 1))

    def perhaps(value, share=0.1):
        return None if rng.random() < share else value

    rows = [
        (
            perhaps(1 if rng.random() < skew else rng.randrange(-1, keys), null_share),
            perhaps(rng.randrange(5)),
            perhaps(rng.choice(WORDS)),
            perhaps(Decimal(rng.randrange(-4, 12) * 50) / 100),
        )
        for _ in range(count)
    ]
    return [(k * spread if k and k % 7 == 0 and k < 50 else k, *rest) for k, *rest in rows]


class Writer:
    """Writes one statement. With `is_large`, tables meet only on k."""

    def __init__(self, rng: random.Random, is_large: bool) -> None:
        self.rng = rng
        self.is_large = is_large
        self.tables = list(TABLES)
        self.aliases = 0
        self.items_left = 6

    def chance(self, share: float) -> bool:
        return self.rng.random() < share

    def column(self, scope: list[str], kind: str) -> str:
        name = self.rng.choice([name for name, its in COLUMNS.items() if its == kind])
        return f"{self.rng.choice(scope)}.{name}"

    def constant(self, kind: str) -> str:
        if kind == "text":
            return f"'{self.rng.choice(WORDS)}'"
        return str(self.rng.randrange(5)) + (".5" if kind == "decimal" else "")

    def value(self, scope: list[str], kind: str) -> str:
        column = self.column(scope, kind)
        if self.chance(0.75):
            return column
        constant = self.constant(kind)
        return self.rng.choice(
            (
                f"coalesce({column}, {constant})",
                f"nullif({column}, {constant})",
                f"case when {self.test(scope)} then {column} else {constant} end",
                f"({column} || {constant})" if kind == "text" else f"({column} + {constant})",
            )
        )

    def kind(self) -> str:
        return self.rng.choice(("int", "int", "int", "text", "decimal"))

    def test(self, scope: list[str]) -> str:
        kind = self.kind()
        column = self.column(scope, kind)
        listed = f"{self.constant(kind)}, {self.constant(kind)}"
        return self.rng.choice(
            (
                f"{column} {self.rng.choice(COMPARISONS)} {self.constant(kind)}",
                f"{column} {self.rng.choice(COMPARISONS)} {self.column(scope, kind)}",
                f"{column} is {self.rng.choice(('', 'not ', 'not '))}null",
                f"{column} {self.rng.choice(('', 'not ', 'not '))}in ({listed})",
            )
        )

    def link(self, left: list[str], right: list[str]) -> str:
        """Equalities between two sides, and perhaps a further test."""
        parts = []
        if self.is_large or self.chance(0.5):
            parts.append(f"{self.rng.choice(left)}.k = {self.rng.choice(right)}.k")
        while not parts or self.chance(0.12):
            kind = self.kind()
            other = "decimal" if kind == "int" and self.chance(0.1) else kind
            parts.append(f"{self.value(left, kind)} = {self.value(right, other)}")
        if self.chance(0.25):
            kind, comparison = self.kind(), self.rng.choice(COMPARISONS)
            parts.append(f"{self.column(left, kind)} {comparison} {self.column(right, kind)}")
        if self.chance(0.2):
            parts.append(self.test(self.rng.choice((left, right))))
        return " and ".join(parts)

    def aggregate(self, scope: list[str], kind: str) -> str:
        value = self.value(scope, kind)
        choices = [f"min({value})", f"max({value})"]
        if kind == "int":
            other = self.column(scope, self.kind())
            choices += ["count(*)", f"count({other})", f"count(distinct {other})"]
            choices.append(f"sum({self.rng.choice(scope)}.j)")
        elif kind == "decimal":
            choices.append(f"sum({value})")
        return self.rng.choice(choices)

    def item(self, depth: int) -> tuple[str, str]:
        self.aliases += 1
        self.items_left -= 1
        alias = f"t{self.aliases}"
        if depth and self.items_left > 0 and self.chance(0.25):
            return f"({self.table(depth - 1)}) as {alias}", alias
        return f"{self.rng.choice(self.tables)} {alias}", alias

    def source(self, depth: int, most: int) -> tuple[str, list[str], list[str]]:
        """FROM's text, its aliases, and conditions for WHERE."""
        text, alias = self.item(depth)
        scope, conditions = [alias], []
        uses_commas = self.chance(0.25)
        while len(scope) < most and self.items_left > 0 and self.chance(0.55):
            item, alias = self.item(depth)
            if not self.is_large and len(scope) == 1 and self.chance(0.12):
                text += self.rng.choice(
                    (f" cross join {item}", f" join {item} on {scope[0]}.j < {alias}.j")
                )
            elif uses_commas:
                text += f", {item}"
                conditions.append(self.link(scope, [alias]))
            else:
                join = self.rng.choice(
                    ("join", "inner join", "left join", "left join", "full join")
                )
                text += f" {join} {item} on {self.link(scope, [alias])}"
            scope = [*scope, alias]
        return text, scope, conditions

    def inner(self, outer: list[str], depth: int, is_correlated: bool) -> tuple[str, list[str]]:
        """A subquery from FROM on."""
        text, scope, conditions = self.source(depth - 1, 2)
        if is_correlated:
            conditions.append(self.link(outer, scope))
        return f"from {text}{self.where(scope, conditions, depth - 1)}", scope

    def scalar(self, outer: list[str], kind: str, depth: int) -> str:
        rest, scope = self.inner(outer, depth, self.chance(0.6))
        return f"(select {self.aggregate(scope, kind)} {rest})"

    def subquery_test(self, outer: list[str], depth: int) -> str:
        kind, form, negation = self.kind(), self.rng.randrange(3), self.rng.choice(("", "not "))
        if form == 0:
            return f"{negation}exists (select * {self.inner(outer, depth, self.chance(0.9))[0]})"
        if form == 1:
            rest, scope = self.inner(outer, depth, self.chance(0.25))
            return (
                f"{self.value(outer, kind)} {negation}in (select {self.value(scope, kind)} {rest})"
            )
        comparison = self.rng.choice(COMPARISONS)
        return f"{self.value(outer, kind)} {comparison} {self.scalar(outer, kind, depth)}"

    def condition(self, scope: list[str], depth: int) -> str:
        has_subquery = depth > 0 and self.items_left > 0 and self.chance(0.55)
        test = self.subquery_test(scope, depth) if has_subquery else self.test(scope)
        if self.chance(0.2):
            return f"({test} or {self.test(scope)})"
        return f"not ({test})" if self.chance(0.08) else test

    def where(self, scope: list[str], conditions: list[str], depth: int) -> str:
        while self.chance(0.35 if depth > 0 else 0.15):
            conditions = [*conditions, self.condition(scope, depth)]
        return " where " + " and ".join(conditions) if conditions else ""

    def select(self, depth: int) -> str:
        text, scope, conditions = self.source(depth, 3)
        rest = f"from {text}{self.where(scope, conditions, depth)}"
        values = {name: self.value(scope, kind) for name, kind in COLUMNS.items()}
        if self.is_large:
            values["k"] = f"{self.rng.choice(scope)}.k"
        if self.chance(0.3):
            keys = [name for name in COLUMNS if self.chance(0.4) or (self.is_large and name == "k")]
            for name, kind in COLUMNS.items():
                values[name] = values[name] if name in keys else self.aggregate(scope, kind)
            if keys:
                rest += " group by " + ", ".join(values[name] for name in keys)
            if self.chance(0.3):
                rest += f" having {self.aggregate(scope, 'int')} > {self.constant('int')}"
        elif depth > 0 and self.items_left > 0 and self.chance(0.15):
            name = self.rng.choice("jsd")
            values[name] = self.scalar(scope, COLUMNS[name], depth)
        items = ", ".join(f"{value} as {name}" for name, value in values.items())
        return f"select {'distinct ' * self.chance(0.15)}{items} {rest}"

    def table(self, depth: int) -> str:
        text = self.select(depth)
        while self.items_left > 0 and self.chance(0.18):
            other = self.select(depth)
            if self.chance(0.5):  # whole rows rarely agree, unless both sides are plain
                other = f"select k, j, s, d from {self.rng.choice(self.tables)}"
            text += f" {self.rng.choice(SET_OPERATIONS)} {other}"
        return text + (self.order() if self.chance(0.1) else "")

    def order(self) -> str:
        """By every column, so that a limit keeps the same rows in any engine."""
        keys = (name + self.rng.choice(("", " desc")) for name in self.rng.sample("1234", 4))
        return f" order by {', '.join(keys)} limit {self.rng.choice((0, 1, 7, 7, 30, 500))}"

    def statement(self) -> str:
        start = ""
        if self.chance(0.2):
            start = f"with w as ({self.table(1)}) "
            self.tables += ["w", "w"]
            self.items_left += 2
        return start + self.table(2)
