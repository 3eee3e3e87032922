"""Fails each allocation, thread, open, read and write of several commands in turn.

Each run must give the whole answer or a clean error, and leave nothing behind.
"""

import gzip
import os
import re
import subprocess
import sys
from functools import partial
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parent.parent / "cli"))
sys.path.insert(0, str(Path(__file__).parent.parent / "archive"))
from running import has_libarchive, tar_of, zip_of
from support import run_tests

PROGRAM = os.environ["CSVJET_WITH_FAULTS"]
# Under a sanitizer, each run is slow enough to warrant a sample.
STRIDE = int(os.environ.get("CSVJET_FAULT_STRIDE", "1"))
REPORT = re.compile(r"calls (\d+), blocks 0, mapped 0, descriptors (-?\d+)")

ROWS = "".join(f'{i},"n {i % 7}",{i / 4},2024-05-{i % 28 + 1:02}\n' for i in range(90))
TABLE = "id,name,price,day\n" + ROWS
INPUTS = {
    "late.csv": (TABLE + "RX-1,last,,\n").encode(),
    "bad.csv": ("A title\n" + TABLE + '1,2\n"x"y,b,1,\n').encode(),
    "other.csv.gz": gzip.compress("id;note\n7;café\n".encode()),
    "wide.csv": TABLE.encode("utf-16"),
    "access.log": b'::1 - - [10/Oct/2024:13:55:36 +0200] "GET / HTTP/1.1" 200 5\n' * 20,
    "set.zip": zip_of({"a.csv": b"id\n1\n", "b.csv.gz": gzip.compress(b"id\n2\n"), "README": b""}),
    "set.tgz": tar_of({"k=1/a.csv": b"id\n3\n"}, "w:gz"),
    "join.sql": b"select o.note, count(*) from 'late.csv' l full join o on l.id = o.note"
    b" where l.price not in (select id from 'few.job') or o.id = 7 group by 1"
    b" union select name, 0 from 'late.csv' order by 1, 2",
    "few.job": b"input = wide.csv\nlimit = 3\n",
    "load.job": b"types = id=int32, name=fixed(8)\ndefaults = price=0\ncolumns = name, id, price\n",
}
# This one makes so many calls that only some are failed, unless --sql asks for it alone.
SQL_COMMAND = "query -f join.sql --table o=other.csv.gz -o out.csv"
ONLY_SQL = "--sql" in sys.argv
# Its input is a pipe where a command reads "-".
COMMANDS = [
    "convert late.csv --types name=category --infer-rows all --batch-rows 25 -o out.arrow",
    "convert bad.csv --on-error null --rejects rejects.jsonl -o out.csv",
    "convert late.csv other.csv.gz --filename-column file -o out.jsonl",
    "convert - --skip-footer 1 -o out.csv",
    "convert wide.csv --job load.job -o out.parquet",
    "convert access.log --grammar common-log -o out.arrows",
    "convert late.csv --where price>1 --group-by name --select name,sum(price) -o out.csv",
    "convert late.csv --distinct --sort-by name,price --memory-limit 1 -o out.csv",
    "convert late.csv --all-text -o out.tsv.gz",
    "convert late.csv --limit 3 --columns id,name --partition-by name -o out.parquet",
    "schema bad.csv --on-error skip --where price>1",
    SQL_COMMAND,
    "head late.csv --types name=category",
    "convert *.zip -o out.csv" + " *.tgz/**/a*" * has_libarchive(),
]


def run(command, folder, fault):
    """Returns the status, the calls made, the messages, and all the output."""
    done = subprocess.run(
        [PROGRAM, *command.split(), "--backend=cpu", "--threads=2", "--chunk-size=1K"],
        input=INPUTS["late.csv"],
        cwd=folder,
        env={**os.environ, "FAULT": fault, "TMPDIR": str(folder)},
        capture_output=True,
        timeout=60,
        check=False,
    )
    *messages, report = done.stderr.decode().splitlines() or [""]
    counts = REPORT.fullmatch(report)
    assert counts, f"{fault}: status {done.returncode}\n{done.stderr.decode()}"
    output = {"": done.stdout}
    for path in sorted(folder.rglob("*"), reverse=True):  # a folder comes after its contents
        if path.name not in INPUTS:
            output[str(path.relative_to(folder))] = path.is_dir() or path.read_bytes()
            (path.rmdir if path.is_dir() else path.unlink)()
    return done.returncode, (int(counts[1]), int(counts[2])), messages, output


def fail_each(command, kind, folder):
    for name, data in INPUTS.items():
        (folder / name).write_bytes(data)
    status, (calls, descriptors), notices, whole = run(command, folder, f"{kind} 0")
    assert status == 0, notices
    assert calls or kind in ("write", "thread")
    stride = max(STRIDE, 17) if command == SQL_COMMAND and not ONLY_SQL else STRIDE
    faults = [f"{kind} {call}" for call in range(1, calls + 1, stride if calls > 50 else 1)]
    if kind != "signal":
        faults += [fault + "+" for fault in faults[:: 1 if calls <= 50 else 5]]
    for fault in faults:
        status, (_, left_open), messages, output = run(command, folder, fault)
        seen = f"{fault}: status {status}, {messages}"
        assert left_open <= descriptors, seen
        if status == 0:
            assert output == whole, seen
            assert messages == notices, seen
        else:
            assert status == 1 and kind not in ("short", "signal"), seen
            assert re.search("memory|Input/output|No space|open files|thread", messages[-1]), seen
            assert output.keys() <= {"", "rejects.jsonl"}, seen
            # A failed load keeps the rejects that it had found.
            found = output.get("rejects.jsonl", b"").splitlines()
            assert found == whole.get("rejects.jsonl", b"").splitlines()[: len(found)], seen


run_tests(
    (f"{kind}: {command}", partial(fail_each, command, kind))
    for command in ([SQL_COMMAND] if ONLY_SQL else COMMANDS)
    for kind in ("memory", "thread", "open", "read", "write", "short", "signal")
)
