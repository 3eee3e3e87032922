"""csvjet.profile, against the same facts worked out from the loaded values."""

import math
import random
from bisect import bisect_right
from collections import Counter
from datetime import date, datetime, timedelta, timezone
from decimal import Decimal

import pytest

import csvjet

ROWS = 9000
START = datetime(1969, 12, 1, tzinfo=timezone.utc)
# A type, and how to draw a value of it.
COLUMNS = {
    "flag": ("bool", lambda r: r.random() < 0.2),
    "few": ("int8", lambda r: r.randint(-128, 127)),
    "constant": ("uint16", lambda r: 65535),
    "any": ("int64", lambda r: r.choice([-(2**63), 2**63 - 1, *[r.getrandbits(62)] * 30])),
    "narrow": ("int64", lambda r: 2**62 + r.randrange(6000)),
    "ends": ("int64", lambda r: r.choice([-(2**63), 2**63 - 1, 2**63 - 2])),
    "unsigned": ("uint64", lambda r: r.getrandbits(64)),
    "single": ("float32", lambda r: r.randint(-40, 40) / 8),
    "double": ("float64", lambda r: r.choice([math.nan, -math.inf, -0.0, *[r.gauss(0, 9)] * 30])),
    "extreme": ("float64", lambda r: r.choice([-5e-324, 0.0, -0.0, 1e-310, math.inf, 1.7e308])),
    "money": ("decimal(9,2)", lambda r: Decimal(r.randint(-999, 999)) / 100),
    "huge": ("decimal(38,0)", lambda r: Decimal(r.randint(1 - 10**38, 10**38 - 1))),
    "day": ("date", lambda r: date(1960, 1, 1) + timedelta(r.randrange(9999))),
    "at": ("timestamp_tz", lambda r: START + timedelta(seconds=r.randrange(10**7))),
    "kind": ("category", lambda r: r.choice(["a", "a\0", "日本", "more than sixteen bytes"])),
    "padded": ("fixed(5)", lambda r: r.choice(["x", "abcde"])),
    "word": ("string", lambda r: "".join(r.choices("abé", k=r.randint(1, 40)))),
    "view": ("string_view", lambda r: "prefix of all " * r.randrange(2) + str(r.getrandbits(14))),
}


@pytest.fixture(scope="module")
def drawn(tmp_path_factory):
    chance = random.Random(1)
    columns = {
        name: [None if chance.random() < i % 3 / 8 else draw(chance) for _ in range(ROWS)]
        for i, (name, (_, draw)) in enumerate(COLUMNS.items())
    }
    rows = [columns, *zip(*columns.values())]
    path = tmp_path_factory.mktemp("profile") / "all.csv"
    lines = (",".join("" if value is None else str(value) for value in row) for row in rows)
    path.write_bytes("\n".join(lines).encode())
    return path, {name: column[0] for name, column in COLUMNS.items()}, columns


def parsed(spelled, like):
    if isinstance(like, date):
        return type(like).fromisoformat(spelled.replace("Z", "+00:00"))
    return type(like)(spelled)


def check_column(profile, column):
    values = [value for value in column if value is not None]
    finite = [value for value in values if not isinstance(value, float) or math.isfinite(value)]
    like, counts = finite[0], Counter(values)
    assert (profile["rows"], profile["nulls"]) == (len(column), len(column) - len(values))
    assert profile["not_finite"] == len(values) - len(finite)
    assert parsed(profile["least"], like) == min(finite)
    assert parsed(profile["greatest"], like) == max(finite)

    assert profile["is_exact"] == (len(counts) <= 4096)
    assert profile["distinct"] == pytest.approx(len(counts), rel=0 if profile["is_exact"] else 0.07)
    commonest = [(parsed(one["value"], like), one["count"]) for one in profile["commonest"]]
    ranked = sorted(counts.items(), key=lambda item: (-item[1], item[0]))
    assert commonest == (ranked[:5] if profile["is_exact"] else [])

    measures = [len(value.encode()) for value in finite] if isinstance(like, str) else finite
    bins = profile["lengths" if isinstance(like, str) else "histogram"]
    starts = [parsed(one["from"], measures[0]) for one in bins]
    filled = Counter(bisect_right(starts, measure) - 1 for measure in measures)
    assert [one["count"] for one in bins] == [filled[i] for i in range(len(bins))]
    assert min(len(set(measures)), 8) <= len(bins) <= 16 and bins[-1]["count"] and not filled[-1]


def test_every_kind_of_column(drawn):
    path, types, columns = drawn
    profiles = csvjet.profile(path, types=types)
    assert {profile["name"]: profile["type"] for profile in profiles} == types
    for profile in profiles:
        check_column(profile, columns[profile["name"]])


@pytest.mark.parametrize(("threads", "chunk_size"), [(1, "3K"), (3, "20K"), (7, "300K")])
def test_threads_and_chunks_do_not_change_the_answer(drawn, threads, chunk_size):
    path, types, _ = drawn
    usual = csvjet.profile(path, types=types, threads=1)
    assert csvjet.profile(path, types=types, threads=threads, chunk_size=chunk_size) == usual


@pytest.mark.parametrize("count", [4096, 4097, 100_000])
def test_the_count_is_exact_up_to_its_limit(count):
    text = "n,s\n" + "".join(f"{i * 1000},x{i}\n" for i in range(count))
    profiles = csvjet.profile(text.encode(), threads=4, chunk_size="4K")
    assert profiles == csvjet.profile(text.encode(), threads=1)
    check_column(profiles[0], [i * 1000 for i in range(count)])
    check_column(profiles[1], [f"x{i}" for i in range(count)])


@pytest.mark.parametrize(
    ("options", "rows"),
    [
        ({"limit": 5000}, range(5000)),
        ({"where": "n % 7 = 0"}, range(0, 20_000, 7)),
        ({"where": "n > 9", "limit": 10}, range(10, 20)),
        ({"sort_by": "n desc", "limit": 2}, [19_999, 19_998]),
        ({"select": "n % 5 as n", "distinct": True}, range(5)),
        ({"select": "count(*) as n", "group_by": "n % 3"}, [6667, 6667, 6666]),
    ],
)
def test_only_the_rows_of_a_query_or_a_limit_count(options, rows):
    text = "n\n" + "".join(f"{i}\n" for i in range(20_000))
    (profile,) = csvjet.profile(text.encode(), threads=3, chunk_size="4K", **options)
    check_column(profile, list(rows))


def test_a_late_type_and_bad_records():
    text = "n\n" + "1\n" * 100_000 + "1,2\n0.5\n"
    (profile,) = csvjet.profile(text.encode(), chunk_size="16K", on_error="skip")
    check_column(profile, [1.0] * 100_000 + [0.5])
    with pytest.raises(csvjet.DataError, match=":100002: "):
        csvjet.profile(text.encode())


def test_types_that_change_one_after_another_soon_after_the_sample():
    rows = [["1"] * 6 for _ in range(300_000)]
    for column in range(6):
        rows[5000 + 3000 * column][column] = "0.5"
    text = "a,b,c,d,e,f\n" + "".join(",".join(row) + "\n" for row in rows)
    for threads in 1, 3:
        for profile in csvjet.profile(text.encode(), chunk_size="8K", threads=threads):
            counts = [{"value": 1.0, "count": 299_999}, {"value": 0.5, "count": 1}]
            assert (profile["type"], profile["commonest"]) == ("float64", counts)


def test_columns_that_are_empty_or_in_only_some_files(write):
    paths = [write("a.csv", "a,none\n1,\n"), write("b.csv", "b\nnan\ninf\n")]
    with pytest.warns(csvjet.Notice):
        a, none, b = csvjet.profile(paths)
    check_column(a, [1, None, None])
    assert (none["nulls"], none["distinct"], none["least"], none["lengths"]) == (3, 0, None, [])
    assert (b["not_finite"], b["greatest"], b["histogram"]) == (2, None, [])
    assert [one["value"] for one in b["commonest"]] == ["inf", "nan"]
    assert csvjet.profile(b"") == []


def test_long_text_is_cut_and_binary_is_hex():
    long = "x" + "é" * 200
    text = f"s,b\n{long}1,\xff\n{long}2,{'z' * 300}\n".encode()
    s, b = csvjet.profile(text, types="b=binary", header=True)
    assert (s["distinct"], s["least"]) == (2, long[:128] + "…")
    assert s["lengths"] == [{"from": 402, "count": 2}]
    assert (b["least"], b["greatest"]) == ("7a" * 256 + "…", "c3bf")
