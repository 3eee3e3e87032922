"""Any source that pandas opens, as UTF-8."""

from __future__ import annotations

import codecs
import io
import os
from collections.abc import Iterator
from typing import Any

from pandas.io.common import get_handle

from ._keywords import Keywords
from ._separators import with_plain_separators

# The first is small, since a header is all that most loads need of it.
_FIRST_PIECE, _PIECE = 1 << 16, 1 << 20
# The library unpacks these itself, and on several threads.
_LIBRARY_COMPRESSIONS = ({"method": None}, {"method": "gzip"}, {"method": "zstd"})


def _is_utf8(encoding: str) -> bool:
    return codecs.lookup(encoding).name in ("utf-8", "utf-8-sig")


class Input:
    """`pieces` gives the text, without a byte-order mark. `whole` is a path or bytes from which the
    library can read the same text, or None."""

    def __init__(self, source: Any, keywords: Keywords, *, is_read_whole: bool) -> None:
        self._encoding, self._errors = keywords.encoding or "utf-8", keywords.encoding_errors
        own_encoding = getattr(source, "encoding", None)
        if keywords.encoding and own_encoding and not _have_one_codec(self._encoding, own_encoding):
            raise ValueError(
                f"The specified reader encoding {self._encoding} is different from the encoding "
                f"{own_encoding} of file {getattr(source, 'name', None)}."
            )
        self._needs_decoding = not _is_utf8(self._encoding) or self._errors != "strict"
        # Given text, pandas would wrap it only to encode it as `encoding` says.
        is_text = isinstance(source, io.TextIOBase)
        self._handles = get_handle(
            source,
            "r" if is_text else "rb",
            compression=keywords.compression,
            is_text=is_text,
            errors=self._errors,
            storage_options=keywords.storage_options,
        )
        try:
            self._start(source, keywords, is_read_whole)
        except BaseException:
            self.close()
            raise

    def _start(self, source: Any, keywords: Keywords, is_read_whole: bool) -> None:
        decoded = self._decoded()
        self.dialect, self.pieces = with_plain_separators(decoded, keywords)
        self.whole: str | bytes | None = None
        if not is_read_whole:
            return
        path = "" if hasattr(source, "read") else os.path.expanduser(source)
        is_as_stored = (
            self.dialect.separator == keywords.dialect.separator and not self._needs_decoding
        )
        if (
            is_as_stored
            and self.pieces is decoded
            and not keywords.footer
            and self._handles.compression in _LIBRARY_COMPRESSIONS
            and os.path.isfile(path)
        ):
            self.whole = os.path.abspath(path)
            return
        is_in_memory = type(source) is io.BytesIO and not self._handles.compression["method"]
        if is_in_memory and is_as_stored and self.pieces is decoded:
            self.whole = source.read().removeprefix(codecs.BOM_UTF8)  # which shares its bytes
        else:
            self.whole = b"".join(self.pieces)
        self.pieces = pieces_of(self.whole)

    def _decoded(self) -> Iterator[bytes]:
        decoder = codecs.getincrementaldecoder(self._encoding)(self._errors)
        size = _FIRST_PIECE
        start: bytes | None = b""  # until it is long enough to show a byte-order mark
        while True:
            piece = self._handles.handle.read(size)
            is_last, size = not piece, _PIECE
            if self._needs_decoding and not isinstance(piece, str):
                piece = decoder.decode(piece, is_last)
            if isinstance(piece, str):
                piece = piece.encode(errors=self._errors)
            if start is not None:
                piece, start = start + piece, None
                if not is_last and len(piece) < len(codecs.BOM_UTF8):
                    piece, start = b"", piece
                piece = piece.removeprefix(codecs.BOM_UTF8)
            if piece:
                yield piece
            if is_last:
                return

    def close(self) -> None:
        self._handles.close()


def _have_one_codec(first: str, second: str) -> bool:
    return codecs.lookup(first).name == codecs.lookup(second).name


def pieces_of(text: bytes) -> Iterator[bytes]:
    start, size = 0, _FIRST_PIECE
    while start < len(text):
        yield text[start : start + size]
        start, size = start + size, _PIECE
