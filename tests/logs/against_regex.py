"""Damaged logs, read by the built-in grammar and by a regular expression."""

import os
import random
import re
import subprocess
from datetime import datetime, timedelta, timezone
from functools import partial

from loading import BACKENDS, example_in, load, run_tests

NAMES = ["host", "ident", "user", "time", "request", "status", "bytes", "referer", "user_agent"]
LATER_FIELD = r' (?:"((?:[^"\\]|\\.)*)"|([^" ][^ ]*))'
LINE = re.compile(r"([^ ]*) ([^ ]*) ([^ ]*) \[([^\]]*)\]" + 5 * LATER_FIELD)
TIME = "%d/%b/%Y:%H:%M:%S %z"


def damaged_lines():
    chance = random.Random(1)
    text = subprocess.check_output([os.environ["CSVJET_GENERATE"], "log", "1M"], text=True)
    for line in text.splitlines():
        zone = timezone(timedelta(minutes=chance.randrange(-1439, 1440)))
        time = datetime.fromtimestamp(chance.randrange(-(2**31), 2**32 + 2**28), zone)
        line = re.sub(r"\[.*?\]", time.strftime(f"[{TIME}]"), line, count=1)
        if chance.randrange(4) == 0:
            at = chance.randrange(1, min(len(line), chance.choice([60, 999])))
            line = line[:at] + chance.choice(' "\\[]/:x9é') + line[at + 1 :]
        yield line[: chance.randrange(1, len(line))] if chance.randrange(50) == 0 else line


def read_time(text):
    """Python's strptime also takes a day or a zone with a space or a colon in it."""
    if not re.fullmatch(r"\d\d/\w{3}/\d{4}(:\d\d){3} [-+]\d{4}", text, re.ASCII):
        return ...
    return datetime.strptime(text, TIME).astimezone(timezone.utc).isoformat()[:19] + "Z"


def read_integer(text, limit):
    if not re.fullmatch(r" *-?[0-9]+ *", text) or int(text) >= limit:
        raise ValueError(text)
    return int(text)


def expected_row(line):
    """None for a bad line. The time is ... where only the other values are certain."""
    match = LINE.fullmatch(line)
    if not match:
        return None
    groups = match.groups()
    fields = [*groups[:4], *(groups[i] or groups[i + 1] for i in range(4, len(groups), 2))]
    row = {name: None if text in ("", "-") else text for name, text in zip(NAMES, fields)}
    try:
        row["time"] = row["time"] and read_time(row["time"])
        for name, limit in (("status", 2**15), ("bytes", 2**63)):
            row[name] = row[name] and read_integer(row[name], limit)
    except ValueError:
        return None
    return row


def agrees_with_the_expression(backend, folder):
    rows = {line: expected_row(line) for line in damaged_lines()}
    lines = [line for line, row in rows.items() if not row or row["time"] is not ...]
    (folder / "a.log").write_text("\n".join(lines), encoding="utf-8")
    kept, rejects = load(folder / "a.log", "--grammar=combined-log", "--chunk-size=200K", backend)
    bad = [(number, line) for number, line in enumerate(lines, 1) if not rows[line]]
    assert len(bad) > 100
    found = [(reject["line"], reject["raw"]) for reject in rejects]
    assert found == bad, set(found) ^ set(bad)
    assert kept == [rows[line] for line in lines if rows[line]]


def odd_times_read_alike(folder):
    """The scalar code has no fast path, so it says what these mean."""
    (folder / "a.log").write_text("\n".join(damaged_lines()), encoding="utf-8")
    results = [load(folder / "a.log", "--grammar=combined-log", backend) for backend in BACKENDS]
    assert all(result == results[0] for result in results)


def the_manuals_grammar_reads_its_example(folder):
    (folder / "a.grammar").write_text(example_in("logs.md", "state stamp"))
    (folder / "a.log").write_text(example_in("logs.md", "[WARN]"))
    rows, rejects = load(folder / "a.log", "--grammar", folder / "a.grammar")
    assert [list(row.values()) for row in rows] == [
        ["2026-10-10T13:55:36", "INFO", "listening on [::1]:8080"],
        ["2026-10-10T13:55:41", "WARN", "slow query: 1.2 s"],
    ]
    assert not rejects


run_tests(
    [(backend, partial(agrees_with_the_expression, backend)) for backend in BACKENDS]
    + [
        (test.__name__, test)
        for test in (odd_times_read_alike, the_manuals_grammar_reads_its_example)
    ]
)
