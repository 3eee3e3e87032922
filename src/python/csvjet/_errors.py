"""What a load can raise or warn of."""

from __future__ import annotations

import os
import sys
import warnings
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


def warn(notice: str) -> None:
    """Warns in the name of the nearest caller outside this package."""
    package = os.path.dirname(__file__)
    frame: FrameType | None = sys._getframe()
    level = 1
    while frame and os.path.dirname(frame.f_code.co_filename) == package:
        frame = frame.f_back
        level += 1
    warnings.warn(notice, Notice, level)


def warn_of_bad_records(rejected: int, repaired: int, listed_by: str) -> None:
    if rejected or repaired:
        warn(
            f"bad records: {rejected:,} left out and {repaired:,} given nulls; "
            f"{listed_by} lists them"
        )
