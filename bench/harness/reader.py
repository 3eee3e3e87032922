"""What the benchmark needs from each CSV reader."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Protocol

from .dataset import Dataset


@dataclass(frozen=True)
class Setup:
    """One way to load one file. Only `load` is timed."""

    description: str
    load: Callable[[], Any]
    to_arrow: Callable[[Any], Any] = lambda table: table
    free: Callable[[Any], object] = lambda table: None  # besides dropping the reference


class Reader(Protocol):
    label: str
    version: str
    is_csvjet: bool

    def setups(self, dataset: Dataset) -> list[Setup]:
        """The ways worth trying; the fastest correct one counts."""


class NotApplicable(Exception):
    """A reader has no setup for a file, and that is no fault."""


class Absent(Exception):
    """A peer is not installed."""


@dataclass
class AbsentPeer:
    """Keeps a peer's place in the results."""

    label: str
    reason: str
    version: str = "absent"
    is_csvjet: bool = False

    def setups(self, dataset: Dataset) -> list[Setup]:
        raise Absent(self.reason)
