"""The kinds of source, and how each becomes inputs of a reader."""

from __future__ import annotations

import ctypes
import io
import os
from collections.abc import Iterable, Iterator, Mapping
from contextlib import ExitStack
from ctypes import c_char_p, c_int, c_size_t, c_ssize_t, c_void_p
from typing import TYPE_CHECKING, Any, Protocol, Union

from ._errors import MissingFileError, UsageError
from ._names import library_name, missing, public_name
from ._native import declare_checked

if TYPE_CHECKING:
    from ._feeds import Feeds


class Readable(Protocol):
    def read(self, size: int, /) -> bytes | str: ...


Input = Union[str, "os.PathLike[str]", bytes, bytearray, memoryview, Readable]
Source = Union[Input, Iterable[Input]]

_add_path = declare_checked("reader_add_path", c_void_p, c_char_p)
_add_fd = declare_checked("reader_add_fd", c_void_p, c_int, c_char_p)
_add_memory = declare_checked("reader_add_memory", c_void_p, c_void_p, c_size_t, c_char_p)


class _Buffer(ctypes.Structure):
    """Py_buffer, through which even a read-only object gives its address."""

    _fields_ = (
        ("data", c_void_p),
        ("owner", c_void_p),
        ("size", c_ssize_t),
        ("rest", c_void_p * 8),
    )


_get_buffer = ctypes.PYFUNCTYPE(c_int, ctypes.py_object, ctypes.POINTER(_Buffer), c_int)(
    ("PyObject_GetBuffer", ctypes.pythonapi)
)
_release_buffer = ctypes.PYFUNCTYPE(None, ctypes.POINTER(_Buffer))(
    ("PyBuffer_Release", ctypes.pythonapi)
)


def _is_buffer(source: Any) -> bool:
    try:
        memoryview(source).release()
    except (TypeError, ValueError):
        return False
    return True


def _is_one_input(source: object) -> bool:
    return isinstance(source, (str, os.PathLike)) or hasattr(source, "read") or _is_buffer(source)


def each_input(source: object) -> Iterator[object]:
    if _is_one_input(source) or not isinstance(source, Iterable) or isinstance(source, Mapping):
        yield source
    elif isinstance(source, (set, frozenset)):
        raise UsageError("a set of sources has no order; pass a list")
    else:
        yield from source


def _is_disk_file(file: Any) -> bool:
    """Whether the descriptor holds the same bytes. A GzipFile has one too, and it does not."""
    raw = file.raw if type(file) is io.BufferedReader else file
    return type(raw) is io.FileIO and raw.readable() and raw.seekable()


def _name_of(source: object, default: str) -> str:
    for attribute in ("name", "path"):
        name = getattr(source, attribute, None)
        if isinstance(name, (str, os.PathLike)) and name:
            return public_name(os.fsdecode(name))
    return default


class Inputs:
    """Adds sources to a reader, and holds what they need until that is closed."""

    def __init__(self, reader: int, encoding: str | None) -> None:
        self.feeds: Feeds | None = None
        self.names: list[str] = []
        self._reader = reader
        self._encoding = encoding
        self._held = ExitStack()
        self._unmoved: list[int] = []

    def add_to(self, reader: int, source: object) -> None:
        """For the reader of a query's table, which lives as long as the query's own."""
        own, self._reader = self._reader, reader
        try:
            self.add(source)
        finally:
            self._reader = own

    def add(self, source: object) -> None:
        count = 0
        for count, one in enumerate(each_input(source), 1):
            self._add_one(one, "" if one is source else f" {count}")
        if not count:
            raise UsageError("the list of sources is empty")

    def _add_one(self, source: Any, number: str) -> None:
        if hasattr(source, "read"):
            self._add_file(source, _name_of(source, f"<file{number}>"))
        elif isinstance(source, (str, os.PathLike)):
            self._add_name(library_name(source))
        elif _is_buffer(source):
            self._add_buffer(source, f"<bytes{number}>")
        elif type(source).__name__ == "OpenFile":  # fsspec's, which is not open yet
            self._add_one(self._held.enter_context(source), number)
        else:
            raise UsageError(
                "expected a path, a URL, bytes, an open file object or a list of them, "
                f"not {type(source).__name__}"
            )

    def _add_name(self, name: str) -> None:
        try:
            _add_path(self._reader, os.fsencode(name))
        except MissingFileError:
            raise missing(name) from None
        self.names.append(public_name(name))

    def _add_buffer(self, source: Any, name: str) -> None:
        view = memoryview(source)
        if view.itemsize != 1 or not view.c_contiguous:
            raise UsageError(f"{name}: a buffer must be contiguous bytes")
        buffer = _Buffer()
        _get_buffer(view, buffer, 0)
        self._held.callback(_release_buffer, buffer)
        _add_memory(self._reader, buffer.data, buffer.size, os.fsencode(name))
        self.names.append(name)

    def _add_file(self, file: Any, name: str) -> None:
        if type(file) is io.BytesIO:
            self._add_buffer(file.read(), name)  # from the start, this shares its bytes
            return
        if _is_disk_file(file):
            # The first seek empties the buffer, so that the second moves the descriptor.
            position = file.tell()
            file.seek(0, os.SEEK_END)
            file.seek(position)
            descriptor = os.dup(file.fileno())
            self._held.callback(os.close, descriptor)
            self._unmoved.append(descriptor)
            _add_fd(self._reader, descriptor, os.fsencode(name))
        else:
            from ._feeds import Feeds  # importing sockets takes longer than a small load

            if not self.feeds:
                self.feeds = Feeds()
                self._held.callback(self.feeds.close)
            self.feeds.add(self._reader, file, name, self._encoding)
        self.names.append(name)

    def mark_files_read(self) -> None:
        """The library notes a file's position in its first call, and never moves it."""
        while self._unmoved:
            os.lseek(self._unmoved.pop(), 0, os.SEEK_END)

    def close(self) -> None:
        self._held.close()
