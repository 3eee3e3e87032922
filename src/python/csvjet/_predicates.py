"""A Polars predicate as csvjet's `where`, as far as the two are sure to keep the same rows.

Both have three-valued logic, order NaN above every number and equal to itself, and compare text by
its bytes. They differ in how they bring two types together and in their arithmetic, so only values
of one type are compared here, and nothing is computed.

The predicate is read from its JSON form, which Polars may change. Whatever is not recognised is left
for Polars to apply, so such a change costs only time.
"""

from __future__ import annotations

import io
import json
import math
import re
import struct
from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from ._cells import scalar_text
from ._peers import peer
from ._types import Field

polars = peer("polars", "csvjet.polars")

_COMPARISONS = {"Eq": "=", "NotEq": "<>", "Lt": "<", "LtEq": "<=", "Gt": ">", "GtEq": ">="}
_AND, _OR = ("And", "LogicalAnd"), ("Or", "LogicalOr")
_BOUNDS = {"Both": (">=", "<="), "Left": (">=", "<"), "Right": (">", "<="), "None": (">", "<")}
_TIME_UNITS = {"Microseconds": 6, "Nanoseconds": 9}
_DAYS_OF_YEARS_1_TO_9999 = range(-719_162, 2_932_897)
_DEEPEST = 40  # each level here is up to four of csvjet's 200
_LONGEST_LIST = 64  # csvjet compares with each item, and Polars has a hash table
_BOOL = Field("", "bool", "bool", "")
_FLOAT64 = Field("", "float64", "float", "d")


class _Differs(Exception):
    """csvjet has nothing that means exactly the same."""


class _Value(NamedTuple):
    sql: str
    field: Field


def _require(condition: object) -> None:
    if not condition:
        raise _Differs


def quoted_name(name: str) -> str:
    return '"' + name.replace('"', '""') + '"'


def _quoted_text(text: str) -> str:
    _require("\0" not in text)
    return "'" + text.replace("'", "''") + "'"


def _tagged(node: Any) -> tuple[str, Any]:
    """A variant of one of Polars' enums: its name, and what it holds."""
    if isinstance(node, str):
        return node, None
    ((name, content),) = node.items()
    return name, content


def _is_text(field: Field) -> bool:
    return field.kind in ("string", "string_view")


def _spelled(field: Field, stored: Any) -> str:
    """A value as a column of that type holds it."""
    if _is_text(field) or field.kind == "category":
        return _quoted_text(stored)
    if field.kind == "float":
        # With an exponent it is a float, and not a decimal.
        return f"{stored:.17e}" if math.isfinite(stored) else f"cast('{stored}' as double)"
    if field.kind in ("bool", "int", "uint", "decimal"):
        return scalar_text(field, stored)
    _require(field.kind.startswith(("date", "time")))
    days = stored if field.kind == "date" else stored // (86_400 * 10**field.scale)
    _require(days == 0 if field.kind == "time" else days in _DAYS_OF_YEARS_1_TO_9999)
    return _quoted_text(scalar_text(field, stored))  # which is read as the other side's type


def _rescaled(value: int, scale: int, field: Field) -> int:
    rescaled, rest = divmod(value * 10**field.scale, 10**scale)
    _require(not rest and abs(rescaled) < 10**38)
    return int(rescaled)


def _stored(field: Field, kind: str, value: Any) -> Any:
    """Of a scalar of Polars, which must have the field's type."""
    _require(value is not None)  # JSON has null for NaN and the infinities
    if kind == "String":
        _require(_is_text(field) or field.kind == "category")
    elif kind == "Datetime":
        value, unit, zone = value
        _require(zone in (None, "UTC", {"inner": "UTC"}) and _TIME_UNITS[unit] == field.scale)
        _require(field.kind == ("timestamp_tz" if zone else "timestamp"))
    elif kind == "Time":
        _require(field.kind == "time")
        value = _rescaled(value, 9, field)
    elif kind == "Decimal":
        _require(field.kind == "decimal")
        value = _rescaled(value[0], value[-1], field)
    else:
        _require(field.type_name == ("bool" if kind == "Boolean" else kind.lower()))
    return struct.unpack("f", struct.pack("f", value))[0] if kind == "Float32" else value


def _scalar(node: Any) -> tuple[str, Any]:
    return _tagged(node["Literal"]["Scalar"])


def _operands(node: Any, operators: tuple[str, ...]) -> Iterator[Any]:
    """Of a chain such as a & b & c, however it is grouped."""
    waiting = [node]
    while waiting:
        name, content = _tagged(node := waiting.pop())
        if name == "BinaryExpr" and content["op"] in operators:
            waiting += content["right"], content["left"]
        else:
            yield node


class _Translator:
    def __init__(self, fields: Mapping[str, Field], schema: Mapping[str, Any]) -> None:
        self._fields = fields
        self._schema = schema

    def _value(self, node: Any) -> _Value:
        name, content = _tagged(node)
        if name == "Cast":
            sql, field = self._value(content["expr"])
            _require(content["dtype"] == {"Literal": "Float64"})
            _require(field.kind in ("int", "uint", "float"))
            return _Value(f"cast({sql} as double)", _FLOAT64)
        _require(name == "Column")
        return _Value(quoted_name(content), self._fields[content])

    def _beside(self, value: _Value, node: Any) -> str:
        """The other side of a comparison."""
        if "Literal" in node:
            return _spelled(value.field, _stored(value.field, *_scalar(node)))
        sql, field = self._value(node)
        _require(field.type_name == value.field.type_name)
        _require(field.kind not in ("category", "fixed", "binary"))
        return sql

    def _comparison(self, left: Any, operator: str, right: Any) -> str:
        is_swapped = "Literal" in left
        value = self._value(right if is_swapped else left)
        other = self._beside(value, left if is_swapped else right)
        first, second = (other, value.sql) if is_swapped else (value.sql, other)
        if operator in ("EqValidity", "NotEqValidity"):  # for which null equals null
            both = (
                f"{value.sql} is null and {other} is null"
                if "Column" in left and "Column" in right
                else "false"
            )
            _require("Literal" in left or "Literal" in right or both != "false")
            return f"{'not ' if operator[0] == 'N' else ''}coalesce({first} = {second}, {both})"
        # The order of categories has differed between releases of Polars.
        _require(value.field.kind != "category" or operator in ("Eq", "NotEq"))
        return f"{first} {_COMPARISONS[operator]} {second}"

    def _is_in(self, value: _Value, node: Any) -> str:
        kind, content = _scalar(node)
        _require(kind == "List")
        # A null in the list matches nothing, whereas in SQL it would make every miss null.
        items = polars.read_ipc_stream(io.BytesIO(bytes(content))).to_series().drop_nulls()
        _require(0 < len(items) <= _LONGEST_LIST)
        field = value.field
        if field.kind == "category":
            _require(items.dtype in (polars.String, polars.Categorical))
            stored = items.to_list()
        else:
            _require(items.dtype == self._schema[field.name])
            stored = items.to_physical().to_list()
        if field.kind == "time":
            stored = [_rescaled(item, 9, field) for item in stored]
        return f"{value.sql} in ({', '.join(_spelled(field, item) for item in stored)})"

    def _search(self, value: _Value, function: Any, node: Any) -> str:
        name, options = _tagged(function)
        kind, text = _scalar(node)
        _require(_is_text(value.field) and kind == "String")
        if name == "Contains" and not options["literal"]:
            _require(re.fullmatch(r"[\w ]*", text))  # so it is the same as a regular expression
        shape = {"StartsWith": "{}%", "EndsWith": "%{}", "Contains": "%{}%"}[name]
        pattern = shape.format(re.sub("[%_!]", r"!\g<0>", text))
        return f"{value.sql} like {_quoted_text(pattern)} escape '!'"

    def _function(self, function: Any, inputs: list[Any], depth: int) -> str:
        family, function = _tagged(function)
        if family == "StringExpr":
            return self._search(self._value(inputs[0]), function, inputs[1])
        _require(family == "Boolean")
        name, options = _tagged(function)
        if name == "Not":
            return f"not {self.condition(inputs[0], depth)}"
        value = self._value(inputs[0])
        if name in ("IsNull", "IsNotNull"):
            return f"{value.sql} is {'' if name == 'IsNull' else 'not '}null"
        if name in ("IsNan", "IsNotNan"):
            _require(value.field.kind == "float")
            return f"{value.sql} {'=' if name == 'IsNan' else '<>'} {_spelled(_FLOAT64, math.nan)}"
        if name == "IsBetween":
            _require(value.field.kind != "category")
            tests = zip(_BOUNDS[options["closed"]], inputs[1:])
            return " and ".join(f"{value.sql} {op} {self._beside(value, end)}" for op, end in tests)
        _require(name == "IsIn" and options == {"nulls_equal": False})
        return self._is_in(value, inputs[1])

    def condition(self, node: Any, depth: int = 0) -> str:
        """In parentheses."""
        _require(depth < _DEEPEST)
        name, content = _tagged(node)
        if name == "Function":
            return f"({self._function(content['function'], content['input'], depth + 1)})"
        if name != "BinaryExpr":
            return f"({self._beside(_Value('', _BOOL), node)})"
        for operators, word in ((_AND, " and "), (_OR, " or ")):
            if content["op"] in operators:
                parts = [self.condition(part, depth + 1) for part in _operands(node, operators)]
                _require(len(parts) <= _LONGEST_LIST)
                return f"({word.join(parts)})"
        return f"({self._comparison(content['left'], content['op'], content['right'])})"


class Translation(NamedTuple):
    where: str | None
    is_complete: bool  # or else it keeps more rows, and Polars must still apply the predicate


def translate(
    predicate: Any, fields: Mapping[str, Field], schema: Mapping[str, Any]
) -> Translation:
    """Polars gives a source only predicates that judge each row on its own. So any of the
    conditions that are joined by & may be applied ahead of the others."""
    try:
        tree = json.loads(predicate.meta.serialize(format="json"))
    except (polars.exceptions.PolarsError, RecursionError):  # such as with a Python function
        return Translation(None, False)
    translator, parts, conditions = _Translator(fields, schema), list(_operands(tree, _AND)), []
    for part in parts[:_LONGEST_LIST]:
        try:
            conditions.append(translator.condition(part))
        except (_Differs, LookupError, TypeError, ValueError):  # the others are unknown shapes
            continue
    return Translation(" and ".join(conditions) or None, len(conditions) == len(parts))
