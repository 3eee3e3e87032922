"""The owner of Arrow arrays, behind every table, batch and tensor."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from ctypes import byref, c_int, c_int64, c_size_t, c_void_p, py_object
from functools import cached_property

from . import _native
from ._native import ArrowArray, ArrowArrayStream, ArrowSchema, declare, declare_with_gil
from ._types import Field, fields_of

_new = declare_with_gil("python_table_new", c_void_p, _native.SchemaPointer)
_append = declare_with_gil("python_table_append", c_int, c_void_p, _native.ArrayPointer)
_drain = declare("python_table_drain", c_int, c_void_p, _native.StreamPointer)
_release = declare("python_table_release", None, c_void_p)
_schema = declare_with_gil("python_table_schema", _native.SchemaPointer, c_void_p)
_batch = declare_with_gil("python_table_batch", _native.ArrayPointer, c_void_p, c_size_t)
_rows = declare_with_gil("python_table_rows", c_int64, c_void_p)
_export_schema = declare_with_gil("python_export_schema", c_int, c_void_p, c_void_p)
_export_batch = declare_with_gil("python_export_batch", c_int, c_void_p, c_size_t, c_void_p)
_export_stream = declare_with_gil("python_export_stream", c_int, c_void_p, c_void_p)
_names = declare_with_gil("python_column_names", py_object, c_void_p)
_export_viewed_schema = declare_with_gil("python_export_viewed_schema", c_int, c_void_p, c_void_p)
_append_viewed = declare(
    "python_table_append_viewed", c_int, c_void_p, c_void_p, c_void_p, c_size_t
)


class Batches:
    """Owns a schema and its batches, for as long as it or any export of it lives."""

    def __init__(self, schema: ArrowSchema | int, threads: int = 0) -> None:
        """Takes over a schema, or the handle of a table. Copies use `threads`, or 0 for all."""
        self.handle = schema if isinstance(schema, int) else _native.allocated(_new(schema))
        self.threads = threads
        self._model: Batches | None = None  # has the same schema, and describes it once for all
        _native.free_with(self, _release, self.handle)

    @classmethod
    def of_stream(cls, stream: ArrowArrayStream, threads: int = 0) -> Batches:
        """Reads and releases `stream`."""
        try:
            schema = ArrowSchema()
            _native.check_errno(stream.get_schema(stream, schema))
            batches = cls(schema, threads)
            if status := _drain(batches.handle, stream):
                message = stream.get_last_error(stream) or b"out of memory"
                _native.check_errno(status, message.decode())
            return batches
        finally:
            _native.release(stream)

    def with_only(self, *arrays: ArrowArray) -> Batches:
        """The same schema, with `arrays`, which are taken over, as the batches."""
        schema = ArrowSchema()
        _native.check_errno(_export_schema(self.handle, byref(schema)))
        batches = Batches(schema, self.threads)
        batches._model = self._model or self
        for array in arrays:
            batches.append(array)
        return batches

    def append(self, array: ArrowArray) -> None:
        """Takes it over. Only for batches that nothing has used yet."""
        _native.check_errno(_append(self.handle, array))

    def with_views(self, threads: int) -> Batches:
        """The same rows, with strings as views that share their text."""
        schema, context = ArrowSchema(), _native.context()
        _native.check_errno(_export_viewed_schema(self.handle, byref(schema)))
        batches = Batches(schema)
        _native.check_errno(_append_viewed(batches.handle, self.handle, context.handle, threads))
        return batches

    @property
    def schema(self) -> ArrowSchema:
        """Borrowed."""
        schema: ArrowSchema = _schema(self.handle).contents
        return schema

    @cached_property
    def fields(self) -> list[Field]:
        return self._model.fields if self._model else fields_of(self.schema)

    @property
    def names(self) -> list[str]:
        names: list[str] = _names(self.handle)
        return names

    @cached_property
    def indexes(self) -> dict[str, int]:
        if self._model:
            return self._model.indexes
        names = self.names
        return dict(zip(names, range(len(names))))

    def indexes_of(self, columns: Iterable[str] | None) -> Sequence[int]:
        """Of a name, some names, or None for all."""
        if columns is None:
            return range(self.schema.n_children)
        return [self.indexes[name] for name in ([columns] if isinstance(columns, str) else columns)]

    @property
    def rows(self) -> int:
        return int(_rows(self.handle))

    def arrays(self) -> list[ArrowArray]:
        """Borrowed: they are valid while this object is."""
        return [array.contents for array in _native.listed(_batch, self.handle)]

    def categories_at(self, index: int, codes: Iterable[int] | None = None) -> list[str]:
        """The texts of a category column on the host, or of some codes. The last batch has all."""
        from ._cells import categories

        arrays = self.arrays()
        return categories(arrays[-1].children[index].contents, codes) if arrays else []

    def has_unused_categories(self, index: int) -> bool:
        """Whether they far outnumber the rows, as in a late batch of a stream. To decode them all
        for each batch would take quadratic time."""
        arrays = self.arrays()
        dictionary = arrays[-1].children[index].contents.dictionary if arrays else None
        return bool(dictionary and ArrowArray.from_address(dictionary).length > 2 * self.rows)

    def export_first(self, address: int) -> int:
        return int(_export_batch(self.handle, 0, address))

    def schema_capsule(self) -> object:
        return _native.capsule(b"arrow_schema", _export_schema, self.handle)

    def stream_capsule(self) -> object:
        return _native.capsule(b"arrow_array_stream", _export_stream, self.handle)
