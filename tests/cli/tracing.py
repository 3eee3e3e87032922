"""The file that --trace writes, and the picture that bench/timeline.py draws of it."""

import json
import os
import subprocess
import sys
from collections import defaultdict
from functools import partial
from pathlib import Path
from xml.etree import ElementTree

from support import COMMAND, run_tests

TIMELINE = Path(os.environ["srcdir"], "bench", "timeline.py")
STAGES = {"cpu": {"read", "parse"}, "opencl": {"read", "upload", "kernels", "download"}}
THREADS = 3


def write_trace(backend: str, folder: Path) -> Path:
    """Converting with inferred types takes two passes."""
    source, trace = folder / "a.csv", folder / "trace.json"
    source.write_text("n,s\n" + '1,"a,b"\n' * 200_000)
    options = [f"--backend={backend}", f"--threads={THREADS}", "--chunk-size=128K"]
    command = [COMMAND, "convert", source, "-o", folder / "a.arrow", "--trace", trace, *options]
    subprocess.run(command, check=True)
    return trace


def spans_of_a_thread_do_not_overlap(backend: str, folder: Path) -> None:
    events = json.loads(write_trace(backend, folder).read_text())["traceEvents"]
    names = {event["tid"]: event["args"]["name"] for event in events if event["ph"] == "M"}
    assert list(names.values()) == ["caller", *(f"lane {i + 1}" for i in range(THREADS))], names
    spans = [event for event in events if event["ph"] == "X"]
    assert {span["name"] for span in spans} >= STAGES[backend]
    ends: defaultdict[str, int] = defaultdict(int)
    for span in sorted(spans, key=lambda span: span["ts"]):
        thread, start = names[span["tid"]], round(span["ts"] * 1000)
        assert start >= ends[thread] and span["dur"] > 0, span
        ends[thread] = start + round(span["dur"] * 1000)


def the_picture_names_the_stages(backend: str, folder: Path) -> None:
    drawing = subprocess.check_output([sys.executable, TIMELINE, write_trace(backend, folder)])
    labels = {element.text for element in ElementTree.fromstring(drawing)}
    assert labels >= STAGES[backend] | {"0 ms"}, labels


def backends() -> list[str]:
    wish = os.environ.get("CSVJET_OPENCL")
    if wish == "no":
        return ["cpu"]
    has_device = b"opencl 0" in subprocess.check_output([COMMAND, "devices"])
    return ["cpu", "opencl"] if has_device or wish == "yes" else ["cpu"]


run_tests(
    (f"{test.__name__} ({backend})", partial(test, backend))
    for backend in backends()
    for test in (spans_of_a_thread_do_not_overlap, the_picture_names_the_stages)
)
