"""A table's first and last rows for a notebook. Every piece of its text is escaped."""

from __future__ import annotations

import html
from collections.abc import Iterable, Sequence

from ._native import ArrowArray
from ._preview import MORE, aligns_right, cells_at_ends, shown
from ._types import Field

_COLUMNS_AT_EACH_END = 15
# Without these, Jupyter would typeset the text between two dollar signs as a formula.
_NO_FORMULAS = "tex2jax_ignore mathjax_ignore"


def _element(tag: str, text: str, field: Field | None, style: str = "") -> str:
    side = "right" if field and aligns_right(field) else "left"
    return f'<{tag} style="text-align: {side}; white-space: pre{style}">{html.escape(text)}</{tag}>'


def _column(field: Field, index: int, arrays: Sequence[ArrowArray]) -> list[str]:
    return [
        _element("th", shown(field.name), field),
        _element("td", field.type_name, field, "; opacity: 0.6"),
        *(_element("td", cell, field) for cell in cells_at_ends(field, index, arrays)),
    ]


def _rows(lines: Iterable[Sequence[str]]) -> str:
    return "".join(f"<tr>{''.join(line)}</tr>\n" for line in lines)


def as_html(summary: str, fields: Sequence[Field], arrays: Sequence[ArrowArray]) -> str:
    indexes = list(range(len(fields)))
    del indexes[_COLUMNS_AT_EACH_END:-_COLUMNS_AT_EACH_END]
    columns = [_column(fields[index], index, arrays) for index in indexes]
    if len(columns) < len(fields):
        columns.insert(_COLUMNS_AT_EACH_END, [_element("td", MORE, None)] * len(columns[0]))
    lines = list(zip(*columns))
    return (
        f'<div class="{_NO_FORMULAS}">\n<small>{html.escape(summary)}</small>\n<table>\n'
        f"<thead>\n{_rows(lines[:2])}</thead>\n<tbody>\n{_rows(lines[2:])}</tbody>\n</table>\n</div>"
    )
