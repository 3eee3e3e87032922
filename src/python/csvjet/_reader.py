"""A csvjet_reader whose calls Ctrl-C can stop.

Python runs signal handlers only on the main thread, between its own instructions. So the main
thread hands each call to a helper thread and waits; whatever ends that wait cancels the call.
"""

from __future__ import annotations

import ctypes
import os
import queue
import threading
from collections.abc import Callable, Mapping
from ctypes import POINTER, c_void_p
from typing import Any, Generic, TypeVar, final

from . import _errors, _native
from ._batches import Batches
from ._errors import UsageError
from ._names import public_name
from ._native import ArrowArray, ArrowArrayStream, ArrowSchema, declare, declare_checked
from ._options import Options
from ._sources import Inputs
from ._sql import add_tables
from ._table import Batch, Report, Table

T = TypeVar("T")

_new = declare_checked("reader_new", POINTER(c_void_p), c_void_p)
_schema = declare_checked("reader_schema", c_void_p, _native.SchemaPointer)
_next = declare_checked("reader_next", c_void_p, _native.ArrayPointer)
_table = declare_checked("reader_table", c_void_p, _native.StreamPointer)
_report = declare("reader_report", c_void_p, c_void_p)
_notice = _native.declare_with_gil("report_notice", ctypes.c_char_p, c_void_p, ctypes.c_size_t)
_threads = declare("reader_threads", ctypes.c_size_t, c_void_p)
_has_batch_waiting = _native.declare_with_gil("python_has_batch_waiting", ctypes.c_int, c_void_p)
_cancel = declare("reader_cancel", None, c_void_p)
_close = declare("reader_close", None, c_void_p)

# Thousands of files or columns may each have the same to say.
_MOST_WARNINGS = 20
# A call that outlasts its cancellation by this long is stuck in the kernel, as in opening a FIFO.
_PATIENCE_SECONDS = 2.0


class _Call(Generic[T]):
    """Work for the helper thread, and its outcome."""

    def __init__(self, work: Callable[[], T], when_done: Callable[[], None] | None) -> None:
        self._work = work
        self._when_done = when_done
        self._results: list[T] = []
        self._errors: list[BaseException] = []
        self._running = threading.Lock()
        self._running.acquire()

    def run(self) -> None:
        try:
            self._results.append(self._work())
        except BaseException as error:  # noqa: BLE001 (the waiting thread raises it)
            self._errors.append(error)
        del self._work  # or the helper, which keeps its last call, would keep a stream alive
        self._running.release()
        if self._when_done:
            self._when_done()

    def is_done(self) -> bool:
        return not self._running.locked()

    def result(self) -> T:
        # A signal that another thread took does not end the wait.
        while not self._running.acquire(timeout=0.1):
            pass
        if self._errors:
            raise self._errors.pop()
        return self._results.pop()


def _serve(calls: queue.SimpleQueue[_Call[Any] | None]) -> None:
    for call in iter(calls.get, None):
        assert call
        call.run()


@final
class Reader:
    """Use it in a `with` block, or close it. With no source, `input` or the caller supplies one."""

    def __init__(
        self,
        source: object,
        keywords: Mapping[str, object],
        writes: bool = False,
        warns: bool = True,
    ) -> None:
        keywords = dict(keywords)
        tables = keywords.pop("tables", None)
        self.options = Options(keywords, writes)
        handle = c_void_p()
        _new(handle, self.options.handle)
        self.handle = _native.allocated(handle.value)
        self._pid = os.getpid()
        self._in_call = threading.Lock()
        self._closing = threading.Lock()  # taken for good by the first to close
        self._calls: queue.SimpleQueue[_Call[Any] | None] = queue.SimpleQueue()
        self._helper: threading.Thread | None = None
        self._notices: list[str] = []
        self._warns, self._warned = warns, 0
        self._last_report: Report | None = None
        self._inputs = Inputs(self.handle, self.options.get("encoding"))
        try:
            if source is not None:
                self._inputs.add(source)
            if tables is not None:
                add_tables(self._inputs, self.handle, tables)
        except BaseException:
            self.close()
            raise

    def _has_helper(self) -> bool:
        if not self._helper:
            helper = threading.Thread(
                target=_serve, args=(self._calls,), name="csvjet", daemon=True
            )
            try:
                helper.start()
            except RuntimeError:  # Python is shutting down, or may have no more threads
                if self._inputs.feeds:
                    raise
                return False
            self._helper = helper
        return True

    def _check_process(self) -> None:
        if os.getpid() != self._pid:
            raise UsageError("a stream does not survive a fork; open it in the child")

    def _locked(self, work: Callable[[], T]) -> T:
        with self._in_call:
            if self._closing.locked():
                raise UsageError("the stream is closed")
            try:
                return work()
            finally:
                self._inputs.mark_files_read()
                start = len(self._notices)
                notices = _native.listed(_notice, _report(self.handle), start=start)
                self._notices += (notice.decode() for notice in notices)

    def _wait_for(self, work: Callable[[], T]) -> T:
        feeds = self._inputs.feeds
        is_main = threading.current_thread() is threading.main_thread()
        if not (feeds or is_main) or not self._has_helper():
            return self._locked(work)
        call = _Call(lambda: self._locked(work), feeds.wake if feeds else None)
        self._calls.put(call)
        if self._closing.locked():  # the helper may have left already
            raise UsageError("the stream is closed")
        if feeds:
            feeds.run_until(call.is_done)
        return call.result()

    def run(self, work: Callable[[], T], is_brief: bool = False) -> T:
        """Does `work`, which calls the library with `handle`, and warns of new notices.

        Any exception closes the reader.
        """
        self._check_process()
        try:
            try:
                result = self._locked(work) if is_brief else self._wait_for(work)
            except _errors.Error:
                self._warn()  # what was assumed often explains what went wrong
                raise
            self._warn()
        except BaseException:
            self.close()
            raise
        return result

    def _warn(self) -> None:
        while self._warns and self._warned < min(len(self._notices), _MOST_WARNINGS + 1):
            self._warned += 1
            is_past = self._warned > _MOST_WARNINGS
            notice = "there are more in .notices" if is_past else self._notices[self._warned - 1]
            _errors.warn(notice, self._input_names())

    def _input_names(self) -> list[str]:
        return self._inputs.names or [public_name(self.options.get("input") or "<input>")]

    def warn_of_bad_records(self) -> None:
        """For the end of a load. Whoever asked for a file of rejects knows to look there."""
        report = self.report()
        if not self.options.get("rejects"):
            _errors.warn_of_bad_records(
                report.rows_rejected, report.rows_repaired, ".rejects", self._input_names()
            )

    def heading(self) -> Batches:
        """The schema, as a table with no rows."""
        return self.run(self._no_rows)

    def _no_rows(self) -> Batches:
        schema = ArrowSchema()
        _schema(self.handle, schema)
        return Batches(schema, _threads(self.handle))

    def next_batch(self, heading: Batches) -> Batch | None:
        def work() -> Batch | None:
            array = ArrowArray()
            _next(self.handle, array)
            return Batch(heading.with_only(array)) if array.release else None

        # Such a call cannot block, and a small batch takes less time than a trip to the helper.
        self._check_process()
        with self._in_call:
            is_brief = not self._closing.locked() and _has_batch_waiting(self.handle)
        return self.run(work, is_brief)

    def next_batches(self, heading: Batches, most: int) -> Batches | None:
        """Several batches together. An error takes those before it along."""

        def work() -> Batches | None:
            batches, array = heading.with_only(), ArrowArray()
            for _ in range(most):
                _next(self.handle, array)
                if not array.release:
                    break
                batches.append(array)
            return batches if batches.rows else None

        return self.run(work)

    def table(self) -> Table:
        """Loads everything, and closes the reader."""

        def work() -> Batches:
            stream = ArrowArrayStream()
            _table(self.handle, stream)
            return Batches.of_stream(stream, _threads(self.handle))

        batches = self.run(work)
        self.close()
        return Table(batches, self.report())

    def _report_now(self) -> Report:
        return Report(_report(self.handle), self._notices, self._in_call)

    def report(self) -> Report:
        if not self._last_report:
            self._check_process()
            with self._in_call:
                return self._last_report or self._report_now()
        return self._last_report

    def close(self) -> None:
        """For any thread. A forked child leaves the reader alone, as its threads are not there."""
        if os.getpid() != self._pid or not self._closing.acquire(blocking=False):
            return
        self._calls.put(None)
        _cancel(self.handle)
        if self._inputs.feeds:
            self._inputs.feeds.interrupt()
        if not self._in_call.acquire(timeout=_PATIENCE_SECONDS):
            threading.Thread(target=self._free_when_idle, name="csvjet", daemon=True).start()
            return
        self._free()
        if self._helper and self._helper is not threading.current_thread():
            self._helper.join()

    def _free_when_idle(self) -> None:
        self._in_call.acquire()
        self._free()

    def _free(self) -> None:
        try:
            self._last_report = self._report_now()
        finally:
            _close(self.handle)
            self._inputs.close()
            self._in_call.release()

    def __enter__(self) -> Reader:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()
