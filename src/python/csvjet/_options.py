"""Keyword arguments, spelled as the library's table of keys wants them."""

from __future__ import annotations

import ctypes
import datetime
import decimal
import numbers
import os
import re
from collections.abc import Iterable, Mapping
from ctypes import POINTER, c_char_p, c_size_t, c_void_p

from . import _habits, _native
from ._errors import UsageError
from ._foreign_types import declared_types, type_name
from ._native import declare, declare_checked


class _Info(ctypes.Structure):
    _fields_ = (("key", c_char_p), ("value", c_char_p))


_new = declare("options_new", c_void_p)
_free = declare("options_free", None, c_void_p)
_set = declare_checked("options_set", c_void_p, c_char_p, c_char_p)
_get = declare("options_get", c_char_p, c_void_p, c_char_p)
_read_job = declare_checked("options_read_job", c_void_p, c_char_p)
_set_context = declare("options_set_context", None, c_void_p, c_void_p)

# Each key's placeholder, such as LIST or SIZE. It is empty for a true/false key.
KINDS: dict[str, str] = {
    info.contents.key.decode().replace("-", "_"): (info.contents.value or b"").decode()
    for info in _native.listed(declare("option_at", POINTER(_Info), c_size_t))
}

_PAIRED_KEYS = ("types", "defaults")


def _refusal(key: str, wanted: str, value: object) -> UsageError:
    return UsageError(f"{key}: expected {wanted}, not {value!r}")


def _item(key: str, value: object) -> str:
    """One item of a list, quoted so that it is taken literally."""
    if isinstance(value, bool):
        value = str(value).lower()
    if not isinstance(value, (str, numbers.Real, decimal.Decimal, datetime.date, datetime.time)):
        raise _refusal(key, "text, a number or a time", value)
    return '"' + str(value).replace('"', '""') + '"'


def _list(key: str, value: object) -> str:
    if key in _PAIRED_KEYS:
        if not isinstance(value, Mapping):
            schema = " or a schema" if key == "types" else ""
            raise _refusal(key, f"a dict by column name{schema}", value)
        return ",".join(
            f"{_item(key, name)}={_item(key, type_name(name, item) if key == 'types' else item)}"
            for name, item in value.items()
        )
    if isinstance(value, numbers.Real) and not isinstance(value, bool):
        value = [value]
    if not isinstance(value, Iterable) or isinstance(value, (Mapping, bytes)):
        raise _refusal(key, "a list", value)
    return ",".join(_item(key, item) for item in value)


def _sql(key: str, value: object) -> str:
    if not isinstance(value, (list, tuple)) or not all(isinstance(item, str) for item in value):
        raise _refusal(key, "SQL text, or a list of it", value)
    return ", ".join(value)


def _spell(key: str, value: object) -> str:
    """A str is spelled as on the command line, and anything else stands for itself."""
    kind = KINDS[key]
    if isinstance(value, str):
        return value.replace("\0", r"\x00") if kind in ("TEXT", "CHAR") else value
    if not kind:
        if not isinstance(value, bool):
            raise _refusal(key, "True or False", value)
        return str(value).lower()
    if kind == "LIST":
        return _list(key, value)
    if kind == "SQL":
        return _sql(key, value)
    if "FILE" in kind and isinstance(value, (os.PathLike, bytes)):
        return os.fsdecode(value)
    if kind in ("TEXT", "CHAR") and isinstance(value, bytes):
        return "".join(rf"\x{byte:02x}" for byte in value)
    if kind.split("|")[0] in ("N", "SIZE"):
        if isinstance(value, bool) or not isinstance(value, numbers.Integral):
            raise _refusal(key, "a whole number", value)
        return str(int(value))
    raise _refusal(key, "a str", value)


def _encode(key: str, text: str) -> bytes:
    if "\0" in text:
        raise UsageError(f"{key!r} cannot hold a NUL character")
    if "FILE" in KINDS.get(key, "FILE"):
        return os.fsencode(text)
    return text.encode(errors="surrogateescape")


def _with_underscores(message: str) -> str:
    """Spells the keys in a message about an option as Python does."""
    return re.sub(
        r"[a-z]+(-[a-z]+)+",
        lambda word: key if (key := word[0].replace("-", "_")) in KINDS else word[0],
        message,
    )


class Options:
    """A csvjet_options in the process's context. `job` is read first, and the rest override it."""

    def __init__(self, keywords: Mapping[str, object], writes: bool = False) -> None:
        self._writes = writes
        self.handle = _native.allocated(_new())
        _native.free_with(self, _free, self.handle)
        context = _native.context()
        _set_context(self.handle, context.handle)
        job = keywords.get("job")
        if job is not None:
            if not isinstance(job, (str, bytes, os.PathLike)):
                raise _refusal("job", "a path", job)
            _read_job(self.handle, _encode("job", os.fsdecode(job)))
        for key, value in keywords.items():
            if key != "job":
                self.set(key.replace("-", "_"), value)
        if not writes and self.get("output") is not None:
            raise UsageError(
                "output: only convert writes a load to a file; to ignore a job file's output, "
                "pass output=None"
            )

    def set(self, key: str, value: object) -> None:
        """None restores the default."""
        if key == "types":
            value = declared_types(value)
        if KINDS.get(key) in ("LIST", "SQL") and isinstance(value, Iterable):
            # An iterator can be read only once.
            is_plain = isinstance(value, (str, bytes, Mapping, set, frozenset))
            value = value if is_plain else list(value)
        _habits.refuse(key, value, self._writes)
        text = None if value is None or key not in KINDS else _encode(key, _spell(key, value))
        try:
            _set(self.handle, _encode(key, key), text)
        except UsageError as error:
            raise UsageError(_with_underscores(str(error))) from None

    def get(self, key: str) -> str | None:
        value = _get(self.handle, key.encode())
        return None if value is None else os.fsdecode(value)
