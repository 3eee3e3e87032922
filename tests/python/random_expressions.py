"""Random expressions that cannot fail, over a random table, which DuckDB reads as they are."""

import re
from datetime import datetime, timedelta

PIECES = ["a", "b", "ab", "A", " ", "  ", "é", "É", "Ω", "ж", "Ⱥ", "語", "😀", "\u00a0", "\u3000"]
PIECES += ["special", "requests", "%", "_", "MAIL", "a rather long piece of text"]


def words(chance):
    return "".join(chance.choices(PIECES, k=chance.choice([0, 1, 1, 1, 2, 3, 8])))


def moment(chance):
    """Often near the end of a month or a year."""
    start = datetime(chance.choice([1600, 1900, 1969, 1970, 2000, 2021, 2024, 2500]), 1, 1)
    days = chance.choice([chance.randint(-5, 5), chance.randint(27, 61), chance.randrange(366)])
    fraction = chance.choice([0, 120000, chance.randrange(10**6)])
    return start + timedelta(days, chance.randrange(86400), fraction)


def numeral(chance):
    digits = f"{chance.uniform(-99, 99):.{chance.randrange(6)}f}"
    return chance.choice([digits, f" {digits} ", f"{chance.randint(-9, 9)}.5", "0", "12e1"])


# For each column: its type here and in DuckDB, its family, and the maker of its values.
COLUMNS = {
    "i": ("int64", "bigint", "integer", lambda c: c.randint(-6, 9)),
    "j": ("int16", "bigint", "integer", lambda c: c.randint(-120, 120)),
    "m": ("decimal(9,2)", "decimal(9,2)", "decimal", lambda c: c.randint(-9999, 9999) / 100),
    "w": (
        "decimal(26,22)",
        "decimal(26,22)",
        "long",  # in a choice, DuckDB would drop some of its places
        lambda c: f"{c.randint(-99, 99)}.{c.randrange(10**22):022}",
    ),
    "x": ("float64", "double", "real", lambda c: c.randint(-800, 800) / 8),
    "flag": ("bool", "boolean", "truth", lambda c: c.random() < 0.5),
    "d": ("date", "date", "date", lambda c: moment(c).date()),
    "ts": ("timestamp", "timestamp", "timestamp", moment),
    "tm": ("time", "time", "time", lambda c: moment(c).time()),
    "s": ("string", "varchar", "text", lambda c: f'"{words(c)}"'),
    "u": ("string", "varchar", "text", lambda c: f'"{words(c)}"'),
    "num": ("string", "varchar", "numeral", lambda c: f'"{numeral(c)}"'),
}

DATE_PARTS = ["year", "quarter", "month", "week", "day", "dow", "isodow", "doy", "isoyear"]
CLOCK_PARTS = ["hour", "minute", "second", "millisecond", "microsecond"]

LEAVES = {
    "integer": lambda c: f"({c.randint(-4, 9)})",
    "decimal": lambda c: f"({c.randint(-999, 999) / 100:.2f})",
    "real": lambda c: f"({c.randint(-40, 40) / 8}e0)",
    "truth": lambda c: c.choice(["true", "false"]),
    "date": lambda c: f"date '{moment(c).date()}'",
    "timestamp": lambda c: f"timestamp '{moment(c)}'",
    "time": lambda c: f"time '{moment(c).time()}'",
    "text": lambda c: f"'{words(c)}'",
    "numeral": lambda c: f"'{numeral(c)}'",
    "pattern": lambda c: "'" + "".join(c.choices(PIECES + ["%"] * 25, k=c.randrange(6))) + "'",
    "texts": lambda c: ", ".join(f"'{words(c)}'" for _ in range(c.choice([1, 3, 20]))),
    "places": lambda c: str(c.randint(-2, 4)),
    "digits": lambda c: c.choice(["6", "7, 1", "8, 2", "9, 3"]),
    "count": lambda c: str(c.randrange(30)),
    "date_part": lambda c: c.choice(DATE_PARTS),
    "clock_part": lambda c: c.choice(CLOCK_PARTS),
    "unit": lambda c: c.choice(DATE_PARTS[:5] + CLOCK_PARTS),
    "side": lambda c: c.choice(["both", "leading", "trailing"]),
    "sign": lambda c: c.choice("+-"),
    "order": lambda c: c.choice(["=", "<>", "<", ">="]),
}

# Each {family} stands for another expression, and {same} for one of the form's own family.
CHOICES = [
    "case when {truth} then {same} end",
    "case when {truth} then {same} when {truth} then null else {same} end",
    "case {integer} when {integer} then {same} when {integer} then {same} else {same} end",
    "coalesce({same}, {same})",
    "coalesce(null, {same}, {same}, {same})",
    "nullif({same}, {same})",
]
DEVICE_FORMS = {
    "integer": [
        "({integer} {sign} {integer})",
        "abs({integer})",
        "round({integer}, {places})",
        "length({text})",
        "cast({decimal} as bigint)",
        "({real})::integer::bigint",
        "cast({truth} as bigint)",
        "(extract({date_part} from {date}) % 100)",
        "(extract({date_part} from {timestamp}) % 100)",
        "(extract({clock_part} from {timestamp}) % 97)",
        "(extract({clock_part} from {time}) % 97)",
        "case when j between 0 and 100 then cast(j + 150 as utinyint)::bigint else 0 end",
    ],
    "decimal": [
        "({decimal} {sign} {integer}::smallint)",
        "abs({decimal})",
        "round({decimal})",
        "round({decimal}, {places})",
        "cast({decimal} as decimal({digits}))",
        "cast({integer} as numeric(8))",
        "cast(x as decimal(12, 2))",
        "cast(w as decimal({digits}))",
        "round(w, {places})::decimal(9, 4)",
        "coalesce({decimal}, {integer}::smallint)",
    ],
    "real": [
        "abs({real})",
        "round({real})",
        "round(x, {places})",
        "cast({integer} as double precision)",
        "cast(m as double)",
        "cast(x / 3 as real)::double",
        "(extract(epoch from {time}) / 1024)",
        "case when {truth} then {real} else {integer} end",
    ],
    "truth": [
        "({integer} {order} {decimal})",
        "({text} {order} {text})",
        "({date} {order} {timestamp})",
        "({text} like {pattern})",
        "(s like {pattern})",
        "({text} in ({texts}))",
        "({text} is null)",
        "({truth} and {truth})",
        "({truth} or not {truth})",
        "cast({decimal} as boolean)",
    ],
    "date": ["cast({timestamp} as date)", "({date} {sign} {count})"],
    "timestamp": [
        "({date} {sign} interval '{count}' {unit})",
        "({timestamp} {sign} interval ({integer}) {unit})",
        "(interval '{count} {unit}s' + {timestamp})",
        "({date})::timestamp",
        "coalesce({date}, {timestamp})",
    ],
    "time": ["cast({timestamp} as time)", "({time} {sign} interval {count} {clock_part})"],
    "text": [
        "substring({text}, {integer})",
        "substring({text}, {integer}, {integer})",
        "substring({text} from {integer} for {integer})",
        "substring({text} for {count})",
        "trim({text})",
        "trim({text}, {text})",
        "trim({side} from {text})",
        "trim({side} {text} from {text})",
        "ltrim({text})",
        "rtrim({text}, {text})",
    ],
}
HOST_FORMS = {
    "integer": ["cast({numeral} as integer)", "({integer})::text::bigint"],
    "decimal": ["cast({numeral} as decimal({digits}))"],
    "real": ["cast({numeral} as double)"],
    "truth": ["({truth})::text::bool"],
    "date": ["({timestamp})::text::date"],
    "timestamp": ["({timestamp})::text::timestamp"],
    "time": ["({time})::text::time"],
    "text": ["({text} || {text})", "({text} || {integer})", "lower({text})", "upper({text})"]
    + [
        f"cast({value} as varchar)"
        for value in [
            "m",
            "round(w, 20)",
            "num::decimal(30, 20)",
            "x / 7",
            "{date}",
            "{timestamp}",
            "tm",
        ]
    ],
}


def random_rows(chance, count):
    lines = [",".join(COLUMNS)]
    for _ in range(count):
        makers = (make for *_, make in COLUMNS.values())
        lines.append(
            ",".join(str(make(chance)) if chance.random() < 0.9 else "" for make in makers)
        )
    return "\n".join(lines) + "\n"


def random_expression(chance, family, depth, for_device=False):
    if not depth or family not in DEVICE_FORMS:
        names = [name for name, column in COLUMNS.items() if column[2] == family]
        return chance.choice(names) if names and chance.random() < 0.8 else LEAVES[family](chance)

    def operand(match):
        inner = family if match[1] == "same" else match[1]
        return random_expression(chance, inner, chance.randrange(depth), for_device)

    forms = DEVICE_FORMS[family] + ([] if for_device else HOST_FORMS[family])
    return re.sub(r"{(\w+)}", operand, chance.choice(CHOICES if chance.random() < 0.25 else forms))
