"""Batches in bounded memory."""

from __future__ import annotations

import threading
import weakref
from abc import abstractmethod
from collections.abc import Iterator
from ctypes import c_int, c_void_p, py_object
from typing import Generic, TypeVar, final

from . import _native
from ._batches import Batches
from ._errors import Error, FileError, UsageError
from ._reader import Reader
from ._table import Batch, Columns, Report, Reported

_export_pulled = _native.declare_with_gil(
    "python_export_pulled", c_int, c_void_p, py_object, c_void_p
)


B = TypeVar("B")
S = TypeVar("S")


class StreamOf(Columns, Reported, Generic[B]):
    """A reader's batches. The first loop or export that reads a batch gets them all.

    It closes by itself at its end, after an error, and when nothing refers to it.
    """

    def __init__(self, reader: Reader, *, is_whole_load: bool = False) -> None:
        weakref.finalize(self, reader.close)
        self._reader = reader
        super().__init__(self._read_heading())
        self._lock = threading.Lock()
        self._is_taken = False
        self._is_whole_load = is_whole_load

    @abstractmethod
    def _read_heading(self) -> Batches: ...

    @abstractmethod
    def _read_batch(self) -> B | None: ...

    @property
    def report(self) -> Report:
        """The report so far."""
        return self._reader.report()

    def _check_unread(self) -> None:
        if self._is_taken:
            raise UsageError(
                "the stream has been read, in whole or in part, or closed; "
                "open it again, or use read_csv for a table that can be read many times"
            )

    def _take(self) -> None:
        with self._lock:
            self._check_unread()
            self._is_taken = True

    def _next_batch(self) -> B | None:
        batch = self._read_batch()
        if batch is None:
            self._reader.close()
            if self._is_whole_load:
                self._reader.warn_of_bad_records()
        return batch

    def __iter__(self) -> Iterator[B]:
        self._check_unread()
        return _Consumer(self)

    def close(self) -> None:
        """Stops the load, even one that another thread is waiting for. Batches stay valid."""
        self._is_taken = True
        self._reader.close()

    def __enter__(self: S) -> S:  # noqa: PYI019 (typing.Self needs Python 3.11)
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()


@final
class Stream(StreamOf[Batch]):
    """The result of open_csv."""

    def _read_heading(self) -> Batches:
        return self._reader.heading()

    def _read_batch(self) -> Batch | None:
        return self._reader.next_batch(self._batches)

    def __arrow_c_stream__(self, requested_schema: object = None) -> object:
        self._check_unread()
        pull = _Consumer(self).pull
        return _native.capsule(b"arrow_array_stream", _export_pulled, self._batches.handle, pull)


class _Consumer(Generic[B]):
    """One loop or export. Unlike a generator, it does not pass for finished after an error."""

    def __init__(self, stream: StreamOf[B]) -> None:
        self._stream = stream
        self._has_taken = False
        self._has_ended = False
        self._failure: Exception | None = None

    def __iter__(self) -> _Consumer[B]:
        return self

    def _next(self) -> B | None:
        if self._failure:
            raise self._failure
        if not self._has_taken:
            self._stream._take()
            self._has_taken = True
        try:
            batch = None if self._has_ended else self._stream._next_batch()
        except StopIteration as error:  # from a file object, and not to be taken for our end
            self._failure = RuntimeError("a file object's read raised StopIteration")
            raise self._failure from error
        except Exception as error:
            self._failure = error
            raise
        self._has_ended = batch is None
        return batch

    def __next__(self) -> B:
        batch = self._next()
        if batch is None:
            raise StopIteration
        return batch

    def pull(self: _Consumer[Batch], address: int) -> None:
        """Fills an ArrowArray. Only the text of an exception crosses Arrow's interface."""
        try:
            batch = self._next()
        except Error:
            raise
        except Exception as error:
            raise FileError(f"{type(error).__name__}: {error}") from error
        if batch is not None:
            _native.check_errno(batch._batches.export_first(address))
