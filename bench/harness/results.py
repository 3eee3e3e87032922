"""The results of one run, and their JSON form."""

import json
import statistics
from dataclasses import asdict, dataclass, field
from pathlib import Path


@dataclass
class Outcome:
    """How one reader did on one file."""

    shape: str
    size: int
    reader: str
    is_csvjet: bool
    status: str = "ok"  # or absent, unsupported, error, misread
    detail: str = ""  # the setup that was timed, or what went wrong
    seconds: list[float] = field(default_factory=list)

    @property
    def gigabytes_per_second(self) -> float:
        """0 for a reader that was not timed."""
        return self.size / statistics.median(self.seconds) / 1e9 if self.seconds else 0.0


@dataclass
class Results:
    cpu: str
    threads: int
    runs: int
    checked: bool
    versions: dict[str, str]
    devices: list[str]
    outcomes: list[Outcome]

    def readers(self) -> list[str]:
        return list(dict.fromkeys(outcome.reader for outcome in self.outcomes))

    def by_shape(self) -> dict[str, list[Outcome]]:
        """Each list is in the order of `readers`."""
        groups: dict[str, list[Outcome]] = {}
        for outcome in self.outcomes:
            groups.setdefault(outcome.shape, []).append(outcome)
        return groups

    def save(self, path: Path) -> None:
        path.write_text(json.dumps(asdict(self), indent=2) + "\n")

    @classmethod
    def load(cls, path: Path) -> "Results":
        saved = json.loads(path.read_text())
        saved["outcomes"] = [Outcome(**outcome) for outcome in saved["outcomes"]]
        return cls(**saved)
