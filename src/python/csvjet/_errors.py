"""What a load can raise or warn of."""

from __future__ import annotations

import fnmatch
import os
import sys
import warnings
from collections.abc import Sequence
from types import FrameType


class Error(Exception):
    """A failed load. `file`, `line` (1-based) and `column` are None where they do not apply."""

    file: str | None = None
    line: int | None = None
    column: str | None = None


class UsageError(Error, ValueError):
    """A bad option or source, or a call out of turn."""


class DataError(Error, ValueError):
    """The input is malformed, or does not fit its types."""


class FileError(Error, OSError):
    """A file could not be opened, read or written."""


class MissingFileError(FileError, FileNotFoundError):
    """No file has that path, or matches that pattern."""


class ResourceError(Error, MemoryError):
    """Memory or threads ran out."""


class DeviceError(Error, RuntimeError):
    """A GPU was asked for, and is missing or failed."""


class Notice(UserWarning):
    """Something that a load skipped or assumed."""


for _public in (
    *(Error, UsageError, DataError, FileError, MissingFileError),
    *(ResourceError, DeviceError, Notice),
):
    _public.__module__ = "csvjet"


def caller() -> FrameType:
    """The nearest outside this package."""
    package = os.path.dirname(__file__) + os.sep
    frame = sys._getframe()
    while frame.f_back and frame.f_code.co_filename.startswith(package):
        frame = frame.f_back
    return frame


def warn_as_caller(message: str, category: type[Warning]) -> None:
    frame = caller()
    # warnings.warn remembers what each line has warned of, and would be silent when a loop's next
    # load has the same to say. With no registry nothing is remembered, and filters still apply.
    module = frame.f_globals.get("__name__")
    warnings.warn_explicit(message, category, frame.f_code.co_filename, frame.f_lineno, module)


def _starts_with_input(notice: str, name: str) -> bool:
    """Or with one of the files that it stands for, as a folder, an archive or a pattern."""
    is_pattern = any(mark in name for mark in "*?[")
    return notice.startswith((f"{name}:", f"{name.rstrip('/')}/")) or (
        is_pattern and fnmatch.fnmatchcase(notice, f"{name}[:/]*")
    )


def warn(notice: str, inputs: Sequence[str]) -> None:
    """Names the inputs after a notice about the whole load, such as one on a column's type."""
    if not any(_starts_with_input(notice, name) for name in inputs):
        first = inputs[0] if inputs[0].isprintable() else repr(inputs[0])
        others = f" and {len(inputs) - 1:,} more" if len(inputs) > 1 else ""
        notice += f" (in {first}{others})"
    warn_as_caller(notice, Notice)


def warn_of_bad_records(
    rejected: int, repaired: int, listed_by: str, inputs: Sequence[str]
) -> None:
    if rejected or repaired:
        counts = f"{rejected:,} left out and {repaired:,} given nulls"
        warn(f"bad records: {counts}; {listed_by} lists them", inputs)
