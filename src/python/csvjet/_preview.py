"""A table's first and last rows, aligned, in a form that cannot drive a terminal."""

from __future__ import annotations

import shutil
import unicodedata
from collections.abc import Sequence
from typing import Any

from ._cells import scalar_text, stored_values
from ._native import ArrowArray
from ._types import Field

_ROWS_AT_EACH_END = 5
_WIDEST_TEXT = 32
_GAP = "  "
MORE = "..."


def _width(text: str) -> int:
    return sum(
        0 if unicodedata.combining(c) else 2 if unicodedata.east_asian_width(c) in "WF" else 1
        for c in text
    )


def shown(text: str | bytes) -> str:
    """Escaped and cut short. Quotes mark text that would pass for null, or whose ends are blank."""
    is_binary = isinstance(text, bytes)
    start = text[: 4 * _WIDEST_TEXT]
    characters = start.decode("latin-1") if isinstance(start, bytes) else start
    glyphs = [
        c if c.isprintable() and c != "\\" and (c.isascii() or not is_binary) else ascii(c)[1:-1]
        for c in characters
    ]
    whole = "".join(glyphs)
    if _width(whole) > _WIDEST_TEXT or len(start) < len(text):
        while _width("".join(glyphs)) > _WIDEST_TEXT - len(MORE):
            glyphs.pop()
        whole = "".join(glyphs) + MORE
    is_ambiguous = whole in ("", "null") or whole[0] in ' "' or whole[-1] == " "
    return f'"{whole}"' if is_ambiguous else whole


def _cell(field: Field, stored: Any) -> str:
    if stored is None:
        return "null"
    if field.kind in ("string", "string_view", "category"):
        return shown(stored.decode())
    if field.kind == "fixed":
        return shown(stored.rstrip(b"\0").decode(errors="replace"))
    return shown(stored) if field.kind == "binary" else scalar_text(field, stored)


def _cells(field: Field, index: int, arrays: Sequence[ArrowArray], wanted: range) -> list[str]:
    cells: list[str] = []
    first = 0
    for array in arrays:
        rows = range(max(wanted.start - first, 0), min(wanted.stop - first, array.length))
        if rows:
            values = stored_values(field, array.children[index].contents, rows)
            cells += (_cell(field, value) for value in values)
        first += array.length
    return cells


def cells_at_ends(field: Field, index: int, arrays: Sequence[ArrowArray]) -> list[str]:
    rows = sum(array.length for array in arrays)
    if rows <= 2 * _ROWS_AT_EACH_END:
        return _cells(field, index, arrays, range(rows))
    first = _cells(field, index, arrays, range(_ROWS_AT_EACH_END))
    return [*first, MORE, *_cells(field, index, arrays, range(rows - _ROWS_AT_EACH_END, rows))]


def aligns_right(field: Field) -> bool:
    return field.kind in ("int", "uint", "float", "decimal")


def _column(field: Field, index: int, arrays: Sequence[ArrowArray]) -> list[str]:
    """The lines of one column, padded to one width."""
    cells = cells_at_ends(field, index, arrays)
    heading = [shown(field.name), field.type_name]
    width = max(map(_width, heading + cells))
    lines = []
    for cell in (*heading, "-" * width, *cells):
        padding = " " * (width - _width(cell))
        lines.append(padding + cell if aligns_right(field) else cell + padding)
    return lines


def preview(summary: str, fields: Sequence[Field], arrays: Sequence[ArrowArray]) -> str:
    """As many columns as fit the terminal."""
    room = shutil.get_terminal_size((100, 0)).columns - len(MORE)
    columns: list[list[str]] = []
    for index, field in enumerate(fields):
        column = _column(field, index, arrays)
        room -= _width(column[0]) + len(_GAP)
        if room < 0 and columns:
            columns.append([MORE] + [""] * (len(column) - 1))
            break
        columns.append(column)
    return "\n".join([summary, *(_GAP.join(line).rstrip() for line in zip(*columns))])
