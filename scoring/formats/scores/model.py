"""What the readers of scores take and give."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from scoring.errors import InputError

# This has a row for each segment: the sum of its scores, and their count.
ScoreTable = NDArray[np.float64]
# This is one such row. The count is above 1 only for a document of scored paragraphs.
SegmentScore = tuple[float, int]


class SegmentName(NamedTuple):
    """What a file calls a segment. The document is empty if the file names none."""

    document: str
    label: str


@dataclass(frozen=True)
class Labelling:
    """What a format says about the labels of its segments."""

    # The file has no labels, so the reader has counted from 1, and no segment is left out.
    by_position: bool = False
    restarts: bool | None = None  # in each document, or None if the format does not say
    usual_first: int | None = 1  # This holds where nothing shows the first number.


@dataclass(frozen=True)
class SegmentLayout:
    """The segments of a test set, among which scores are to be placed."""

    size: int
    ids: Sequence[str] | None = None
    documents: Sequence[str] | None = None
    domains: Sequence[str] | None = None


@dataclass(frozen=True)
class DroppedRows:
    """Rows that count toward no score. `reason` follows their number, as in "3 without a score"."""

    reason: str
    count: int
    first_place: str

    def __str__(self) -> str:
        return f"{self.count:,} {self.reason}"


@dataclass(frozen=True)
class PlacedScores:
    """Each system's statistics, with a row for each segment.

    The documents and the domains are the layout's, or else the files' own. Those have an empty
    domain for a segment that they do not name. `numbering` says how the segments were found.
    """

    tables: dict[str, ScoreTable]
    documents: list[str] | None
    domains: list[str] | None
    numbering: str
    row_of_number: dict[int, int]  # for the segments that have a number, counted from 1
    dropped: list[DroppedRows] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)


@dataclass
class NumberedScores:
    """Scores whose segments are all named in one way, with any repeated ratings averaged."""

    label: str  # The name of the files in messages.
    numbering: Labelling
    scores: dict[str, dict[SegmentName, SegmentScore]] = field(default_factory=dict)
    places: dict[SegmentName, str] = field(default_factory=dict)  # where each first occurs
    domains: dict[SegmentName, str] = field(default_factory=dict)
    # For scores by position: how many a system has in a document, counting those that are empty.
    lengths: dict[tuple[str, str], int] = field(default_factory=dict)
    # Whether any row of the files has the segment 0, also one that is dropped or of another set.
    has_zero: bool = False


class UnclearNumberingError(InputError):
    """Segments may be numbered from 0 or from 1. A page shows `doubt` beside that choice."""

    def __init__(self, doubt: str) -> None:
        super().__init__(doubt)
        self.doubt = doubt

    def __str__(self) -> str:
        return f"{self.doubt} Choose with --first-segment 0 or --first-segment 1."


def added_up(dropped: Iterable[DroppedRows]) -> list[DroppedRows]:
    """Return one count for each reason, the largest first."""
    by_reason: dict[str, DroppedRows] = {}
    for rows in dropped:
        earlier = by_reason.get(rows.reason)
        by_reason[rows.reason] = (
            replace(earlier, count=earlier.count + rows.count) if earlier else rows
        )
    return sorted(by_reason.values(), key=lambda rows: -rows.count)


def describe_dropped(dropped: Iterable[DroppedRows]) -> str:
    """Return the sentence that says how many rows were dropped and why, or "" if none was."""
    reasons = added_up(dropped)
    if not reasons:
        return ""
    total = sum(rows.count for rows in reasons)
    noun = "row" if total == 1 else "rows"
    if len(reasons) == 1:
        [rows] = reasons
        first = "" if total == 1 else "first in "
        return f"Dropped {total:,} {noun} {rows.reason} ({first}{rows.first_place})."
    return f"Dropped {total:,} {noun}: {'; '.join(map(str, reasons))}."
