"""A random table, and random queries on it: as csvjet's options, and as SQL with the same order."""

from collections import namedtuple
from datetime import date, timedelta

Column = namedtuple("Column", "type sql_type family make")

WORDS = [
    "",
    "a",
    "ab",
    "abc",
    "b%",
    "é",
    "éa",
    "it's",
    "a long shared start 1",
    "a long shared start 2",
]


def day(chance):
    return date(1969, 12, 20) + timedelta(chance.randrange(30))


def quoted_word(chance):
    return f'"{chance.choice(WORDS)}"'


def eighths(chance):
    """Their sums are exact in any order."""
    return chance.randint(-40, 40) / 8


COLUMNS = {
    "n": Column("int64", "bigint", "integer", None),
    "tiny": Column("int8", "bigint", "integer", lambda c: c.randint(-3, 3)),
    "mid": Column("uint16", "bigint", "integer", lambda c: c.randrange(700)),
    "wide": Column("int32", "bigint", "integer", lambda c: c.randint(-9999, 9999)),
    "money": Column(
        "decimal(9,2)", "decimal(24,2)", "decimal", lambda c: c.randint(-500, 500) / 100
    ),
    "rate": Column("decimal(25,3)", "decimal(25,3)", "decimal", lambda c: c.randrange(50) / 1000),
    "huge": Column("uint64", "ubigint", "huge", lambda c: 2 ** c.choice([1, 63]) + c.randrange(5)),
    "x": Column("float64", "double", "real", lambda c: eighths(c) if c.random() < 0.999 else "nan"),
    "y": Column("float32", "double", "real", eighths),
    "flag": Column("bool", "boolean", "bool", lambda c: c.random() < 0.5),
    "d": Column("date", "date", "date", day),
    "ts": Column(
        "timestamp", "timestamp", "timestamp", lambda c: f"{day(c)} {c.randrange(2):02}:00:00"
    ),
    "s": Column("string", "varchar", "text", quoted_word),
    "v": Column("string_view", "varchar", "text", quoted_word),
}
NUMBERS = ["integer", "decimal", "real"]
FAMILIES = sorted({column.family for column in COLUMNS.values()})


def random_rows(chance, count):
    lines = [",".join(COLUMNS)]
    for row in range(count):
        makers = [column.make for column in COLUMNS.values() if column.make]
        values = [str(make(chance)) if chance.random() < 0.9 else "" for make in makers]
        lines.append(",".join([str(row), *values]))
    return "\n".join(lines) + "\n"


class Expressions:
    def __init__(self, chance, with_views):
        self.chance = chance
        self.names = [name for name in COLUMNS if with_views or name != "v"]

    def column(self, family):
        return self.chance.choice([name for name in self.names if COLUMNS[name].family == family])

    def literal(self, family):
        chance = self.chance
        return {
            "integer": str(chance.randint(-3, 9)),
            "decimal": f"{chance.randint(-12, 12) / 4:.2f}",
            "huge": str(2**63 + chance.randrange(5)),
            "real": f"{eighths(chance)}e0",
            "bool": chance.choice(["true", "false"]),
            "date": f"date '{day(chance)}'",
            "timestamp": f"timestamp '{day(chance)} 01:00:00'",
            "text": "'" + chance.choice(WORDS).replace("'", "''") + "'",
        }[family]

    def operand(self, family, depth):
        return self.literal(family) if self.chance.random() < 0.5 else self.value(family, depth)

    def value(self, family, depth=2):
        chance = self.chance
        if not depth or chance.random() < 0.35:
            return self.column(family)
        if family == "bool":
            return f"({self.condition(depth - 1)})"
        if family == "date":
            return f"({self.column('date')} {chance.choice('+-')} {chance.randrange(400)})"
        if family not in NUMBERS:
            return self.column(family)
        left = self.value(family, depth - 1)
        right = self.operand(chance.choice(NUMBERS[: NUMBERS.index(family) + 1]), 0)
        choices = [f"{left} {sign} {right}" for sign in "+-*"] + [f"{right} - {left}", f"-{left}"]
        if family == "integer":
            choices += [f"{left} % {chance.randint(2, 7)}", f"d - {self.literal('date')}"]
        if family == "real":
            choices.append(f"{self.value('integer', 1)} / 4")
        return f"({chance.choice(choices)})"

    def condition(self, depth=2):
        chance = self.chance
        if depth and chance.random() < 0.6:
            both = f"{self.condition(depth - 1)} {chance.choice(['and', 'or'])} {self.condition(depth - 1)}"
            return chance.choice([both, f"({both})", f"not ({both})"])
        family = chance.choice(FAMILIES)
        related = (
            NUMBERS
            if family in NUMBERS
            else ["date", "timestamp"]
            if family in ("date", "timestamp")
            else [family]
        )
        value, maybe_not = self.value(family, depth), chance.choice(["", "not "])
        a, b = (self.operand(chance.choice(related), 0) for _ in range(2))
        members = [self.literal(family) for _ in range(chance.randint(1, 6))]
        members += chance.choice([[], [], ["null"], [self.column(family)]])
        pattern = "".join(chance.choices("%%_abé", k=chance.randrange(4)))
        return chance.choice(
            [
                f"{value} {chance.choice(['=', '<>', '<', '<=', '>', '>='])} {a}",
                f"{value} {chance.choice(['<', '>'])} {b}",
                f"{value} {maybe_not}between {a} and {b}",
                f"{value} {maybe_not}in ({', '.join(members)})",
                f"({value} is {maybe_not}null)",
                f"{self.column('text')} {maybe_not}like '{pattern}'",
            ]
        )

    def any_value(self, depth=2):
        return self.value(self.chance.choice(FAMILIES), depth)

    def aggregate(self):
        chance = self.chance
        number = self.value(chance.choice([*NUMBERS, "huge"]))
        anything = f"{chance.choice(['min', 'max', 'count'])}({self.any_value()})"
        return chance.choice(
            [
                f"sum({number})",
                f"avg({number})",
                anything,
                anything,
                "count(*)",
                "sum(mid) - min(tiny)",
            ]
        )


def random_query(chance, kind):
    """Kinds take turns: rows, groups, totals and distinct rows."""
    # A batch with views is finished on the host, so those are rare.
    make = Expressions(chance, with_views=chance.random() < 0.2)
    values = [make.any_value() for _ in range(chance.randint(1, 6))]
    aggregates = [make.aggregate() for _ in range(chance.randint(2, 6))]
    keys = list(dict.fromkeys(make.any_value(1) for _ in range(chance.randint(1, 2))))
    selected, keys = [(values, []), (keys + aggregates, keys), (aggregates, []), (keys, keys)][
        kind % 4
    ]

    options = {"select": ", ".join(f"{item} as c{i}" for i, item in enumerate(selected))}
    sql = f"select {options['select']} from t"
    if chance.random() < 0.8:
        options["where"] = make.condition()
        sql += f" where {options['where']}"
    if keys:
        options.update({"distinct": True} if kind % 4 == 3 else {"group_by": ", ".join(keys)})
        sql += f" group by {', '.join(keys)}"
    # Means that differ in their last bits would sort differently.
    sortable = [f"c{i}" for i, item in enumerate(selected) if not item.startswith("avg")]
    order = [
        f"{name} {chance.choice(['asc', 'desc'])} nulls last"
        for name in sortable[: chance.choice([0, 0, 1, 2])]
    ]
    if order:
        options["sort_by"] = ", ".join(order)
    sql += f" order by {', '.join([*order, 'min(n)' if kind % 4 else 'n'])}"
    if chance.random() < 0.3:
        options["limit"] = chance.choice([1, 5, 300])
        sql += f" limit {options['limit']}"
    return options, sql
