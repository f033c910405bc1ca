"""What it takes to score an entry, whether by a command or by a metric of the library."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

from scoring.errors import InputError

# This is called several times a second while an entry is scored. It raises to end the wait.
Watch = Callable[[], None]
WATCH_SECONDS = 0.05


class ScoringFailedError(Exception):
    """This entry gets no score, but the next one may. The message is for the organizers."""

    def __init__(self, message: str, *, timed_out: bool = False) -> None:
        super().__init__(message)
        self.timed_out = timed_out


class UnusableEngineError(InputError):
    """No entry can be scored in this way, so the scorer stops, and fails none."""


@dataclass(frozen=True)
class ClaimedEntry:
    """An entry as the site hands it out. Each text has a string for every scored segment."""

    claim: int
    submission: int
    test_set: str
    source_lang: str
    target_lang: str
    lease_seconds: int
    sources: list[str] | None
    references: list[list[str]]
    output: list[str]

    def __str__(self) -> str:
        return f"{self.test_set}, entry no. {self.submission}"


@dataclass(frozen=True)
class Traits:
    """What the site must know of a metric. All scorers under one name must agree on it."""

    higher_is_better: bool
    reads_source: bool
    references: Literal["none", "one", "all"]


class Engine(ABC):
    traits: Traits

    @abstractmethod
    def score(self, entry: ClaimedEntry, watch: Watch) -> list[float]:
        """Return a score for each segment. If `watch` raises, leave no process running."""

    @abstractmethod
    def close(self) -> None:
        """End whatever it keeps running between entries."""
