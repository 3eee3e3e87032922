"""Share one load among processes or machines, by byte ranges that may begin and end anywhere.

>>> with csvjet.ranges.Coordinator("trips-*.csv") as load:
...     ranges = load.settle(load.cut(64 << 20), pool.map)
>>> tables = pool.map(csvjet.ranges.Range.read, ranges)

Together the tables are exactly what read_csv gives. Every process must see the same files.
"""

from __future__ import annotations

import contextlib
import ctypes
import dataclasses
import io
import operator
import os
from collections.abc import Callable, Iterable, Mapping, Sequence
from ctypes import POINTER, c_char_p, c_int, c_size_t, c_uint64, c_void_p
from typing import Any, Union, final

from ._errors import FileError, UsageError
from ._names import has_wildcards, is_url, library_name, missing
from ._native import declare, declare_checked
from ._options import KINDS, Options
from ._reader import Reader
from ._sources import each_input
from ._stream import Stream
from ._table import Report, Table

__all__ = ["Coordinator", "Paths", "Range"]

Paths = Union[str, "os.PathLike[str]", Iterable[Union[str, "os.PathLike[str]"]]]

_END = 2**64 - 1
# Workers would overwrite each other's files.
_COORDINATOR_ONLY = ("input", "rejects", "trace")


class _Range(ctypes.Structure):
    _fields_ = (
        ("data", c_void_p),
        ("size", c_size_t),
        ("input", c_size_t),
        ("begin", c_uint64),
        ("end", c_uint64),
        ("rows", c_uint64),
        ("bad_records", c_uint64),
        ("needs_summary", c_int),
        ("needs_all_columns", c_int),
    )

    def facts(self) -> dict[str, Any]:
        """The members of Range that the library sets."""
        return {
            "data": ctypes.string_at(self.data, self.size),
            "begin": self.begin,
            "end": self.end,
            "rows": self.rows,
            "bad_records": self.bad_records,
            "needs_summary": bool(self.needs_summary),
            "needs_all_columns": bool(self.needs_all_columns),
        }


_input = declare_checked("reader_input", c_void_p, c_size_t, POINTER(c_char_p), POINTER(c_size_t))
_cut = declare_checked("reader_cut", c_void_p, c_size_t, c_uint64, c_uint64, POINTER(_Range))
_free = declare("range_free", None, POINTER(_Range))
_summarise = declare_checked("reader_summarise", c_void_p, c_void_p, c_size_t)
_fold = declare_checked("reader_fold", c_void_p, POINTER(_Range), c_size_t, POINTER(c_size_t))
_set_range = declare_checked("reader_set_range", c_void_p, c_char_p, c_size_t)
_check = declare_checked("reader_check", c_void_p)


@final
@dataclasses.dataclass(frozen=True)
class Range:
    """The records that start from byte `begin` up to `end` of a file. Pickle it to send it.

    Its methods take options that do not change the answer, such as `threads`. Those that read it
    also take `rejects`, and `columns` to pick fewer unless `needs_all_columns`.
    """

    path: str
    begin: int
    end: int
    needs_summary: bool
    # These three are known once the fold is complete. They count rows before any query.
    rows: int
    bad_records: int
    needs_all_columns: bool
    data: bytes = dataclasses.field(repr=False)
    options: Mapping[str, str] = dataclasses.field(repr=False, hash=False)
    # The names under which a worker looks for the file, in turn. They may hold a URL's secrets.
    sources: tuple[str, ...] = dataclasses.field(repr=False)
    working_folder: str = dataclasses.field(repr=False)  # the coordinator's

    def _reader(self, source: str, keywords: Mapping[str, object]) -> Reader:
        if is_url(source) or os.path.isabs(source) or os.getcwd() == self.working_folder:
            return Reader(source, keywords)
        # A worker may be in another folder, but messages and filename_column keep the given name.
        name = self.path
        while name and not os.path.isfile(os.path.join(self.working_folder, name)):
            name = os.path.dirname(name)  # up from a member to its archive
        if not name:
            raise missing(os.path.join(self.working_folder, self.path))
        with io.FileIO(os.path.join(self.working_folder, name)) as file:
            file.name = name
            return Reader(file, keywords)

    def _begin(self, options: Mapping[str, object], call: Callable[..., None], data: Any) -> Reader:
        """A reader that has been given the range by `call`."""

        def begin_with(source: str) -> Reader:
            reader = self._reader(source, {**self.options, **options})
            reader.run(lambda: call(reader.handle, data, len(data)))
            return reader

        for source in self.sources[:-1]:
            with contextlib.suppress(FileError):
                return begin_with(source)
        return begin_with(self.sources[-1])

    def _confined_reader(self, options: Mapping[str, object]) -> Reader:
        return self._begin(options, _set_range, self.data)

    def summarise(self, **options: object) -> Range:
        """The range with its summary. It raises the load's first error, if the fold found it here."""
        data = ctypes.create_string_buffer(self.data, len(self.data))
        self._begin(options, _summarise, data).close()
        return dataclasses.replace(self, data=data.raw, needs_summary=False)

    def read(self, **options: object) -> Table:
        """Its rows, in the schema of the whole load, with its own bad records."""
        with self._confined_reader(options) as reader:
            return reader.table()

    def open(self, **options: object) -> Stream:
        """As read, but gives batches in bounded memory."""
        return Stream(self._confined_reader(options))

    def check(self, **options: object) -> Report:
        """Parses it only for its bad records."""
        with self._confined_reader(options) as reader:
            reader.run(lambda: _check(reader.handle))
        return reader.report()


def _library_names(source: object) -> list[str]:
    names = []
    for one in each_input(source):
        if not isinstance(one, (str, os.PathLike)):
            raise UsageError("workers open files themselves, so pass a path, a URL or a list")
        names.append(library_name(one))
    return names


def _sources_for(path: str, given: str) -> tuple[str, ...]:
    """A file's own name is best, since no worker then has to list what was given again."""
    lacks_secrets = given.lower().startswith(("http://", "https://"))
    if lacks_secrets or (has_wildcards(path) and not os.path.lexists(path)):
        return (given,)
    # On a server, the name of a member says where its archive is only if that ends as archives do.
    return (path, given) if is_url(path) and path != given else (path,)


@final
class Coordinator:
    """Cuts files into ranges and folds their summaries. It reads only the files' two ends.

    `paths` lists the files: those of folders, patterns and archives too, but for any that `where`
    rules out by their key=value folders.

    The options are read_csv's. `limit` and `max_errors` hold for the whole load; a query applies to
    each range on its own. Use it in a `with` block, or close it; any error closes it too.
    """

    def __init__(self, source: Paths | None = None, **options: object) -> None:
        given = Options(options)
        spelled = {key: value for key in KINDS if (value := given.get(key)) is not None}
        names = _library_names(spelled.get("input") if source is None else source)
        self.options: Mapping[str, str] = spelled
        self._shared = {key: spelled[key] for key in spelled if key not in _COORDINATOR_ONLY}
        self._reader = Reader(names, spelled)
        self._heading: Table | None = None
        inputs = self._reader.run(self._list_inputs)
        self.paths = [path for path, _ in inputs]
        self._sources = [_sources_for(path, names[origin]) for path, origin in inputs]
        self._working_folder = os.getcwd()

    def _list_inputs(self) -> list[tuple[str, int]]:
        inputs: list[tuple[str, int]] = []
        name, origin = c_char_p(), c_size_t()
        while True:
            _input(self._reader.handle, len(inputs), name, origin)
            if name.value is None:
                return inputs
            inputs.append((os.fsdecode(name.value), origin.value))

    def _range(self, file: int, begin: int, end: int) -> Range:
        made = _Range()
        _cut(self._reader.handle, file, begin, end, made)
        try:
            return Range(
                self.paths[file],
                options=self._shared,
                sources=self._sources[file],
                working_folder=self._working_folder,
                **made.facts(),
            )
        finally:
            _free(made)

    def range(self, file: int, begin: int, end: int) -> Range:
        """Those bytes of `paths[file]`.

        A position past the file's end stands for that end. So does any but 0 in a compressed or
        transcoded file, which is thus one range.
        """
        if min(file, begin, end) < 0:
            raise UsageError("a range's file and positions cannot be negative")
        return self._reader.run(lambda: self._range(*(min(n, _END) for n in (file, begin, end))))

    def _ranges_of(self, file: int, size: int) -> list[Range]:
        total = self._range(file, 0, _END).end
        ranges = [self._range(file, 0, size)]
        while ranges[-1].end < total:
            ranges.append(self._range(file, ranges[-1].end, ranges[-1].end + size))
        return ranges

    def cut(self, size: int) -> list[Range]:
        """All the files, in ranges of `size` bytes."""
        size = min(operator.index(size), _END // 2)
        if size < 1:
            raise UsageError("a range needs a size of at least one byte")
        files = range(len(self.paths))
        return self._reader.run(lambda: [one for n in files for one in self._ranges_of(n, size)])

    def fold(self, ranges: Iterable[Range]) -> list[Range]:
        """Takes ranges that cover the files exactly, in order, and gives them back updated.

        While any has `needs_summary`, summarise those and fold again. Otherwise the fold is
        complete: it has warned of the load's notices, and the ranges can be read.
        """
        given = list(ranges)
        buffers = [ctypes.create_string_buffer(one.data, len(one.data)) for one in given]
        array = (_Range * len(given))(
            *(_Range(ctypes.addressof(data), len(data)) for data in buffers)
        )
        unsettled = c_size_t()
        reader = self._reader
        # The closure holds the buffers, since an interrupted call may outlast this frame.
        reader.run(lambda: _fold(reader.handle, array, len(buffers), unsettled))
        if not unsettled.value:
            self._heading = Table(reader.heading(), reader.report())
        return [dataclasses.replace(one, **new.facts()) for one, new in zip(given, array)]

    def settle(
        self,
        ranges: Iterable[Range],
        mapper: Callable[[Callable[[Range], Range], Sequence[Range]], Iterable[Range]] = map,
    ) -> list[Range]:
        """Summarises and folds until the fold is complete. `mapper` is a `map` that uses workers."""
        current = list(ranges)
        while True:
            waiting = [index for index, one in enumerate(current) if one.needs_summary]
            summaries = mapper(Range.summarise, [current[index] for index in waiting])
            for index, summary in zip(waiting, summaries):
                current[index] = summary
            current = self.fold(current)
            if self._heading is not None:
                return current

    @property
    def heading(self) -> Table:
        """After a complete fold: a table with no rows, but the load's schema, notices and counts."""
        if self._heading is None:
            raise UsageError("the schema is known only after a complete fold")
        return self._heading

    def close(self) -> None:
        """Ranges and the heading stay valid."""
        self._reader.close()

    def __enter__(self) -> Coordinator:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()
