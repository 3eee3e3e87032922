"""From the header and the keywords: which fields are read, and what becomes of each."""

from __future__ import annotations

import re
from collections.abc import Callable, Hashable
from functools import cached_property
from typing import Any

import pandas
from pandas.api.types import is_integer, is_object_dtype
from pandas.errors import EmptyDataError, ParserError, ParserWarning

from .._errors import warn_as_caller
from ._header import Header, first_rows, read_header
from ._keywords import Keywords
from ._missing import Missing, MissingByColumn, find
from ._records import Records


class Column:
    """A field that is read. These defaults suit most, and a table may have very many."""

    missing: Missing
    dtype: Any = None
    converter: Callable[[str], Any] | None = None
    is_date = False
    is_index = False
    looks_like_text = False  # a hint, which only saves time

    def __init__(self, field: int, label: Hashable) -> None:
        self.field, self.label = field, label


def _check_picked_names(picks: set[Hashable], labels: list[Hashable]) -> None:
    if absent := picks.difference(labels):
        raise ValueError(
            f"Usecols do not match columns, columns expected but not found: {sorted(absent, key=str)}"
        )


def _picked(labels: list[Hashable], usecols: Any, implied: int) -> list[Column]:
    """`implied` is the number of fields at the start of each row that have no label."""
    if callable(usecols):
        positions = [position for position, label in enumerate(labels) if usecols(label)]
    elif usecols and all(map(is_integer, usecols)):
        positions = sorted(map(int, usecols))
    else:
        _check_picked_names(usecols or set(), labels)
        fields = enumerate(labels, implied)
        return [Column(*pair) for pair in fields if usecols is None or pair[1] in usecols]
    # pandas counts these from the start of the row, which suits rows that end in a delimiter.
    if positions and positions[0] < implied:
        raise ValueError(
            "usecols picks a field that is the index, since the rows have more fields than the "
            "header; if the extra ones are at the end, pass index_col=False"
        )
    return [Column(position, labels[position]) for position in positions]


def _position(columns: list[Column], label: Hashable) -> int | None:
    return next((i for i, column in enumerate(columns) if column.label == label), None)


class Layout:
    """`columns` include those of `index`. They are in the order of the file, or of `usecols_order`."""

    def __init__(self, records: Records, keywords: Keywords) -> None:
        self._keywords = keywords
        header = read_header(records, keywords)
        sample = first_rows(records, keywords.nrows)
        in_first_row = len(sample[0]) if sample else 0
        found = max(in_first_row, len(header.labels) if header else 0)
        if header and keywords.engine == "pyarrow" and keywords.names is None:
            found = len(header.labels)  # a longer first row is a bad line, and implies no index
        if keywords.names is not None:
            if header and sample and len(keywords.names) > found:
                raise ParserError(
                    f"Too many columns specified: expected {len(keywords.names)} and found {found}"
                )
            header = Header(keywords.names)
        elif header is None:
            header = Header(list(range(found)))
        if not header.labels and not found:
            raise EmptyDataError("No columns to parse from file")
        self._level_names = header.level_names
        self.width = max(found, len(header.labels))
        # The library takes the table's width from its first row.
        self.is_full_at_top = in_first_row == self.width
        self.unlabelled: list[Column] = []  # at the end of the rows, with index_col=False
        self._pick_columns(header)
        if keywords.usecols_order and not self.implied:
            self._order_columns(header)
        self._pick_index(header)
        self._pick_dates()
        self._describe_values(header)
        self._note_text(sample)

    @cached_property
    def labels(self) -> Any:
        """The frame's `columns`."""
        labels = [column.label for column in self.columns if not column.is_index]
        if labels and all(isinstance(label, tuple) for label in labels):
            return pandas.MultiIndex.from_tuples(labels, names=self._level_names)
        return pandas.Index(labels, tupleize_cols=False)

    def _pick_columns(self, header: Header) -> None:
        keywords, labels = self._keywords, header.labels
        usecols, extra = keywords.usecols, self.width - len(labels)
        picks = usecols if isinstance(usecols, set) else set()
        positions = sorted(picks) if all(map(is_integer, picks)) else []
        names_only_picks = keywords.names is not None and len(picks) == len(labels)
        if (
            keywords.names is not None
            and picks
            and extra
            and not names_only_picks
            and keywords.may_imply_index
        ):
            raise ValueError(
                "Number of passed names did not match number of header fields in the file"
            )
        if outside := [
            int(i)
            for i in positions
            if not 0 <= i < (self.width if names_only_picks else len(labels))
        ]:
            raise ParserError(
                f"Defining usecols with out-of-bounds indices is not allowed. {outside} are out of bounds."
            )
        # As R writes them, rows may start with an index that the header does not name.
        self.implied = extra if keywords.may_imply_index and len(picks) != len(labels) else 0
        if positions and names_only_picks:
            self.columns = [Column(int(field), label) for field, label in zip(positions, labels)]
        else:
            self.columns = _picked(labels, usecols, self.implied)
        if usecols is None and not keywords.may_imply_index:
            self.unlabelled = [Column(field, None) for field in range(len(labels), self.width)]

    def _order_columns(self, header: Header) -> None:
        keywords, order = self._keywords, self._keywords.usecols_order
        by_position = is_integer(order[0])
        picked = {column.field if by_position else column.label: column for column in self.columns}
        self.columns = [picked[key] for key in order]
        # Labels that come from no header go to the picked columns in turn.
        is_numbered = keywords.names is None and not keywords.header
        if by_position and (is_numbered or len(keywords.names or ()) == len(order)):
            for column, label in zip(self.columns, header.labels):
                column.label = label

    def _pick_implied_index(self) -> None:
        wanted = self._keywords.index or list(range(self.implied))
        if len(wanted) != self.implied or not all(map(is_integer, wanted)):
            raise ParserError(
                f"Could not construct index. Requested to use {len(wanted)} number of columns, "
                f"but {self.implied} left to parse."
            )
        fields = [*range(self.implied), *(column.field for column in self.columns)]
        if not set(wanted) <= set(fields):
            raise IndexError(f"index_col: {wanted} are not all among the columns")
        self.index = [Column(int(field), None) for field in wanted]
        others = (field for field in fields if field not in wanted)
        self.columns = [Column(field, column.label) for field, column in zip(others, self.columns)]
        self.columns = sorted(self.index + self.columns, key=lambda column: column.field)
        self.index_names: list[Hashable] = [None] * self.implied

    def _index_column(self, key: Any) -> Column:
        position = key if is_integer(key) else _position(self.columns, key)
        if position is None:
            raise ValueError(f"Index {key} invalid")
        column: Column = self.columns[position]
        return column

    def _pick_index(self, header: Header) -> None:
        if self.implied:
            self._pick_implied_index()
        else:
            self.index = list(map(self._index_column, self._keywords.index))
            self.index_names = header.index_names or [
                None if column.label in header.unnamed else column.label for column in self.index
            ]
        for column, name in zip(self.index, self.index_names):
            column.is_index = True
            column.label = name if header.index_names else column.label

    def _pick_dates(self) -> None:
        for column in self.index:
            column.is_date = self._keywords.has_date_index
        absent = []
        for key in self._keywords.date_columns:
            position = _position(self.columns, key)
            if position is None and not is_integer(key):
                absent.append(str(key))
            elif position is None and self.implied:
                # pandas counts among the index, and also among the others.
                others = [column for column in self.columns if not column.is_index]
                for column in [others[key], *(one for one in self.index if one.field == key)]:
                    column.is_date = True
            else:
                self.columns[key if position is None else position].is_date = True
        if absent:
            raise ValueError(
                f"Missing column provided to 'parse_dates': '{', '.join(sorted(absent))}'"
            )

    def _describe_values(self, header: Header) -> None:
        keywords, missing = self._keywords, MissingByColumn(self._keywords)
        is_uniform = not (missing.own or keywords.dtypes or keywords.converters)
        # An integer key is a field of the file to the C engine, and a picked column to the others.
        counts_picks = keywords.engine != "c" and keywords.usecols is not None and not self.implied
        labels = {column.label for column in self.columns} if counts_picks else set()
        for position, column in enumerate(self.columns + self.unlabelled):
            column.missing, column.dtype = missing.others, keywords.other_dtype
            if column.is_index and is_object_dtype(column.dtype):
                column.dtype = None  # pandas infers an index unless it is declared by name
            if is_uniform:
                continue
            number = position if counts_picks else column.field
            numbers = () if number in labels else (number,)
            keys = (column.label, *numbers)
            column.missing = find(missing.own, keys, column.missing)
            original = header.originals.get(column.label, column.label)
            column.dtype = find(keywords.dtypes, (column.label, original, *numbers), column.dtype)
            column.converter = find(keywords.converters, keys)
            if column.converter is not None and column.dtype is not None:
                column.dtype = None
                warn_as_caller(
                    f"Both a converter and dtype were specified for column {column.label} - only "
                    "the converter will be used.",
                    ParserWarning,
                )

    def _note_text(self, sample: list[list[str]]) -> None:
        """Such columns are spared the library's inference, which would also find dates."""
        marks = re.escape(self._keywords.point + (self._keywords.thousands or ""))
        plain = re.compile(rf"|(?!0\d)-?[\d{marks}]+(e[-+]?\d+)?|-?inf|true|false", re.IGNORECASE)
        fields = list(zip(*(row for row in sample if len(row) == self.width)))
        for column in self.columns if fields else ():
            values = set(fields[column.field]) - column.missing.texts
            column.looks_like_text = not all(map(plain.fullmatch, values))
