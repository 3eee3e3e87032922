"""The job of docs/imports.md, on a file of applicants with the usual faults."""

import subprocess
from functools import partial

from loading import BACKENDS, COMMAND, example_in, json_lines, run_tests

LONG_NOTE = "Has worked on storage engines, compilers and two kernels."
FULL_NOTE = "数" * 50
APPLICANTS = f"""Applicants, spring intake
id,name,phone,city,note
1,Ann Lee,555-0100,Leeds,Is 5'9" tall
2,"Okafor, Chidi",555-0101,Lagos,"Says ""hello"", often"
3,Bo Chen,555-0102,Oslo
4,Dee Park,555-0103,Seoul,"{LONG_NOTE}"
5,王小明,555-0104 and any length at all since it is left out,北京,{FULL_NOTE}
6,李娜,555-0105,上海,{FULL_NOTE}据
7,Eve Roy,555-0106,,
"""


def run_job(folder, *options):
    job = example_in("imports.md", "input =").replace(".arrow", ".jsonl")
    for place in ("/srv/inbox", "/srv/tables"):
        job = job.replace(place, str(folder))
    (folder / "applicants.job").write_text(job, encoding="utf-8")
    (folder / "applicants.csv").write_text(APPLICANTS, encoding="utf-8")
    command = [COMMAND, "convert", "--job", folder / "applicants.job", *options]
    return subprocess.run(command, capture_output=True, encoding="utf-8", check=False)


def the_job_is_the_whole_import(backend, folder):
    done = run_job(folder, backend)
    assert done.returncode == 0, done.stderr
    assert "3" in done.stderr
    rows = json_lines(folder / "applicants.jsonl")
    assert list(rows[0]) == ["name", "id", "city", "note"]
    assert [list(row.values()) for row in rows] == [
        ["Ann Lee", 1, "Leeds", "Is 5'9\" tall"],
        ["Okafor, Chidi", 2, "Lagos", 'Says "hello", often'],
        ["王小明", 5, "北京", FULL_NOTE],
        ["Eve Roy", 7, None, None],
    ]
    rejects = json_lines(folder / "applicants.rejects.jsonl")
    assert [(row["line"], row["column"]) for row in rejects] == [
        (5, None),
        (6, "note"),
        (8, "note"),
    ]
    assert "expected 5 fields, found 4" in rejects[0]["reason"]
    assert f"has {len(LONG_NOTE)} characters, more than the 50" in rejects[1]["reason"]
    assert "has 51 characters" in rejects[2]["reason"]


def a_failure_leaves_the_last_table(folder):
    (folder / "applicants.jsonl").write_text("last night's")
    done = run_job(folder, "--max-errors=1")
    assert done.returncode == 1
    assert 'applicants.csv:6: column "note"' in done.stderr
    assert (folder / "applicants.jsonl").read_text() == "last night's"


run_tests(
    [(backend, partial(the_job_is_the_whole_import, backend)) for backend in BACKENDS]
    + [("a failure", a_failure_leaves_the_last_table)]
)
