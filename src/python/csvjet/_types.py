"""The Arrow types that csvjet emits, decoded from their format strings."""

from __future__ import annotations

from typing import NamedTuple

from ._native import ArrowSchema


class Field(NamedTuple):
    name: str
    type_name: str  # as the `types` option spells it
    kind: str  # the type's name, without its parameters or size
    code: str  # of a slot of the values or offsets, as in the struct module; empty for others
    width: int = 0  # bytes, of a decimal or fixed text
    scale: int = 0  # digits after the point: of a decimal, or of a time's seconds


PLAIN_FORMATS = {
    "b": ("bool", "bool", ""),
    "c": ("int8", "int", "b"),
    "s": ("int16", "int", "h"),
    "i": ("int32", "int", "i"),
    "l": ("int64", "int", "q"),
    "C": ("uint8", "uint", "B"),
    "S": ("uint16", "uint", "H"),
    "I": ("uint32", "uint", "I"),
    "L": ("uint64", "uint", "Q"),
    "f": ("float32", "float", "f"),
    "g": ("float64", "float", "d"),
    "tdD": ("date", "date", "i"),
    "u": ("string", "string", "i"),
    "U": ("string", "string", "q"),
    "z": ("binary", "binary", "i"),
    "Z": ("binary", "binary", "q"),
    "vu": ("string_view", "string_view", ""),
}
_DIGITS = {"s": 0, "m": 3, "u": 6, "n": 9}


def _field(name: str, arrow_format: str) -> Field:
    if arrow_format in PLAIN_FORMATS:
        return Field(name, *PLAIN_FORMATS[arrow_format])
    head, _, parameters = arrow_format.partition(":")
    if head == "d":
        precision, scale = parameters.split(",")[:2]
        return Field(name, f"decimal({precision},{scale})", "decimal", "", 16, int(scale))
    if head == "w":
        return Field(name, f"fixed({parameters})", "fixed", "", int(parameters))
    kind = "time" if head[:2] == "tt" else "timestamp_tz" if parameters else "timestamp"
    type_name = kind if head[2] == "u" else f"{kind}({head[2]}s)"
    return Field(name, type_name, kind, "q", scale=_DIGITS[head[2]])


def field_at(schema: ArrowSchema, index: int) -> Field:
    child = schema.children[index].contents
    field = _field(child.name.decode(errors="replace"), child.format.decode())
    return field._replace(type_name="category", kind="category") if child.dictionary else field


def fields_of(schema: ArrowSchema) -> list[Field]:
    return [field_at(schema, index) for index in range(schema.n_children)]
