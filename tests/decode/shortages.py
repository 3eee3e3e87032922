"""Fails each allocation and each start of a thread while an input is decoded in parallel.

The load must still count every row, or say that memory ran out, and must free all it took.
"""

import gzip
import os
import random
import re
import shutil
import subprocess
import sys
from functools import partial
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parent.parent / "cli"))
from support import run_tests

STRIDE = int(os.environ.get("CSVJET_FAULT_STRIDE", "1"))
COMMAND = [os.environ["CSVJET_WITH_FAULTS"], "check", "input", "--backend=cpu", "--threads=4"]
COMMAND += ["--types=s=string", "--names=s", "--no-header", "--delimiter=,", "--chunk-size=64K"]


def zstd(text):
    return subprocess.run(["zstd", "-1"], input=text, capture_output=True, check=True).stdout


def in_frames(text):
    return b"".join(zstd(text[at : at + 150000]) for at in range(0, len(text), 150000))


def check(folder, fault):
    """Returns the status, the output, the messages and the calls of the fault's kind."""
    environment = {**os.environ, "FAULT": fault}
    done = subprocess.run(
        COMMAND, cwd=folder, env=environment, capture_output=True, timeout=60, check=False
    )
    said = done.stderr.decode()
    report = re.search(r"calls (\d+), blocks 0, mapped 0,", said)
    assert report, (fault, done.returncode, said)
    return done.returncode, done.stdout.decode(), said, int(report[1])


def fail_each(pack, rows, kind, folder):
    # Noise, so that there is enough input for several pieces.
    rng = random.Random(1)
    text = "".join(rng.randbytes(500).hex() + "\n" for _ in range(rows)).encode()
    (folder / "input").write_bytes(pack(text))
    status, _, said, calls = check(folder, f"{kind} 0")
    if "built without" in said:
        return
    assert status == 0 and calls, said
    for call in range(1, calls + 1, STRIDE if calls > 50 else 1):
        for fault in [f"{kind} {call}"] + [f"{kind} {call}+"] * (call % 7 == 0):
            status, out, said, _ = check(folder, fault)
            if status:
                assert status == 1 and re.search("memory|thread", said), (fault, said)
            else:
                assert re.search(rf"rows kept +{rows}\n", out), (fault, out)


CASES = {"one gzip member": (partial(gzip.compress, compresslevel=1), 1800)}
if shutil.which("zstd"):
    CASES |= {"one zstd frame": (zstd, 700), "zstd frames": (in_frames, 1800)}
run_tests(
    (f"{kind}: {name}", partial(fail_each, *case, kind))
    for name, case in CASES.items()
    for kind in ("memory", "thread")
)
