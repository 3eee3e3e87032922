"""The input's rows by pandas' rules: as lists of fields, or as plain CSV for the library to load."""

from __future__ import annotations

import ctypes
import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from ctypes import POINTER, c_bool, c_char_p, c_int, c_size_t, c_uint32, c_uint64, c_void_p
from typing import Any, NamedTuple

from pandas.errors import ParserError, ParserWarning

from .. import _native
from .._errors import Notice, warn_as_caller
from ._keywords import WHITESPACE, Dialect, Skips
from ._separators import quoted

NO_BYTE = 256
ALL = sys.maxsize
_NEARBY_LINES = 100


class _Text(ctypes.Structure):
    _fields_ = (("data", c_void_p), ("size", c_size_t), ("capacity", c_size_t), ("failed", c_bool))


class _Rewriter(ctypes.Structure):
    """native/pandas/records.h explains it."""

    _fields_ = (
        *((name, c_uint32) for name in ("delimiter", "quote", "escape", "comment", "terminator")),
        *((name, c_uint32) for name in ("doubles_quotes", "skips_spaces", "skips_blank_lines")),
        *((name, c_uint32) for name in ("out_delimiter", "cuts_long_rows")),
        *((name, c_uint64) for name in ("width", "line", "end_line", "end_of_skips")),
        *((name, c_uint64) for name in ("rows", "short_rows", "long_rows")),
        *((name, c_uint64) for name in ("position", "row_fields", "row_start")),
        ("out", _Text),
    )


_AT_LAST_ROW, _FOR_TEXT, _AT_END_LINE, _AFTER_LONG_ROW, _IN_QUOTES, _IN_ESCAPE, _AT_LOST_QUOTE = (
    range(7)
)

_Pointer = POINTER(_Rewriter)
_rewrite = _native.declare_with_gil(
    "python_rewrite", c_int, _Pointer, c_char_p, c_size_t, c_int, c_uint64, ctypes.py_object
)
_put = _native.declare_with_gil(
    "python_rewriter_put", c_int, _Pointer, c_size_t, c_char_p, c_size_t
)
_free = _native.declare("python_rewriter_free", None, _Pointer)


class _Bookmark(NamedTuple):
    position: int
    line: int
    rows: int


def byte_of(mark: str | None) -> int:
    return NO_BYTE if mark is None else ord(mark)


class Records:
    def __init__(self, pieces: Iterator[bytes], dialect: Dialect, skips: Skips) -> None:
        separator = None if dialect.separator == WHITESPACE else dialect.separator
        # Lines are quickest to copy if they keep their delimiter.
        self.delimiter = separator if separator in (";", "\t", "|") else ","
        self._state = _Rewriter(
            *map(byte_of, (separator, dialect.quote, dialect.escape, dialect.comment)),
            byte_of(dialect.terminator),
            *(dialect.doubles_quotes, dialect.skips_spaces, dialect.skips_blank_lines),
            ord(self.delimiter),
            end_line=ALL,
            end_of_skips=min(skips.end, ALL),
        )
        _native.free_with(self, _free, self._state)
        self._pieces, self._text, self._has_ended = pieces, b"", False
        self._has_top = True  # of the input, in `_text`
        self._skips = self._given_skips = skips.test
        self._answers: dict[int, object] = {}
        self._bookmark: _Bookmark | None = None

    @property
    def line(self) -> int:
        return int(self._state.line)

    def stop_before(self, line: int) -> None:
        self._state.end_line = max(line, 0)

    def physical_lines(self) -> int | None:
        """Those that have been read, as the library counts them; None after very many."""
        text = self._text[: self._state.position]
        ends = text.count(b"\n") + text.count(b"\r") - text.count(b"\r\n")
        return ends + (text[-1:] not in b"\r\n") if self._has_top else None

    def _read_more(self) -> None:
        """At least doubles the unread text, so that a long row is not scanned over and over."""
        state = self._state
        if (
            self._bookmark
            and self._bookmark.rows == state.rows
            and state.position > self._bookmark.position
        ):
            self._bookmark = _Bookmark(state.position, state.line, state.rows)  # past skipped lines
            self._answers = {
                line: skips for line, skips in self._answers.items() if line >= state.line
            }
        dropped = self._bookmark.position if self._bookmark else state.position
        parts, wanted = [self._text[dropped:]], len(self._text) - state.position
        while wanted >= 0 and not self._has_ended:
            parts.append(next(self._pieces, b""))
            self._has_ended = not parts[-1]
            wanted -= len(parts[-1])
        if self._has_ended and len(parts) == 2:
            return
        self._text = b"".join(filter(None, parts))
        state.position -= dropped
        self._bookmark = self._bookmark and self._bookmark._replace(position=0)
        self._has_top = self._has_top and not dropped

    def _advance(self, last_row: int) -> int:
        state = self._state
        while True:
            stop: int = _rewrite(
                state, self._text, len(self._text), self._has_ended, last_row, self._skips
            )
            if stop != _FOR_TEXT or self._has_ended:
                break
            self._read_more()
        if stop <= _AFTER_LONG_ROW:
            return stop
        causes = {
            _IN_QUOTES: f"EOF inside string starting at row {state.line}",
            _IN_ESCAPE: "EOF following escape character",
            _AT_LOST_QUOTE: f"Text follows a closing quote after a quoted line break in line "
            f"{state.line + 1}, so a lost quote has probably swallowed rows. If quotes are plain "
            "text here, pass quoting=csv.QUOTE_NONE",
        }
        raise ParserError(f"Error tokenizing data. {causes[stop]}")

    def _replace(self, start: int, text: bytes = b"") -> None:
        _native.check_errno(_put(self._state, start, text, len(text)))

    def _take_fields(self, errors: str = "strict") -> list[str]:
        """Removes the latest row from the output."""
        state, mark = self._state, self.delimiter
        line = ctypes.string_at(
            state.out.data + state.row_start, state.out.size - state.row_start - 1
        )
        self._replace(state.row_start)
        text = line.decode(errors=errors)
        if '"' not in text:
            return text.split(mark)
        fields = re.findall(f'(?:"([^"]*(?:""[^"]*)*)"|([^{mark}]*))[{mark}]', text + mark)
        return [bare or inner.replace('""', '"') for inner, bare in fields]

    def next_fields(self, errors: str = "strict") -> list[str] | None:
        """The next row, whatever its width."""
        if self._advance(self._state.rows + 1) != _AT_LAST_ROW:
            return None
        if self._bookmark:
            self._state.end_line = min(self._state.end_line, self._state.line + _NEARBY_LINES)
        return self._take_fields(errors)

    def _remembering(self, line: int) -> object:
        """A function may draw at random, so it is asked about each line only once."""
        if line not in self._answers:
            self._answers[line] = self._given_skips(line)
        return self._answers[line]

    def _recalling(self, line: int) -> object:
        return self._answers.pop(line) if line in self._answers else self._given_skips(line)

    @contextmanager
    def looking_ahead(self) -> Iterator[None]:
        """The rows that are read within this are read again after it.

        Past the first, only nearby rows are found, since all the text from there on is kept.
        """
        state = self._state
        is_function = state.end_of_skips == ALL
        end_line, self._bookmark = state.end_line, _Bookmark(state.position, state.line, state.rows)
        self._skips = self._remembering if is_function else self._given_skips
        try:
            yield
        finally:
            state.position, state.line, _ = self._bookmark
            state.end_line, self._bookmark = end_line, None
            self._skips = self._recalling if is_function else self._given_skips

    def _mend(self, mender: Any) -> None:
        state = self._state
        fields = mender(self._take_fields())
        if fields is None:
            return
        fields = ["" if field is None else str(field) for field in fields]
        if len(fields) > state.width:
            warn_as_caller(
                f"Header/names length is {state.width}, but got {len(fields)} fields from bad_lines callable. Extra fields are dropped.",
                ParserWarning,
            )
        fields = (fields + [""] * state.width)[: state.width]
        self._replace(state.out.size, (self.delimiter.join(map(quoted, fields)) + "\n").encode())
        state.rows += 1

    def plain_rows(self, width: int, count: int, on_long_row: Any) -> memoryview | None:
        """Up to `count` rows, valid until the next call; None if there are no more.

        `on_long_row` is a value of on_bad_lines, or "cut".
        """
        state, complaints = self._state, []
        state.width, state.cuts_long_rows = width, on_long_row == "cut"
        state.rows = state.short_rows = state.long_rows = 0
        self._replace(0, b"\n")  # so that no row is taken for the mark of an encoding or a format
        while self._advance(count) == _AFTER_LONG_ROW:
            line, found = state.line, state.row_fields
            if callable(on_long_row):
                self._mend(on_long_row)
                continue
            if on_long_row == "error":
                cause = f"Expected {width} fields in line {line}, saw {found}"
                raise ParserError(f"Error tokenizing data. {cause}\n")
            if on_long_row == "warn":
                complaints.append(f"Skipping line {line}: expected {width} fields, saw {found}\n")
            self._replace(state.row_start)
        if complaints:
            warn_as_caller("".join(complaints), ParserWarning)
        if state.short_rows:
            warn_as_caller(
                f"rows with fewer than {width} fields were filled up: {state.short_rows:,}", Notice
            )
        if state.long_rows:
            warn_as_caller(
                f"rows with more than {width} fields were kept, as usecols asks, though their "
                f"values may have shifted: {state.long_rows:,}",
                Notice,
            )
        if not state.rows:
            return None
        return memoryview((ctypes.c_char * state.out.size).from_address(state.out.data))

    def count_lines(self) -> int:
        """Reads the rest of the input."""
        while self._advance(self._state.rows + 4096) == _AT_LAST_ROW:
            self._replace(0)
        return self.line
