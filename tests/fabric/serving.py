"""What the tests of remote input share: servers, a reader, and the protocol spoken by hand."""

import atexit
import contextlib
import ctypes
import importlib
import os
import shutil
import socket
import struct
import subprocess
import sys
import tempfile
import time
from ctypes import byref, c_char_p, c_void_p
from pathlib import Path

sys.path += [str(Path(__file__).parent.parent / name) for name in ("cli", "corpus")]
binding, support = importlib.import_module("binding"), importlib.import_module("support")
COMMAND = support.COMMAND

GREETING, HELLO, INVITATION, OPEN, STAMP, BORROW, WINDOW, CHECK, REFUSAL = range(9)
PROVIDERS = {"tcp": 2, "shm": 4}
ERROR_USAGE, ERROR_IO, ERROR_CANCELLED = 1, 3, 6

for variable in ("CSVJET_TOKEN", "CSVJET_TIMEOUT", "FI_PROVIDER", "FI_LOG_LEVEL"):
    os.environ.pop(variable, None)
# What the servers offer. Beside it is room for what they must not.
ROOT = Path(tempfile.mkdtemp(), "root")
ROOT.mkdir()
atexit.register(shutil.rmtree, ROOT.parent)


def write_rows(name, count, width=100):
    """Quoted line breaks make a lane depend on the text before its range."""
    rows = (f'{i},"{i % 97}\n{"x" * (width + i % 7)}"\n' for i in range(count))
    (ROOT / name).write_text("n,s\n" + "".join(rows))
    return ROOT / name


def wait_until(condition):
    deadline = time.monotonic() + 30
    while not condition():
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.01)


@contextlib.contextmanager
def environment(**variables):
    os.environ.update(variables)
    try:
        yield
    finally:
        for name in variables:
            del os.environ[name]


def command(*arguments, **variables):
    return subprocess.run(
        [COMMAND, *arguments],
        env={**os.environ, **variables},
        capture_output=True,
        text=True,
        timeout=60,
        check=False,
    )


class Server:
    """`csvjet serve`, on loopback and a port that the system picks."""

    def __init__(self, *options, **variables):
        self.log_file, name = tempfile.mkstemp(dir=ROOT.parent)
        self.log_path = Path(name)
        self.process = subprocess.Popen(
            [COMMAND, "serve", ROOT, *options],
            env={**os.environ, **variables},
            stdout=subprocess.PIPE,
            stderr=self.log_file,
            text=True,
        )
        atexit.register(self.process.kill)
        self.url = self.process.stdout.readline().strip()
        if not self.url and "needs libfabric" in self.log():
            print(f"skipped: {self.log()}")
            sys.exit(77)
        assert self.url, self.log()
        host, port = self.url[len("fabric://") : -1].split(":")
        self.address = (host, int(port))

    def log(self):
        return self.log_path.read_text()

    def sessions(self):
        """The processes that serve its connections."""
        found = []
        for status in Path("/proc").glob("[0-9]*/stat"):
            with contextlib.suppress(OSError):
                state, parent = status.read_text().rpartition(")")[2].split()[:2]
                if int(parent) == self.process.pid and state != "Z":
                    found.append(int(status.parent.name))
        return found


def encode(kind, *words, text=b"", version=1):
    body = struct.pack(f"<{len(words)}Q", *words) + text
    return struct.pack("<4sBBH", b"CJET", version, kind, len(body)) + body


def receive(connection):
    """A message's type and its words and text, or None once the other end has closed."""
    try:
        header = connection.recv(8, socket.MSG_WAITALL)
    except ConnectionResetError:
        return None
    if not header:
        return None
    kind, size = struct.unpack("<BH", header[5:])
    return kind, connection.recv(size, socket.MSG_WAITALL) if size else b""


def dial(server):
    """A control connection, after the server's greeting."""
    connection = socket.create_connection(server.address, timeout=30)
    assert receive(connection)[0] == GREETING
    return connection


class Failure(Exception):
    def __init__(self, error):
        super().__init__(error.message.decode())
        self.code = error.code


LIBRARY = binding.Library()
API = ctypes.CDLL(os.environ["CSVJET_LIBRARY"])


class Reader(contextlib.AbstractContextManager):
    """In this process, since each new one takes a third of a second to start libfabric."""

    def __init__(self, *paths, **settings):
        self.handle, self.error = c_void_p(), binding.Error()
        self.require(LIBRARY._open(self.handle, {"backend": "cpu", **settings}, self.error))
        for path in paths:
            self.call(API.csvjet_reader_add_path, c_char_p(os.fsencode(path)))

    def __exit__(self, *unused):
        API.csvjet_reader_close(self.handle)

    def require(self, code):
        if code:
            raise Failure(self.error)

    def call(self, function, *arguments):
        self.require(function(self.handle, *arguments, byref(self.error)))

    def cancel(self):
        API.csvjet_reader_cancel(self.handle)

    def next_rows(self):
        batch = binding.Array()
        self.call(API.csvjet_reader_next, byref(batch))
        rows = batch.length if batch.release else 0
        if rows:
            batch.release(byref(batch))
        return rows

    def remaining_rows(self):
        return sum(iter(self.next_rows, 0))


def load(*paths, **settings):
    """The whole table, with its names and types."""
    stream, result = binding.Stream(), binding.Result()
    with Reader(*paths, **settings) as reader:
        reader.call(API.csvjet_reader_table, byref(stream))
    binding._read_stream(stream, result, False)
    return result


@contextlib.contextmanager
def fails(words, code=ERROR_IO):
    try:
        yield
    except Failure as failure:
        assert words in str(failure) and failure.code == code, (failure.code, failure)
    else:
        raise AssertionError(f"no error about {words}")


def run_tests(tests):
    """Each is a function and its arguments."""

    def named(function, *arguments):
        label = " ".join([function.__name__, *(a for a in arguments if isinstance(a, str))])
        return label, lambda folder: function(*arguments)

    support.run_tests(named(*test) for test in tests)
