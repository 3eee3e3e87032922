#!/usr/bin/env python3
"""What a shell script cannot arrange: signals with their default action, and terminals."""

from __future__ import annotations

import contextlib
import functools
import os
import pty
import signal
import subprocess
import time
from pathlib import Path

from support import COMMAND, Test, run_tests

PATIENCE = 120  # seconds; only turns a hang into a failure


def on_terminal(*arguments: str | Path) -> tuple[int, bytes]:
    """The exit status, and everything that reached the screen."""
    screen, terminal = pty.openpty()
    with subprocess.Popen([COMMAND, *arguments], stdout=terminal, stderr=terminal) as process:
        os.close(terminal)
        shown = b""
        with contextlib.suppress(OSError):  # Linux reports the end as EIO
            while piece := os.read(screen, 4096):
                shown += piece
    os.close(screen)
    return process.returncode, shown


def start_conversion(folder: Path, number: int, action: signal.Handlers) -> subprocess.Popen[bytes]:
    """A conversion that has begun its output, and is waiting for the rest of its input."""
    own_action = signal.signal(number, action)  # for the child to inherit
    arguments = [COMMAND, "convert", "-", "-o", str(folder / "table.csv")]
    process = subprocess.Popen(arguments, stdin=subprocess.PIPE)
    signal.signal(number, own_action)
    assert process.stdin
    process.stdin.write(b"a,b\n1,x\n")
    process.stdin.flush()
    deadline = time.monotonic() + PATIENCE
    while not any(folder.iterdir()):
        assert process.poll() is None and time.monotonic() < deadline
        time.sleep(0.01)
    return process


def signal_leaves_nothing(number: int, input_ends: bool, folder: Path) -> None:
    with start_conversion(folder, number, signal.SIG_DFL) as process:
        process.send_signal(number)
        if input_ends:
            process.communicate(timeout=PATIENCE)
        assert process.wait(PATIENCE) == -number
    assert not list(folder.iterdir())


def ignored_signal_stays_ignored(folder: Path) -> None:
    with start_conversion(folder, signal.SIGHUP, signal.SIG_IGN) as process:
        process.send_signal(signal.SIGHUP)
        process.communicate(b"2,y\n", timeout=PATIENCE)
    assert process.returncode == 0
    assert (folder / "table.csv").read_text() == "a,b\n1,x\n2,y\n"


def only_text_goes_to_a_terminal(folder: Path) -> None:
    source = folder / "in.csv"
    source.write_text("a,b\n1,x\n")
    for name in ("arrow", "arrows"):
        status, shown = on_terminal("convert", "--to", name, source)
        assert status == 2 and b"terminal" in shown and b"\xff" not in shown, shown
    assert on_terminal("convert", source) == (0, b"a,b\r\n1,x\r\n")


def a_query_shows_an_aligned_table_of_its_first_rows(folder: Path) -> None:
    source = folder / "in.csv"
    source.write_text("n,text\n" + "".join(f"{n},\x1b[2J\n" for n in range(1001)))
    status, shown = on_terminal("query", f"select * from '{source}'", "--chunk-size=1K")
    assert status == 0 and b"int64  string" in shown and b"\x1b" not in shown, shown
    assert b"  999  " in shown and b" 1000  " not in shown and b"first 1000 rows" in shown, shown
    status, shown = on_terminal("query", f"select * from '{source}' where n > 0")
    assert status == 0 and b" 1000  " in shown and b"first" not in shown, shown


def schema_cannot_drive_a_terminal(folder: Path) -> None:
    source = folder / "in.csv"
    source.write_bytes(b"first\x1b[2J,second\xc2\x9b\n1,x\n")
    status, shown = on_terminal("schema", source)
    assert status == 0 and b"string" in shown, shown
    assert b"\x1b" not in shown and b"\x9b" not in shown, shown


def main() -> None:
    plain = (
        ignored_signal_stays_ignored,
        only_text_goes_to_a_terminal,
        a_query_shows_an_aligned_table_of_its_first_rows,
        schema_cannot_drive_a_terminal,
    )
    tests: list[tuple[str, Test]] = [(test.__name__, test) for test in plain]
    for number in (signal.SIGINT, signal.SIGTERM):
        for input_ends in (False, True):
            test = functools.partial(signal_leaves_nothing, number, input_ends)
            tests.append((f"{number.name}, input ends: {input_ends}", test))
    run_tests(tests)


if __name__ == "__main__":
    main()
