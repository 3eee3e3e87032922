"""The types and schemas of Python, Arrow, NumPy, pandas and Polars, as the `types` option spells them.

None of those packages is imported: whoever has one of its types has imported it already.
"""

from __future__ import annotations

import ctypes
import datetime
import re
import sys
from collections.abc import Mapping
from typing import Any

from . import _native
from ._errors import UsageError
from ._native import ArrowSchema
from ._types import PLAIN_FORMATS

_PYTHON_TYPES: dict[type, str] = {
    bool: "bool",
    int: "int64",
    float: "float64",
    str: "string",
    bytes: "binary",
    datetime.date: "date",
    datetime.time: "time",
    datetime.datetime: "timestamp",
}
_NUMBER = r"u?int(8|16|32|64)|float(32|64)"
_POLARS_TYPES = {
    "Boolean": "bool",
    "String": "string",
    "Binary": "binary",
    "Categorical": "category",
    "Date": "date",
    "Time": "time(ns)",
}
# By the start of the format.
_ARROW_LACKED = {
    "n": "null",
    "e": "float16",
    "d:": "a decimal of other than 128 bits",
    "tdm": "date64",
    "tD": "duration",
    "ti": "interval",
    "vz": "binary_view",
    "+s": "struct",
    "+m": "map",
    "+u": "union",
    "+r": "run_end_encoded",
    "+": "list",
}
_ORDERED = 1  # a flag of a dictionary


class _Lacked(Exception):
    """Its text names the type, and may say what to use instead."""


def _time(kind: str, unit: str, zone: str | None = None) -> str:
    if unit not in ("us", "ns"):
        raise _Lacked(f"{kind} in {unit}; use us or ns")
    if zone and zone not in ("UTC", "Etc/UTC", "Z", "+00:00"):
        raise _Lacked(f"timestamp in {zone!r}; use UTC, and convert the column afterwards")
    return kind + ("_tz" if zone else "") + ("(ns)" if unit == "ns" else "")


def _extension(schema: ArrowSchema) -> str | None:
    """The metadata is a count, and then that many keys and values, each after its size."""
    at, texts = schema.metadata, []
    for _ in range(2 * ctypes.c_int32.from_address(at).value if at else 0):
        size = ctypes.c_int32.from_buffer_copy(ctypes.string_at(at + 4, 4)).value
        texts.append(ctypes.string_at(at + 8, size).decode(errors="replace"))
        at += 4 + size
    return dict(zip(texts[::2], texts[1::2])).get("ARROW:extension:name")


def _of_arrow(schema: ArrowSchema) -> str:
    form: str = schema.format.decode(errors="replace")
    if extension := _extension(schema):
        raise _Lacked(f"the extension type {extension!r}")
    if schema.dictionary:
        if schema.flags & _ORDERED:
            raise _Lacked("an ordered dictionary; a category's codes are in order of appearance")
        if ArrowSchema.from_address(schema.dictionary).format not in (b"u", b"U", b"vu"):
            raise _Lacked("a dictionary of other than text")
        return "category"
    if form in PLAIN_FORMATS:
        return PLAIN_FORMATS[form][0]
    if found := re.fullmatch(r"d:(\d+,-?\d+)(,128)?", form):
        return f"decimal({found[1]})"
    if form.startswith("w:"):
        return f"fixed({form[2:]})"
    if found := re.fullmatch(r"t([ts])([smun]):?(.*)", form):
        kind = "time" if found[1] == "t" else "timestamp"
        return _time(kind, "s" if found[2] == "s" else f"{found[2]}s", found[3])
    names = (name for start, name in _ARROW_LACKED.items() if form.startswith(start))
    raise _Lacked(next(names, f"the Arrow format {form!r}"))


def _of_numpy(dtype: Any) -> str:
    if dtype.kind == "b" or re.fullmatch(_NUMBER, dtype.name):
        return str(dtype.name)
    if dtype.kind in "UT":
        return "string"
    if dtype.kind == "S":
        return f"fixed({dtype.itemsize})" if dtype.itemsize else "binary"
    if dtype.kind == "M":
        unit = dtype.name.partition("[")[2].rstrip("]") or "us"
        return "date" if unit == "D" else _time("timestamp", unit)
    raise _Lacked("object; for text, use str" if dtype.kind == "O" else dtype.name)


def _of_polars(dtype: Any) -> str:
    name: str = dtype.base_type().__name__
    if re.fullmatch(_NUMBER, name.lower()):
        return name.lower()
    if name in _POLARS_TYPES:
        return _POLARS_TYPES[name]
    if name not in ("Datetime", "Decimal"):
        raise _Lacked(name + ("; use Categorical" if name == "Enum" else ""))
    dtype = dtype() if isinstance(dtype, type) else dtype
    if name == "Decimal":
        return f"decimal({dtype.precision or 38},{dtype.scale})"
    return _time("timestamp", dtype.time_unit, dtype.time_zone)


def _of_pandas(dtype: Any) -> str:
    if hasattr(dtype, "pyarrow_dtype"):
        return _of_any(dtype.pyarrow_dtype)
    if hasattr(dtype, "numpy_dtype") and dtype.kind in "biuf":
        return _of_numpy(dtype.numpy_dtype)
    if dtype.name in ("str", "string"):
        return "string"
    if dtype.name == "category":
        if dtype.ordered:
            raise _Lacked("an ordered Categorical; a category's codes are in order of appearance")
        return "category"
    if hasattr(dtype, "tz"):
        return _time("timestamp", dtype.unit, str(dtype.tz))
    raise _Lacked(dtype.name)


def _is_of(value: object, package: str, base_name: str) -> bool:
    """Whether it is an instance or a subclass of that class."""
    base = getattr(sys.modules.get(package), base_name, ())
    return isinstance(value, base) or (isinstance(value, type) and issubclass(value, base))


def _of_any(value: Any) -> str:
    if isinstance(value, ArrowSchema):
        return _of_arrow(value)
    if _is_of(value, "polars", "DataType"):
        return _of_polars(value)
    if isinstance(value, str):
        return value
    if value is object or value is None:
        raise _Lacked("object; for text, use str" if value else "None; leave the column out")
    if _is_of(value, "numpy", "generic") or _is_of(value, "numpy", "dtype"):
        try:
            return _of_numpy(sys.modules["numpy"].dtype(value))
        except TypeError:  # an abstract type, such as numpy.floating
            raise _Lacked(getattr(value, "__name__", repr(value))) from None
    if isinstance(value, type):
        return _PYTHON_TYPES.get(value, value.__name__)
    if _is_of(value, "pandas.api.extensions", "ExtensionDtype"):
        return _of_pandas(value)
    if hasattr(value, "__arrow_c_schema__"):
        capsule = value.__arrow_c_schema__()
        return _of_arrow(_schema_in(capsule))
    return str(value)


def _schema_in(capsule: object) -> ArrowSchema:
    """Valid for as long as the capsule is."""
    return ArrowSchema.from_address(_native.capsule_content(capsule, b"arrow_schema"))


def type_name(column: object, value: object) -> str:
    """A str is left for the library to judge."""
    try:
        return _of_any(value)
    except _Lacked as lacked:
        error = UsageError(f"types: column {column!r}: csvjet has no type for {lacked}")
        error.column = str(column)
        raise error from None


def _by_name(fields: list[tuple[str, object]]) -> dict[str, str]:
    types = {}
    for name, value in fields:
        if name in types:
            raise UsageError(f"types: the schema has two columns named {name!r}")
        types[name] = type_name(name, value)
    return types


def declared_types(value: Any) -> object:
    """A dict by column name, if `value` is a schema of any kind. Otherwise `value` itself."""
    if isinstance(value, (type, Mapping)):
        return value
    if _is_of(value, "numpy", "dtype") and value.names:
        return _by_name([(name, value[name]) for name in value.names])
    if not hasattr(value, "__arrow_c_schema__"):
        return value
    capsule = value.__arrow_c_schema__()
    schema = _schema_in(capsule)
    if schema.format != b"+s":
        raise UsageError(f"types: expected a schema or a dict by column name, not the type {value}")
    children = (schema.children[index].contents for index in range(schema.n_children))
    return _by_name([((child.name or b"").decode(), child) for child in children])
