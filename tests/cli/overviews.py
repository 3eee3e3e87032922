#!/usr/bin/env python3
"""What `profile` shows at each width, and the verdicts of `check` on several files."""

from __future__ import annotations

import gzip
import json
import os
import subprocess
import unicodedata
import zipfile
from pathlib import Path

from support import COMMAND, run_tests

SAMPLE = Path(__file__).resolve().parents[2] / "docs/sample.csv"
GOOD, BAD = b"id,name\n1,a\n2,b\n", b"id,name\n1,a\n2,b\n3,c,extra\n4,d\n"
LONG = b"id,name\n" + b"".join(b"%d,row %d\n" % (i, i * 7919) for i in range(100_000))


def run(folder: Path, *arguments: str | Path, given: bytes = b"", **variables: str):
    kept = {name: value for name, value in os.environ.items() if name != "COLUMNS"}
    done = subprocess.run(
        [COMMAND, *arguments],
        cwd=folder,
        input=given,
        env=kept | variables,
        capture_output=True,
        check=False,
    )
    errors = [line for line in done.stderr.decode().splitlines() if "notice: " not in line]
    return done.returncode, done.stdout.decode().splitlines(), errors


def fill(folder: Path, files: dict[str, bytes]) -> None:
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)


def width_of(text: str) -> int:
    return sum(1 + (unicodedata.east_asian_width(character) == "W") for character in text)


def test_profile_fits_every_width_and_cuts_no_number(folder: Path) -> None:
    for width in [*range(32, 130, 7), 80]:
        status, lines, _ = run(folder, "profile", SAMPLE, COLUMNS=str(width))
        assert status == 0 and max(map(width_of, lines)) <= width, (width, lines)
        assert "2026-03-02T08:14:05" in "".join(lines) and lines[-1] == "20 rows"
        assert not any(line.endswith(" ") for line in lines)


def test_profile_aligns_wide_text_and_escapes_controls(folder: Path) -> None:
    text = "名前,\x1b[2Jb,c\n" + "日本語,\x1b]0;x\x07,nan\n" * 3 + "語,\u202e,1.5\n"
    status, lines, _ = run(folder, "profile", "-", "--header", given=text.encode())
    assert status == 0 and all(line.isprintable() for line in lines), lines
    assert "日本語 75%, 語 25%" in lines[2] and r"\x1b]0;x\x07 75%" in lines[3], lines
    assert lines[4].endswith("█ 3 not finite")
    places = [(0, "values"), (2, "日本語 75%"), (3, r"\x1b]0;x\x07 75%"), (4, "█")]
    assert len({width_of(lines[i].partition(start)[0]) for i, start in places}) == 1, lines

    _, lines, _ = run(folder, "profile", "--json", "-", "--header", given=text.encode())
    assert all(line.isprintable() for line in lines)
    assert [column["least"] for column in json.loads("".join(lines))] == [
        "日本語",
        "\x1b]0;x\x07",
        1.5,
    ]


def test_profile_of_nothing_and_of_a_bad_file(folder: Path) -> None:
    assert run(folder, "profile", "-")[:2] == (0, ["(no columns)"])
    assert run(folder, "profile", "--json", "-")[:2] == (0, ["[]"])
    assert run(folder, "profile", "-", given=b"a,b\n")[1][-1] == "0 rows"
    assert run(folder, "profile", "-", given=BAD)[:2] == (1, [])


def test_good_files_get_verdicts_and_the_totals(folder: Path) -> None:
    fill(folder, {"in/a.csv": GOOD, "in/b\x1b.csv": BAD, "one/a.csv": GOOD})
    status, lines, _ = run(folder, "check", "in", "--on-error=skip")
    verdicts = ["ok      in/a.csv: 2 rows", r"ok      in/b\x1b.csv: 3 rows kept, 1 rejected"]
    assert (status, lines[:3]) == (0, [*verdicts, "rows read      6"]), lines
    assert run(folder, "check", "one")[1][0] == "ok      one/a.csv: 2 rows"
    assert run(folder, "check", "one/a.csv")[1][0] == "rows read      2"
    assert run(folder, "check", "in/*.csv", "--limit=1")[1][1] == r"unread  in/b\x1b.csv"


def test_no_kind_of_bad_file_hides_the_others(folder: Path) -> None:
    packed = gzip.compress(LONG, 1)
    bad = {
        "early_cut.csv.gz": packed[:5000],
        "late_cut.csv.gz": packed[:-5000],
        "record.csv": BAD,
        "late_record.csv": LONG + b"1,2,3\n",
        "quote.csv": LONG + b'1,"open\n',
        "small_quote.csv": GOOD + b'1,"open\n',
        "small.csv": BAD + LONG[8:300_000] + b"\n" + BAD,
        "utf8.csv": GOOD + b"3,\xff\n",
        "table.parquet": b"PAR1" + bytes(100) + b"PAR1",
        "broken.zip": b"PK\3\4" + bytes(100),
    }
    fill(folder, bad | {"good.csv": GOOD})
    names = [*bad, "missing.csv", "none*.csv"]
    arguments = [name for one in names for name in (one, "good.csv")]
    for options in (
        ["--threads=1"],
        ["--threads=4", "--chunk-size=64K"],
        ["--infer-rows=9"],
        ["--where=id > 1"],
    ):
        status, lines, errors = run(folder, "check", *arguments, "-", *options, given=LONG)
        assert status == 1 and lines.pop() == "ok      stdin: 100000 rows", (options, lines, errors)
        assert lines[1::2] == ["ok      good.csv: 2 rows"] * len(names), (options, lines)
        assert [line.partition(":")[0] for line in lines[::2]] == [f"failed  {n}" for n in names]
        assert lines[6] == "failed  late_record.csv: line 100002"
        assert [error.split(":")[1].strip() for error in errors] == names, errors


def test_members_of_an_archive_and_of_partitions(folder: Path) -> None:
    with zipfile.ZipFile(folder / "all.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("a.csv", BAD)
        archive.writestr("b.csv", GOOD)
    verdicts = ["failed  all.zip/a.csv: line 4", "ok      all.zip/b.csv: 2 rows"]
    assert run(folder, "check", "all.zip")[:2] == (1, verdicts)
    fill(folder, {"lake/k=1/a.csv": b"PAR1" + bytes(9), "lake/k=2/a.csv": GOOD})
    verdicts = ["failed  lake/k=1/a.csv: line 1", "ok      lake/k=2/a.csv: 2 rows"]
    assert run(folder, "check", "lake")[:2] == (1, verdicts)


def test_options_still_hold_for_the_whole_table(folder: Path) -> None:
    fill(folder, {"a.csv": BAD, "b.csv": BAD, "c.csv": BAD, "d.csv": b"other\n1\n"})
    status, lines, _ = run(folder, "check", "*.csv", "--on-error=skip", "--max-errors=1")
    assert (status, [line.split()[0] for line in lines]) == (1, ["ok", "failed", "failed", "ok"])
    status, lines, _ = run(folder, "check", "*.csv", "--types=other=int8", "--rejects=_bad.jsonl")
    assert (status, lines[-1]) == (1, "ok      d.csv: 1 row")
    rejects = (folder / "_bad.jsonl").read_text().splitlines()
    assert [json.loads(line)["file"] for line in rejects] == ["a.csv", "b.csv", "c.csv"]
    assert run(folder, "check", "*.csv", "--columns=absent")[:2] == (2, [])


def test_many_files_whose_first_is_bad(folder: Path) -> None:
    kinds = [b"\0", GOOD, BAD, gzip.compress(GOOD), gzip.compress(BAD)]
    fill(folder, {f"in/{i:03}.csv": kinds[i % 5] for i in range(100)})
    status, lines, errors = run(folder, "check", "in")
    assert (status, len(errors)) == (1, 60)
    assert [line.split()[0] for line in lines] == ["failed", "ok", "failed", "ok", "failed"] * 20


def test_a_late_record_still_revises_a_guess(folder: Path) -> None:
    late = LONG.replace(b"row ", b"") + b'7,"a \\" b"\n'
    fill(folder, {"a.csv": BAD, "b.csv": late})
    alone = run(folder, "check", "b.csv")
    assert alone[0] == 0, alone
    assert run(folder, "check", "a.csv", "b.csv")[1][1] == "ok      b.csv: 100001 rows"


if __name__ == "__main__":
    run_tests((name, test) for name, test in list(vars().items()) if name.startswith("test_"))
