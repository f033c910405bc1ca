"""What an organizer says about score files, where the files themselves leave something open."""

from dataclasses import dataclass, field
from typing import Any, Final, Self

# These two say what becomes of a system that is not plainly one entry.
LEAVE_OUT: Final = "skip"
ADD: Final = "add"

# This is an entry's id, `LEAVE_OUT` or `ADD`.
EntryAnswer = int | str


@dataclass(frozen=True)
class MetricAnswer:
    """What is blank or None here is taken from the files, or from the metric's earlier scores."""

    label: str = ""
    higher_is_better: bool | None = None
    by_people: bool | None = None
    skip: bool = False


@dataclass(frozen=True)
class ScoreAnswers:
    """Metrics, language pairs and systems go by their names in the files, or by "" without one."""

    # This test set takes whatever fits it, as the files were sent from its page.
    sent_from: str = ""
    metrics: dict[str, MetricAnswer] = field(default_factory=dict)
    # These give a language pair the slug of its test set, or None to leave it out.
    test_sets: dict[str, str | None] = field(default_factory=dict)
    # These give a language pair the number of its first segment, which is 0 or 1.
    first_segments: dict[str, int] = field(default_factory=dict)
    # These go by a test set's slug, and then by a system's name.
    entries: dict[str, dict[str, EntryAnswer]] = field(default_factory=dict)
    # This is `LEAVE_OUT` or `ADD`, for each name that is no entry and has no answer of its own.
    unknown: str = ""
    # This metric becomes the official one.
    official: str | None = None
    # The files' scores take the place of all earlier ones of their metrics.
    replace: bool = False

    @classmethod
    def from_json(cls, stored: dict[str, Any]) -> Self:
        metrics = {name: MetricAnswer(**answer) for name, answer in stored["metrics"].items()}
        values: dict[str, Any] = {**stored, "metrics": metrics}
        return cls(**values)
