"""Threads, signals, forks and exits."""

import os
import signal
import subprocess
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
from common import numbers, output_of, start_python

import csvjet


def test_other_threads_run_during_a_load(tmp_path):
    """The load can end only if this thread gets to write its input."""
    os.mkfifo(tmp_path / "fifo")
    with ThreadPoolExecutor() as pool:
        load = pool.submit(csvjet.read_csv, tmp_path / "fifo")
        (tmp_path / "fifo").write_bytes(numbers(100_000))
        assert len(load.result()) == 100_000


def test_loads_on_many_threads():
    def last_of(rows):
        return csvjet.read_csv(numbers(rows), chunk_size=999).to_pydict()["n"][-1]

    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(last_of, range(1000, 1032))) == list(range(999, 1031))


def test_closing_a_stream_wakes_the_thread_that_reads_it():
    outlet, inlet = os.pipe()
    writer = threading.Thread(target=os.write, args=(inlet, numbers(400_000)))
    writer.start()
    stream = csvjet.open_csv(f"/dev/fd/{outlet}", infer_rows=10)
    with ThreadPoolExecutor() as pool:
        reading = pool.submit(list, stream)
        writer.join()
        stream.close()
        assert isinstance(reading.exception(), csvjet.Error)
    os.close(inlet)
    os.close(outlet)


@pytest.mark.parametrize(
    "load",
    [
        "csvjet.read_csv('/dev/stdin')",
        "csvjet.read_csv(sys.stdin.buffer)",
        "csvjet.read_csv(sys.stdin, threads=1)",
        "list(csvjet.open_csv('/dev/stdin', infer_rows=10, threads=1))",
        "pyarrow.table(csvjet.open_csv('/dev/stdin', infer_rows=10))",
    ],
)
def test_ctrl_c_stops_a_load_that_would_never_end(load):
    if "pyarrow" in load:
        pytest.importorskip("pyarrow")
    code = f"""
        import signal, sys, time
        {"import pyarrow" if "pyarrow" in load else ""}
        signal.signal(signal.SIGINT, signal.default_int_handler)
        try:
            try:
                {load}
            except Exception:
                time.sleep(0)
        except KeyboardInterrupt:
            print(len(csvjet.read_csv(b"a,b\\n1,2\\n")))
    """
    child = start_python(code, stdin=subprocess.PIPE)
    # This is more than the pipe holds, so the load has begun once it is written.
    child.stdin.write("a,b\n" + "1000000,2000000\n" * 400_000)
    child.stdin.flush()
    child.send_signal(signal.SIGINT)
    try:
        child.wait(60)
    finally:
        assert output_of(child) == "1\n"


def test_a_handler_that_does_not_raise_leaves_the_load_alone():
    code = """
        import signal
        signal.signal(signal.SIGINT, lambda *_: print("signalled", flush=True))
        print(len(csvjet.read_csv("/dev/stdin")))
    """
    child = start_python(code, stdin=subprocess.PIPE)
    child.stdin.write("a,b\n" + "1000000,2000000\n" * 200_000)
    child.stdin.flush()
    child.send_signal(signal.SIGINT)
    assert child.stdout.readline() == "signalled\n"
    assert output_of(child) == "200000\n"


def test_a_forked_child_loads_and_keeps_tables_but_not_streams():
    code = """
        import os, sys
        text = b"a,b\\n" + b"1,2\\n" * 300_000
        table = csvjet.read_csv(text, threads=2)
        batches = iter(csvjet.open_csv(text, threads=2, chunk_size=10_000))
        rows = len(next(batches))
        if not os.fork():
            assert len(csvjet.read_csv(text, threads=2)) == sum(table.to_pydict()["a"])
            try:
                next(batches)
            except csvjet.UsageError as error:
                print(error)
            sys.exit()
        print(os.wait()[1], rows + sum(map(len, batches)))
    """
    lines = output_of(start_python(code)).splitlines()
    assert lines == ["a stream does not survive a fork; open it in the child", "0 300000"]


def test_a_fork_during_a_load_does_not_hold_its_input_open():
    code = """
        import os
        outlet, inlet = os.pipe()

        class Forking:
            pieces = [b"", b"a,b\\n1,2\\n"]

            def read(self, size):
                if len(self.pieces) == 2 and not os.fork():
                    os.close(inlet)
                    os.read(outlet, 1)  # until the parent ends
                    os._exit(0)
                return self.pieces.pop()

        print(len(csvjet.read_csv(Forking())))
    """
    assert output_of(start_python(code)) == "1\n"


def test_python_exits_with_streams_open_and_loads_while_exiting():
    code = """
        import atexit, io
        text = "a,b\\n" + "1,2\\n" * 300_000
        stream = csvjet.open_csv(io.StringIO(text), infer_rows=1, chunk_size=10_000)
        capsule = stream.__arrow_c_stream__()
        next(iter(stream))
        atexit.register(lambda: print(len(csvjet.read_csv(text.encode()))))
    """
    assert output_of(start_python(code)) == "300000\n"


def test_no_thread_or_descriptor_is_left_behind(write):
    def held():
        return threading.active_count(), len(os.listdir("/dev/fd"))

    path = write("bad.csv", numbers(10) + b"1\n")
    before = held()
    for mode in ("r", "rb"):
        with path.open(mode) as file, pytest.raises(csvjet.DataError):
            csvjet.read_csv(file)
        with path.open(mode) as file:
            stream = csvjet.open_csv(file, on_error="skip")
            list(stream)
    assert held() == before


def test_a_missing_peer_is_named():
    code = """
        import sys
        sys.modules["polars"] = None
        try:
            csvjet.read_csv(b"a,b\\n").to_polars()
        except ImportError as error:
            print(error)
    """
    assert output_of(start_python(code)) == "to_polars needs polars: pip install polars\n"
