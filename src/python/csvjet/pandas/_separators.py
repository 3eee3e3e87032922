"""Separators and marks that are more than one byte, which pandas leaves to its Python engine.

Such text is rewritten here as plain CSV, a line for a line, so that `skiprows` counts the same.
"""

from __future__ import annotations

import codecs
import csv
import io
import itertools
import re
from collections.abc import Iterable, Iterator

from pandas.errors import ParserError

from ._keywords import WHITESPACE, Dialect, Keywords

_LINES_IN_PIECE = 4096
_IGNORED_LINE = "#\n"
_NEEDS_QUOTES = re.compile('["\r\n#]').search


def _lines(pieces: Iterable[bytes]) -> Iterator[str]:
    """Each with its line end."""
    parts: list[str] = []
    for text in codecs.iterdecode(pieces, "utf-8"):
        parts.append(text)
        if "\n" in text or "\r" in text:
            *lines, last = io.StringIO("".join(parts), newline="")
            parts = [last]
            yield from lines
    yield from io.StringIO("".join(parts), newline="")


def _sniffed(lines: Iterator[str], keywords: Keywords) -> tuple[str, Iterator[str]]:
    """The separator in the first line that counts, and all the lines again."""
    seen, comment = [], keywords.dialect.comment
    for number, line in enumerate(lines):
        seen.append(line)
        text = line.partition(comment)[0] if comment else line
        if text.strip() and not (number < keywords.skips.end and keywords.skips.test(number)):
            return csv.Sniffer().sniff(text).delimiter, itertools.chain(seen, lines)
    return ",", iter(seen)


def _rows(lines: Iterator[str], dialect: Dialect) -> Iterator[list[str]]:
    assert dialect.separator
    if len(dialect.separator) > 1:  # as in pandas, quotes mean nothing beside a regular expression
        yield from map(re.compile(dialect.separator).split, map(str.strip, lines))
        return
    try:
        yield from csv.reader(
            lines,
            delimiter=dialect.separator,
            quotechar=dialect.quote,
            quoting=csv.QUOTE_MINIMAL if dialect.quote else csv.QUOTE_NONE,
            escapechar=dialect.escape,
            doublequote=dialect.doubles_quotes,
            skipinitialspace=dialect.skips_spaces,
            strict=True,
        )
    except csv.Error as error:
        raise ParserError(str(error)) from None


def quoted(field: str) -> str:
    return '"' + field.replace('"', '""') + '"'


def _plain_line(fields: list[str], comment: str | None) -> str:
    line = ",".join(fields)
    if comment and comment in line and any(comment in field for field in fields):
        last = next(i for i, field in enumerate(fields) if comment in field)
        start = fields[last].partition(comment)[0]
        fields = fields[:last] + [start] * bool(start)
        return _plain_line(fields, None) if fields else _IGNORED_LINE
    if line.count(",") >= len(fields) or _NEEDS_QUOTES(line):
        line = ",".join(map(quoted, fields))
    return line + "\n"


def _encoded(lines: Iterator[str]) -> Iterator[bytes]:
    while text := "".join(itertools.islice(lines, _LINES_IN_PIECE)):
        yield text.encode()


def _has_single_bytes(dialect: Dialect) -> bool:
    separator = " " if dialect.separator == WHITESPACE else dialect.separator
    marks = (separator, dialect.quote, dialect.escape, dialect.comment, dialect.terminator)
    return all(len(mark) == 1 and mark.isascii() for mark in marks if mark)


def with_plain_separators(
    pieces: Iterator[bytes], keywords: Keywords
) -> tuple[Dialect, Iterator[bytes]]:
    """The text in a dialect whose marks are single bytes, as most text is already."""
    dialect = keywords.dialect
    if dialect.separator is None:
        separator, lines = _sniffed(_lines(pieces), keywords)
        dialect, pieces = dialect._replace(separator=separator), _encoded(lines)
    if _has_single_bytes(dialect):
        return dialect, pieces
    if dialect.terminator:
        raise ValueError("lineterminator needs sep and every other mark to be one ASCII character")
    plain = (_plain_line(row, dialect.comment) for row in _rows(_lines(pieces), dialect))
    return Dialect(",", '"', comment="#", skips_blank_lines=dialect.skips_blank_lines), _encoded(
        plain
    )
