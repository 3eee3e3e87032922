"""A column on the host as a NumPy array. Nothing is lost that the caller did not ask to round."""

from __future__ import annotations

from ctypes import c_size_t, c_void_p
from typing import Any

from ._cells import python_values
from ._column import Column, matrix_of
from ._errors import UsageError
from ._native import declare_with_gil
from ._peers import peer

numpy = peer("numpy", "to_numpy")

_text_objects = declare_with_gil("python_text_objects", None, c_void_p, c_size_t, c_void_p)
_TEXT = ("string", "string_view", "binary")
_NUMBERS = ("bool", "int", "uint", "float", "decimal")
_MATRIX_TYPES = ("float64", "float32", "float16", "int64", "int32", "uint8")
_UNITS = {0: "s", 3: "ms", 6: "us", 9: "ns"}
_NOT_A_TIME = -(2**63)


def _nulls(column: Column) -> Any:
    return ~column.validity.to_numpy()


def _objects(column: Column, null: object) -> Any:
    batches, field = column._batches, column._field
    objects = numpy.empty(len(column), object)
    if field.kind == "category":
        codes, used = column.codes.to_numpy(), None
        if batches.has_unused_categories(column._index):
            distinct, codes = numpy.unique(codes.clip(0), return_inverse=True)  # nulls come below
            used = distinct.tolist()
        texts = batches.categories_at(column._index, used)
        numpy.array([*texts, None], object).take(codes, out=objects)
    elif field.kind in _TEXT:
        _text_objects(batches.handle, column._index, objects.ctypes.data)
    elif field.kind in ("bool", "int", "uint", "float"):
        objects[:] = column._filled(None).to_numpy()
    else:
        parts = (array.children[column._index].contents for array in batches.arrays())
        objects[:] = [value for part in parts for value in python_values(field, part)]
    if column.null_count:
        boxed = numpy.empty((), object)  # or NumPy would look inside a list or a tuple
        boxed[()] = null
        numpy.copyto(objects, boxed, where=_nulls(column))
    return objects


def _times(column: Column) -> Any:
    field = column._field
    if field.kind == "date":
        days = column._filled(None).to_numpy().astype("datetime64[D]")
        if column.null_count:
            days[_nulls(column)] = numpy.datetime64("NaT", "D")
        return days
    ticks = column.fill_null(_NOT_A_TIME).to_numpy()
    if field.scale == 9 and numpy.count_nonzero(ticks == _NOT_A_TIME) != column.null_count:
        raise column._failure(": it has the earliest timestamp(ns), which NumPy takes for NaT")
    return ticks.view(f"{'m' if field.kind == 'time' else 'M'}8[{_UNITS[field.scale]}]")


def _natural(column: Column) -> Any:
    """For a column whose values NumPy has a type for."""
    kind = column._field.kind
    if kind == "float":
        return column.fill_null(float("nan")).to_numpy()
    if kind not in (*_NUMBERS, "fixed"):
        return _times(column)
    ways = "object" if kind == "fixed" else "float or object"
    column._check_no_nulls(f"NumPy's {column.type}", f"; or give a dtype of {ways}")
    values = column._filled(None).to_numpy()
    return values.view(f"S{column._field.width}")[:, 0] if kind == "fixed" else values


def _exactly(column: Column, values: Any, dtype: Any) -> Any:
    if values.dtype == dtype:
        return values
    with numpy.errstate(invalid="ignore"):
        converted = values.astype(dtype)
        # Either comparison alone can miss a wrap-around, as of a sign or of a far date.
        is_same = (converted == values) & (converted.astype(values.dtype) == values)
    is_lost = ~is_same & (column.validity.to_numpy() if dtype.kind in "Mm" else True)
    if is_lost.any():
        raise column._failure(f": the value at index {is_lost.argmax()} does not fit {dtype}")
    return converted


def _matrix_column(column: Column, name: str) -> Any:
    return matrix_of(column._batches, [column._index], name).to_numpy()[:, 0]


def to_numpy(column: Column, wanted: object, null: object) -> Any:
    kind = column._field.kind
    has_objects = kind in (*_TEXT, "category", "decimal", "timestamp_tz")
    dtype = (
        numpy.dtype(wanted) if wanted is not None else numpy.dtype(object) if has_objects else None
    )
    if dtype is not None and dtype.kind == "O":
        return _objects(column, null)
    if null is not None:
        raise UsageError("null is for a dtype of object; for any other, use .fill_null(value)")
    if dtype is None:
        return _natural(column)
    if kind in _NUMBERS and dtype.name in _MATRIX_TYPES:
        return _matrix_column(column, dtype.name).astype(dtype, copy=False)
    if kind in _NUMBERS and dtype.kind in "biu":
        column._check_no_nulls(str(dtype))
        values = _matrix_column(column, "int64") if kind == "decimal" else _natural(column)
        return _exactly(column, values, dtype)
    kinds = {"date": "M", "timestamp": "M", "timestamp_tz": "M", "time": "m", "fixed": "S"}
    if dtype.kind == kinds.get(kind):
        return _exactly(column, _natural(column), dtype)
    if kind in ("string", "string_view", "category") and dtype.kind in "UT":
        column._check_no_nulls(str(dtype), "; or give a dtype of object")
        return _exactly(column, _objects(column, None), dtype)
    raise UsageError(f"column {column.name!r} is {column.type}, which cannot be given as {dtype}")
