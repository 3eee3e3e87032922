"""The rows at the top of the input, and the labels that pandas makes of them."""

from __future__ import annotations

from collections import Counter
from collections.abc import Hashable
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

from pandas.errors import EmptyDataError, ParserError

from ._keywords import Keywords
from ._records import Records

# Enough to tell most columns of text from numbers, in a small part of a load's time.
_SAMPLE_ROWS, _SAMPLE_FIELDS = 16, 2000


@dataclass
class Header:
    labels: list[Hashable] = field(default_factory=list)  # one for each field; tuples for levels
    unnamed: set[Hashable] = field(default_factory=set)  # the labels that stand for an empty field
    originals: dict[Hashable, Hashable] = field(default_factory=dict)  # of renamed duplicates
    level_names: list[Hashable] | None = None  # for a header of several rows
    index_names: list[Hashable] | None = None  # likewise: from a row of their own


def _number_duplicates(header: Header, empty: list[int]) -> None:
    """a, a, a.1 become a, a.2, a.1: a name that the file spells is never given to another column."""
    labels = header.labels
    taken, seen = set(labels), set()
    if len(taken) == len(labels):
        return
    counts: Counter[Hashable] = Counter()
    for position in [*sorted(set(range(len(labels))).difference(empty)), *empty]:
        original = labels[position]
        while labels[position] in seen or (
            labels[position] != original and labels[position] in taken
        ):
            counts[original] += 1
            labels[position] = f"{original}.{counts[original]}"
        seen.add(labels[position])
        if labels[position] != original:
            header.originals[labels[position]] = original


def _one_level(row: list[str]) -> Header:
    empty = [position for position, name in enumerate(row) if not name]
    header = Header([name or f"Unnamed: {position}" for position, name in enumerate(row)])
    _number_duplicates(header, empty)
    header.unnamed = {header.labels[position] for position in empty}
    return header


def _take_index_names(records: Records, index: list[int]) -> list[Hashable] | None:
    """to_csv writes them in a row of their own, below the levels, and leaves the rest empty."""
    with records.looking_ahead():
        row = records.next_fields()
    if not index or row is None or any(text for i, text in enumerate(row) if i not in index):
        return None
    records.next_fields()
    return [(row[position] or None) if position < len(row) else None for position in index]


def _several_levels(rows: list[list[str]], records: Records, index: list[int]) -> Header:
    if len(set(map(len, rows))) > 1:
        raise ParserError("Header rows must have an equal number of columns.")
    levels = [
        [name or f"Unnamed: {position}_level_{level}" for position, name in enumerate(row)]
        for level, row in enumerate(rows)
    ]
    labels: list[Any] = list(zip(*levels))
    counts: Counter[Hashable] = Counter()
    for position, label in enumerate(labels):
        if position in index:
            labels[position] = position
            continue
        while count := counts[label]:
            counts[label] += 1
            label = (*label[:-1], f"{label[-1]}.{count}")
        labels[position], counts[label] = label, 1
    return Header(
        labels,
        level_names=[(row[index[0]] or None) if index else None for row in rows],
        index_names=_take_index_names(records, index) or [None] * len(index),
    )


def read_header(records: Records, keywords: Keywords) -> Header | None:
    wanted, rows = keywords.header, {}
    if not wanted:
        return None
    for number in range(max(wanted) + 1):
        row = records.next_fields("strict" if number in wanted else "replace")
        if row is None and not number:
            if keywords.names:
                return None
            raise EmptyDataError("No columns to parse from file")
        if row is None:
            shown = (
                wanted[0]
                if len(wanted) == 1
                else f"[{','.join(map(str, wanted))}], len of {len(wanted)}"
            )
            raise ParserError(f"Passed header={shown}, but only {number} lines in file")
        if number in wanted:
            rows[number] = row
    if len(wanted) == 1:
        return _one_level(rows[wanted[0]])
    return _several_levels([rows[number] for number in wanted], records, keywords.index)


def first_rows(records: Records, most: int | None) -> list[list[str]]:
    """A few of the rows that come next. Their faults are left for when they are read."""
    rows: list[list[str]] = []
    most = _SAMPLE_ROWS if most is None else max(min(most, _SAMPLE_ROWS), 1)
    with records.looking_ahead(), suppress(ParserError):
        while row := records.next_fields("replace"):
            rows.append(row)
            if len(rows) == most or len(rows) * len(row) >= _SAMPLE_FIELDS:
                break
    return rows
