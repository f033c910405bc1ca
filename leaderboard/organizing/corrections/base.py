"""What every kind of correction must be able to do."""

from abc import ABC, abstractmethod
from dataclasses import dataclass, field
from typing import ClassVar, Self

from leaderboard.evaluation.metric_choice import MetricChoice
from leaderboard.models import Version
from scoring import formats
from scoring.errors import InputError


class NoChangeError(InputError):
    """The test set already is as it was asked to be, as when a request is sent twice."""


@dataclass(frozen=True)
class Corrected:
    """What a correction makes of a version."""

    text: formats.TestSetText
    # This starts the public note. It names no segment, as whether the public scores move would
    # tell which part that segment is in.
    what: str
    metrics: MetricChoice | None = None  # None keeps those of the version.
    # These are the numbers of the references that came from a file just now.
    uploaded: tuple[int, ...] = ()


@dataclass(frozen=True)
class Correction(ABC):
    """What an organizer asks for. Its fields are values of JSON, but for one named `file`."""

    # This is stored with a correction that is held.
    kind: ClassVar[str]

    reason: str = field(default="", kw_only=True)

    def as_previewed_on(self, latest: Version) -> Self:
        """Return the correction with whatever its preview rests on, besides that version's text."""
        return self

    @abstractmethod
    def applied_to(self, latest: Version, text: formats.TestSetText) -> Corrected:
        """Return what becomes of the latest version, given its whole text. Nothing is saved."""
