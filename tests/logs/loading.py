"""What these tests share."""

import json
import os
import re
import subprocess
import sys
from pathlib import Path

SOURCE = Path(os.environ["srcdir"])
sys.path.insert(0, str(SOURCE / "tests" / "cli"))

from support import COMMAND, run_tests

__all__ = ["BACKENDS", "COMMAND", "example_in", "json_lines", "load", "run_tests"]


def _has_opencl():
    wanted = os.environ.get("CSVJET_OPENCL")
    if wanted in ("yes", "no"):
        return wanted == "yes"
    return "opencl 0:" in subprocess.check_output([COMMAND, "devices"], text=True)


BACKENDS = ["--backend=cpu", "--isa=scalar"] + ["--backend=opencl"] * _has_opencl()


def json_lines(path):
    return [json.loads(line) for line in path.read_bytes().splitlines()]


def load(path, *options):
    """The rows and the rejects."""
    rows, rejects = path.with_name("rows.jsonl"), path.with_name("rejects.jsonl")
    command = [COMMAND, "convert", path, "-o", rows, "--on-error=skip", "--rejects", rejects]
    done = subprocess.run([*command, *options], capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stderr
    return json_lines(rows), json_lines(rejects)


def example_in(page, holding):
    """The block of code in a page of the manual that holds some text."""
    text = (SOURCE / "docs" / page).read_text(encoding="utf-8")
    blocks = re.findall(r"^```\w*\n(.*?)^```$", text, re.MULTILINE | re.DOTALL)
    (block,) = (block for block in blocks if holding in block)
    return block
