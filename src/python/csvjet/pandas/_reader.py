"""Reads a frame by one of two routes, which give the same answer.

The library reads an ordinary input as it is, in parallel. Any other, and any in which it meets a
fault, first has its rows rewritten by pandas' rules.
"""

from __future__ import annotations

import codecs
from contextlib import closing, suppress
from typing import Any

import pandas

from .._errors import DataError, UsageError
from ._frame import empty_frame, frame_of
from ._input import Input, pieces_of
from ._keywords import WHITESPACE, Keywords, Skips, count_of
from ._layout import Layout
from ._load import Loader, Text
from ._records import ALL, Records


class _Reading:
    def __init__(self, given: Input, keywords: Keywords) -> None:
        self.rows = 0
        self._input, self._keywords = given, keywords
        self._records = Records(given.pieces, given.dialect, keywords.skips)
        if keywords.footer:
            assert isinstance(given.whole, bytes)
            lines = Records(pieces_of(given.whole), given.dialect, Skips(bool, 0)).count_lines()
            self._records.stop_before(lines - keywords.footer)
        self.layout = layout = Layout(self._records, keywords)
        self._loader = Loader(layout.columns + layout.unlabelled, layout.width, keywords)

    def _as_it_is(self) -> Text | None:
        """The rest of the input, if the library has a dialect that reads it as pandas does."""
        keywords, dialect, layout = self._keywords, self._input.dialect, self.layout
        is_special = dialect.escape or dialect.comment or dialect.terminator or keywords.footer
        is_usual = dialect.doubles_quotes and dialect.skips_blank_lines and not is_special
        # The library takes a line of spaces for a row where these would make one.
        has_sure_blanks = layout.width > 1 and dialect.separator != " "
        is_regular = layout.is_full_at_top and keywords.skips.end <= self._records.line
        if not (self._input.whole and is_usual and has_sure_blanks and is_regular):
            return None
        if (lines := self._records.physical_lines()) is None:
            return None
        assert dialect.separator
        options = {
            "delimiter": "whitespace"
            if dialect.separator == WHITESPACE
            else dialect.separator.encode(),
            "quote": dialect.quote.encode() if dialect.quote else "none",
            "skip_spaces": dialect.skips_spaces,
            "skip_rows": lines,
        }
        return Text(self._input.whole, options)

    def next_frame(self, most_rows: int | None) -> Any:
        """None if there are no more rows."""
        keywords, layout, records = self._keywords, self.layout, self._records
        if not layout.columns:
            return None
        loaded = None
        if text := self._as_it_is():
            with suppress(DataError, UsageError):
                loaded = self._loader.load(text)
        if loaded is None:
            on_long_row = keywords.on_bad_lines if keywords.usecols is None else "cut"
            rows = records.plain_rows(
                layout.width, ALL if most_rows is None else most_rows, on_long_row
            )
            if rows is None:
                return None
            options = {
                "delimiter": records.delimiter,
                "quote": '"',
                "skip_spaces": False,
                "skip_rows": 0,
            }
            try:
                loaded = self._loader.load(Text(rows, options))
            except DataError:
                codecs.decode(rows)  # for the error that pandas raises
                raise
        self.rows += loaded.rows
        return frame_of(loaded, layout, keywords, self.rows - loaded.rows)


def read_whole(source: Any, keywords: Keywords) -> Any:
    with closing(
        Input(source, keywords, is_read_whole=keywords.nrows is None or bool(keywords.footer))
    ) as given:
        reading = _Reading(given, keywords)
        frame = reading.next_frame(keywords.nrows) if keywords.nrows != 0 else None
        return empty_frame(reading.layout) if frame is None else frame


class TextFileReader(pandas.io.parsers.TextFileReader):  # type: ignore[misc]
    """Frames of consecutive rows, each with types of its own.

    It derives from pandas' class only so that isinstance says what it does of that.
    """

    def __init__(self, source: Any, keywords: Keywords) -> None:
        self.chunksize, self.nrows = keywords.chunksize, keywords.nrows
        self._input = Input(source, keywords, is_read_whole=False)
        self._has_read = self._has_ended = self._is_closed = False
        try:
            self._reading = _Reading(self._input, keywords)
        except BaseException:
            self.close()
            raise

    def read(self, nrows: int | None = None) -> Any:
        """That many rows, or all that are left. After the last, it raises StopIteration."""
        nrows = count_of("nrows", nrows)
        if self._has_ended:
            raise StopIteration
        if self._is_closed:
            raise ValueError("I/O operation on closed file")
        try:
            frame = self._reading.next_frame(nrows)
        except BaseException:
            self.close()
            raise
        if frame is None and self._has_read and nrows != 0:
            self._has_ended = True
            self.close()
            raise StopIteration
        self._has_read = True
        return empty_frame(self._reading.layout) if frame is None else frame

    def get_chunk(self, size: int | None = None) -> Any:
        size = self.chunksize if size is None else size
        if self.nrows is None:
            return self.read(size)
        left = self.nrows - self._reading.rows
        if left <= 0:
            self.close()
            raise StopIteration
        return self.read(left if size is None else min(size, left))

    def __next__(self) -> Any:
        return self.get_chunk()

    def close(self) -> None:
        self._is_closed = True
        self._input.close()
