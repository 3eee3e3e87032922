"""File objects, copied into sockets that the library reads as pipes.

The caller's thread does the copying while it waits for the library. So no other thread touches a
file object, an exception from its `read` is the caller's to see, and Ctrl-C reaches a blocked read.
The library sees the end of an input only after a `read` that returned nothing.
"""

from __future__ import annotations

import codecs
import io
import select
import socket
from collections.abc import Callable
from typing import Any

from ._errors import UsageError

_PIECE = 1 << 20


class _Feed:
    def __init__(self, file: Any, name: str, encoding: str | None) -> None:
        # Unlike a pipe's, a socket's end can be signalled while a forked child has a copy of it.
        self.outlet, self.inlet = socket.socketpair()
        self.inlet.setblocking(False)
        self.inlet.setsockopt(socket.SOL_SOCKET, socket.SO_SNDBUF, _PIECE)
        # read1 does not wait for a whole piece. Only these types are sure to have a working one.
        self._read = file.read1 if type(file) is io.BufferedReader else file.read
        self._name = name
        self._encoding = encoding
        self._unsent = memoryview(b"")

    def _next_piece(self) -> bytes:
        piece = self._read(_PIECE)
        if isinstance(piece, (bytes, bytearray, memoryview)):
            return bytes(piece)
        if not isinstance(piece, str):
            raise UsageError(f"{self._name!r}: read() returned {piece!r}, not bytes or str")
        if self._encoding and not _is_utf8(self._encoding):
            raise UsageError(
                f"encoding: {self._name!r} gives text that is decoded already; "
                "open it in binary mode, or leave the option out"
            )
        return piece.encode()

    def advance(self) -> bool:
        """Sends what the socket has room for. Returns False at the end."""
        if not self._unsent:
            self._unsent = memoryview(self._next_piece())
        if not self._unsent:
            self.inlet.shutdown(socket.SHUT_WR)
            return False
        try:
            self._unsent = self._unsent[self.inlet.send(self._unsent) :]
        except BlockingIOError:
            pass  # poll will say when
        return True


def _is_utf8(encoding: str) -> bool:
    try:
        return codecs.lookup(encoding).name in ("utf-8", "utf-8-sig")
    except LookupError:
        return False


class Feeds:
    """The file objects of one reader."""

    def __init__(self) -> None:
        self._feeds: dict[int, _Feed] = {}
        self._bell, self._bell_push = socket.socketpair()
        self._poll = select.poll()
        self._poll.register(self._bell, select.POLLIN)

    def add(self, file: Any, name: str, encoding: str | None) -> int:
        """Returns the descriptor from which the library is to read."""
        feed = _Feed(file, name, encoding)
        self._feeds[feed.inlet.fileno()] = feed
        self._poll.register(feed.inlet, select.POLLOUT)
        return feed.outlet.fileno()

    def run_until(self, is_done: Callable[[], bool]) -> None:
        while not is_done():
            for descriptor, _ in self._poll.poll(100):
                if is_done():
                    return
                if descriptor not in self._feeds:
                    self._bell.recv(4096)
                elif not self._feeds[descriptor].advance():
                    self._poll.unregister(descriptor)

    def wake(self) -> None:
        """Makes run_until look again. For any thread."""
        try:
            self._bell_push.send(b"!", socket.MSG_DONTWAIT)
        except OSError:
            pass  # it is ringing already, or closed

    def close(self) -> None:
        for feed in self._feeds.values():
            feed.inlet.close()
            feed.outlet.close()
        self._bell.close()
        self._bell_push.close()
