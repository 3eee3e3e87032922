"""Statements that take each path through the kernels, and their comparison with the CPU."""

from __future__ import annotations

import random
import re
import warnings
from functools import cache
from typing import NamedTuple

import pyarrow as pa
from answers import difference, rows_of

import csvjet

TYPES = {"k": "int64", "far": "int64", "s": "string", "d": "decimal(30,2)", "x": "float64"}


@cache
def table(rows: int, keys: int, seed: int) -> bytes:
    """`k` is in a narrow range, so a join ranks it, and `far` is not, so a join hashes it."""
    chance = random.Random(seed)
    lines = ["n,k,far,s,d,x"]
    for row in range(rows):
        key = chance.randrange(keys) if chance.random() < 0.8 else row % 3
        text = f"{'é' * (key % 11)}{key}"
        cells = [key, key * 10**12 + 1, text, f"{key}.25", chance.randint(-40, 40) / 8]
        kept = (str(cell) if chance.random() < 0.95 else "" for cell in cells)
        lines.append(",".join([str(row), *kept]))
    return "".join(f"{line}\n" for line in lines).encode()


class Case(NamedTuple):
    sql: str
    probes: bool = True  # on the device
    left: str | None = None  # part of what the stats must say was left to the CPU


FOLDS = "count(*), count(x), sum(d), sum(x), min(x), max(d), min(n), max(s), min(s)"
# The rows for the second use of `big` wait for the keys of the first.
WAITING = (
    "select b.n from big b join small t on b.k = t.k where t.x > 4 and b.n > 39000"
    " and exists (select * from big c where c.far = b.far and c.n < b.n and c.x = b.x)"
)
# In these, `big` is the larger table, and so the one that probes.
CASES = {
    "join into groups": Case(
        "select b.s, small.s, count(*), sum(b.d * small.d), min(b.x) from big b join small on b.k = small.k"
        " where b.x > -4 and small.n % 3 > 0 group by 1, 2"
    ),
    "many groups": Case(f"select far, s, {FOLDS} from big group by far, s", probes=False),
    "few groups": Case(f"select x, {FOLDS} from big group by x", probes=False),
    "one group": Case(f"select {FOLDS} from big where k > 5", probes=False),
    "distinct": Case("select distinct d, substring(s, 2) from big", probes=False),
    "two probes": Case(
        "select b.n, one.s, two.d from big b join small one on b.far = one.far"
        " join (select s, max(d) d from small group by s) two on b.s = two.s where b.n % 7 = 0"
    ),
    "several keys": Case(
        "select b.n, t.n from big b join small t on b.s = t.s and b.d = t.d and b.x = t.x"
    ),
    "left": Case("select b.n, t.s, t.d from big b left join small t on b.k = t.k and t.x < b.x"),
    "right": Case(
        "select t.n, count(b.n) from small t left join big b on b.far = t.far group by 1"
    ),
    "full": Case("select b.n, t.n from big b full join small t on b.s = t.s and b.x = t.x + 1"),
    "cross": Case("select count(*), sum(t.d) from big b, small t where t.n < 5 and b.x < t.x"),
    "semi": Case("select n from big b where exists (select * from small t where t.k = b.k)"),
    "anti": Case(
        "select n from big b where not exists (select * from small t where t.s = b.s and t.x > b.x)"
    ),
    "mark": Case("select n, exists (select * from small t where t.far = b.far) from big b"),
    "in": Case(
        "select n, k in (select k from small), s in (select s from small t where s > '') from big"
    ),
    "correlated in": Case("select n, x in (select x from small t where t.k = b.k) from big b"),
    "empty table": Case("select n, k in (select k from small where x > 9) from big"),
    "scalar": Case("select n, (select t.s from small t where t.n = b.k) from big b"),
    "build semi": Case(
        "select n from small t where exists (select * from big b where b.k = t.k and b.x > t.x + 6)"
    ),
    "build anti": Case(
        "select n from small t where not exists (select * from big b where b.d = t.d)"
    ),
    "key filters": Case(
        "select t.n, c from small t join (select k, s, count(*) c from big group by k, s) g"
        " on g.k = t.k and g.s = t.s where t.x > 0",
        probes=False,
    ),
    "held rows": Case(WAITING),
    "new text after a probe": Case(
        "select b.s || t.s from big b join small t on b.k = t.k where b.x > 4",
        probes=False,
        left="||, lower, upper",
    ),
    "text folded after a probe": Case(
        "select b.x, max(t.s) from big b join small t on b.k = t.k group by 1",
        left="min and max of",
    ),
    "many pairs": Case(
        "select count(*) from big b join (select a.n * 0 z, a.x from small a, small c where c.n < 4) t"
        " on b.n % 5000 = t.z and b.x < t.x",
        probes=False,
        left="many pairs",
    ),
}


def run(sql: str, **options) -> csvjet.Table:
    tables = {"big": table(40_000, 9000, 1), "small": table(500, 700, 2)}
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", csvjet.Notice)
        return csvjet.query(sql, tables=tables, types=TYPES, stats=True, **options)


def device_counts(result: csvjet.Table) -> list[int]:
    """The steps and probes that a device ran, and the rows and groups that it sent back."""
    line = re.search("query on the device: .*", result.report.stats)
    return [int(number) for number in re.findall(r"\d+", line[0])] if line else [0] * 4


def check(name: str) -> None:
    case = CASES[name]
    expected = rows_of(pa.table(run(case.sql, backend="cpu")))
    assert expected
    is_ordered = "small" not in case.sql  # groups are in order of first appearance
    # With 40M, a lane hands over its groups several times, and with 1, it keeps none.
    for options in ({}, {"chunk_size": "50K"}, *({"memory_limit": m} for m in ("40M", 1))):
        result = run(case.sql, backend="opencl", threads=3, **{"chunk_size": "200K", **options})
        fault = difference(rows_of(pa.table(result)), expected, is_ordered)
        assert fault is None, (options, fault)
        if "memory_limit" not in options:
            stats = result.report.stats
            steps, probes, _, _ = device_counts(result)
            assert steps and (probes or not case.probes), stats
            assert case.left in stats if case.left else "left to the CPU" not in stats, stats
