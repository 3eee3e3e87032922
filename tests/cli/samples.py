"""Seeded CSV text for every type, and the values that Python reads from such text."""

from __future__ import annotations

import csv
import functools
import math
import random
import struct
from collections.abc import Callable
from datetime import date, datetime, timedelta
from decimal import Decimal
from pathlib import Path

EPOCH = datetime.fromisoformat("1970-01-01T00:00+00:00")
TEXT_TYPES = ("string", "string_view", "binary")


def float32(text: str) -> float:
    return float(struct.unpack("f", struct.pack("f", float(text)))[0])


def nanoseconds(text: str) -> int:
    """Of an ISO timestamp, exactly; datetime alone stops at microseconds."""
    text = text.replace("Z", "+00:00")
    zone = text[-6:] if text[-6] in "+-" else ""
    whole, _, fraction = text.removesuffix(zone).partition(".")
    moment = datetime.fromisoformat(whole + (zone or "+00:00"))
    seconds = (moment - EPOCH) // timedelta(seconds=1)
    return seconds * 10**9 + int(fraction.ljust(9, "0"))


def value_of(type_name: str, text: str) -> object:
    """A comparable value: floats as their repr, dates in days, times in the type's unit."""
    if type_name in TEXT_TYPES:
        return text.encode() if type_name == "binary" else text
    if not text:
        return None
    if type_name.startswith("fixed"):
        assert "\0" not in text
        return text.encode().ljust(int(type_name[6:-1]), b"\0")
    if type_name.startswith("time"):
        ticks = nanoseconds(text if "stamp" in type_name else f"1970-01-01T{text}")
        return ticks if type_name.endswith("(ns)") else ticks // 1000
    if type_name.startswith("decimal"):
        return Decimal(text)
    if type_name.startswith("float"):
        return repr(float32(text) if type_name == "float32" else float(text))
    if type_name == "date":
        return (date.fromisoformat(text) - EPOCH.date()).days
    return {"true": True, "false": False}[text] if type_name == "bool" else int(text)


def spellers(rng: random.Random) -> dict[str, Callable[[], str]]:
    """For each type, a function that spells a random value."""

    def integer(low: int, high: int) -> Callable[[], str]:
        return lambda: str(rng.choice([low, high, 0, rng.randint(low, high)]))

    def real(code: str, least: int, most: int) -> str:
        bits = struct.unpack(code, rng.randbytes(struct.calcsize(code)))[0]
        power_of_two = math.ldexp(1, rng.randint(least, most))
        special = rng.choice([-0.0, math.inf, -math.inf, math.nan])
        return repr(rng.choice([bits, bits, power_of_two, rng.randrange(10**5) / 100, special]))

    def decimal(precision: int, scale: int) -> str:
        bound = 10 ** rng.randint(1, precision) - 1
        return f"{Decimal(f'{rng.randint(-bound, bound)}e-{scale}'):f}"

    def day(first_year: int, last_year: int) -> str:
        first, last = date(first_year, 1, 1), date(last_year, 12, 31)
        return date.fromordinal(rng.randint(first.toordinal(), last.toordinal())).isoformat()

    def clock(digits: int) -> str:
        fraction = f".{rng.randrange(10**digits):0{digits}}"[: rng.choice([0, 2, 4, 10])]
        return f"{rng.randrange(24):02}:{rng.randrange(60):02}:{rng.randrange(60):02}{fraction}"

    def zone() -> str:
        return rng.choice(["Z", "+02:00", "-09:30"])

    def text() -> str:
        # Now and then, longer than the writer copies into its buffer.
        length = 20_000 if rng.random() < 0.001 else rng.choice([1, 3, 12, 13, 40])
        return "".join(rng.choices("abc ,\"'\\\n\r\t\x01é語😀", k=length))

    def fixed(size: int) -> Callable[[], str]:
        return lambda: ("x" + text()).encode()[:size].decode(errors="ignore")

    return {
        "bool": lambda: rng.choice(["true", "false"]),
        **{f"int{n}": integer(-(2 ** (n - 1)), 2 ** (n - 1) - 1) for n in (8, 16, 32, 64)},
        **{f"uint{n}": integer(0, 2**n - 1) for n in (8, 16, 32, 64)},
        "float32": lambda: real("f", -149, 127),
        "float64": lambda: real("d", -1074, 1023),
        "decimal(12,2)": lambda: decimal(12, 2),
        "decimal(9,4)": lambda: decimal(9, 4),
        "decimal(18,0)": lambda: decimal(18, 0),
        "decimal(19,1)": lambda: decimal(19, 1),
        "decimal(38,0)": lambda: decimal(38, 0),
        "decimal(38,38)": lambda: decimal(38, 38),
        "date": lambda: day(1, 9999),
        "time": lambda: clock(6),
        "time(ns)": lambda: clock(9),
        "timestamp": lambda: f"{day(1, 9999)} {clock(6)}",
        "timestamp(ns)": lambda: f"{day(1678, 2261)}T{clock(9)}",
        "timestamp_tz": lambda: f"{day(2, 9998)}T{clock(6)}{zone()}",
        "timestamp_tz(ns)": lambda: f"{day(1678, 2261)} {clock(9)}{zone()}",
        **dict.fromkeys(TEXT_TYPES, text),
        **{f"fixed({size})": fixed(size) for size in (4, 7, 8, 20, 70)},
    }


def declare(types: list[str]) -> str:
    """The `types` option for a file from write_every_type."""
    return ",".join(f"c{index}={name}" for index, name in enumerate(types))


def write_every_type(path: Path, rows: int, distinct: int | None = None) -> list[str]:
    """Writes one column of each type, with nulls in the later rows. Returns the types."""
    rng = random.Random(rows)
    columns = spellers(rng)
    if distinct:
        columns = {
            name: functools.partial(rng.choice, [spell() for _ in range(distinct)])
            for name, spell in columns.items()
        }
    with path.open("w", newline="", encoding="utf-8") as file:
        writer = csv.writer(file)
        writer.writerow(f"c{index}" for index in range(len(columns)))
        for row in range(rows):
            null_share = 0.1 if row > rows / 2 else 0
            writer.writerow(
                "" if rng.random() < null_share else spell() for spell in columns.values()
            )
    return list(columns)


def read_columns(path: Path, types: list[str]) -> dict[str, list[object]]:
    """The file as Python's csv module reads it, which cannot tell empty text from null."""
    with path.open(newline="", encoding="utf-8") as file:
        names, *rows = [row for row in csv.reader(file) if row] or [[]]
    assert all(len(row) == len(types) for row in [names, *rows])
    return {
        name: [value_of(types[index], row[index]) if row[index] else None for row in rows]
        for index, name in enumerate(names)
    }
