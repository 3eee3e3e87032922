"""csvjet, called through its public C interface."""

import ctypes
import itertools
import os
import weakref
from ctypes import (
    CFUNCTYPE,
    Structure,
    byref,
    c_char,
    c_char_p,
    c_int,
    c_size_t,
    c_uint64,
    c_void_p,
)
from pathlib import Path
from typing import Any

from .dataset import Dataset
from .reader import NotApplicable, Setup

Settings = dict[str, str | None]  # None restores a key's default

PROTOTYPES: dict[str, tuple[Any, list[Any]]] = {
    "csvjet_version": (c_char_p, []),
    "csvjet_read_table": (c_int, [c_void_p, c_void_p, c_char_p, c_void_p, c_void_p]),
    "csvjet_reader_new": (c_int, [c_void_p, c_void_p, c_void_p]),
    "csvjet_reader_add_path": (c_int, [c_void_p, c_char_p, c_void_p]),
    "csvjet_reader_table": (c_int, [c_void_p, c_void_p, c_void_p]),
    "csvjet_reader_report": (c_void_p, [c_void_p]),
    "csvjet_reader_close": (None, [c_void_p]),
    "csvjet_report_count": (c_uint64, [c_void_p, c_int]),
    "csvjet_report_free": (None, [c_void_p]),
    "csvjet_options_new": (c_void_p, []),
    "csvjet_options_free": (None, [c_void_p]),
    "csvjet_options_set": (c_int, [c_void_p, c_char_p, c_char_p, c_void_p]),
    "csvjet_options_read_job": (c_int, [c_void_p, c_char_p, c_void_p]),
    "csvjet_options_set_context": (None, [c_void_p, c_void_p]),
    "csvjet_context_new": (c_void_p, []),
    "csvjet_context_device": (c_char_p, [c_void_p, c_size_t]),
}


class _Error(Structure):
    _fields_ = (
        ("code", c_int),
        ("line", c_uint64),
        ("message", c_char * 2048),
        ("file", c_char * 1024),
        ("column", c_char * 256),
    )


class _ArrowArrayStream(Structure):
    _fields_ = (
        ("get_schema", c_void_p),
        ("get_next", c_void_p),
        ("get_last_error", c_void_p),
        ("release", CFUNCTYPE(None, c_void_p)),
        ("private_data", c_void_p),
    )


class Library:
    """libcsvjet, with one context that every load reuses."""

    def __init__(self, path: Path) -> None:
        self._c = ctypes.CDLL(str(path))
        for name, (result, parameters) in PROTOTYPES.items():
            function = getattr(self._c, name)
            function.restype, function.argtypes = result, parameters
        self.version: str = self._c.csvjet_version().decode()
        self._context = self._c.csvjet_context_new()

    def devices(self) -> list[str]:
        lines = (self._c.csvjet_context_device(self._context, i) for i in itertools.count())
        return [line.decode() for line in itertools.takewhile(bool, lines)]

    def setup(self, dataset: Dataset, settings: Settings) -> Setup:
        options = self._c.csvjet_options_new()
        if not options:
            raise MemoryError
        _call(self._c.csvjet_options_read_job, options, os.fsencode(dataset.job_path))
        self._c.csvjet_options_set_context(options, self._context)
        for key, value in settings.items():
            encoded = None if value is None else value.encode()
            _call(self._c.csvjet_options_set, options, key.encode(), encoded)

        def load() -> tuple[_ArrowArrayStream, c_void_p]:
            stream, report = _ArrowArrayStream(), c_void_p()
            path = os.fsencode(dataset.path)
            _call(self._c.csvjet_read_table, byref(stream), byref(report), path, options)
            return stream, report

        weakref.finalize(load, self._c.csvjet_options_free, options)
        description = ", ".join(f"{key}={value}" for key, value in settings.items() if value)
        return Setup(description, load, _import_table, self._free)

    def load_with_defaults(self, paths: list[str]) -> int:
        """Loads one table, which is never freed, and returns its rows."""
        reader, rows_kept = c_void_p(), 0
        _call(self._c.csvjet_reader_new, byref(reader), None)
        for path in paths:
            _call(self._c.csvjet_reader_add_path, reader, os.fsencode(path))
        _call(self._c.csvjet_reader_table, reader, byref(_ArrowArrayStream()))
        rows: int = self._c.csvjet_report_count(self._c.csvjet_reader_report(reader), rows_kept)
        self._c.csvjet_reader_close(reader)
        return rows

    def _free(self, loaded: tuple[_ArrowArrayStream, c_void_p]) -> None:
        stream, report = loaded
        if stream.release:  # unless pyarrow has taken the stream over
            stream.release(byref(stream))
        self._c.csvjet_report_free(report)


def _call(function: Any, *arguments: object) -> None:
    error = _Error()
    if function(*arguments, byref(error)) != 0:
        raise RuntimeError(error.message.decode())


def _import_table(loaded: tuple[_ArrowArrayStream, c_void_p]) -> Any:
    import pyarrow  # only checking needs it

    return pyarrow.RecordBatchReader._import_from_c(ctypes.addressof(loaded[0])).read_all()


class Variant:
    """csvjet with some settings on top of each file's job."""

    is_csvjet = True

    def __init__(self, library: Library, label: str, settings: Settings) -> None:
        self.label = label
        self.version = library.version
        self._library = library
        self._settings = settings

    def setups(self, dataset: Dataset) -> list[Setup]:
        infers_types = self._settings.get("types", "") is None
        if infers_types and dataset.skips_bad_rows:
            raise NotApplicable("under inference, bad values make their columns text")
        return [self._library.setup(dataset, self._settings)]
