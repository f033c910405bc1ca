"""The errors that a round's raters marked in the outputs of two systems.

Only the answers that count are read, and nothing about who gave them.
"""

from collections import defaultdict
from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Self

from django.db.models import QuerySet

from leaderboard.evaluation.kinds import kind_of
from leaderboard.evaluation.scored_part import ScoredPart
from leaderboard.models import Measure, Round
from leaderboard.organizing.rounds.exporting import RoundRatings
from leaderboard.rating import counting
from leaderboard.results.visible import RankingQuery
from leaderboard.rules.access import SMALLEST_PUBLIC_SLICE
from scoring.comparison.blocks import ComparedSegment
from scoring.comparison.rated_errors import RatedOutput
from scoring.inference import RankedSystem
from scoring.marked_errors import MAJOR, MarkedError
from scoring.metrics.mean import has_score
from scoring.rating.shown_text import as_shown


@dataclass
class ErrorCounts:
    """One system's row of the summary. Missing text is also among the major or the minor errors."""

    name: str
    flawless_segments: int
    major: int = 0
    minor: int = 0
    missing: int = 0

    def add_segment(self, errors: Collection[MarkedError]) -> None:
        major = sum(error.severity == MAJOR for error in errors)
        self.major += major
        self.minor += len(errors) - major
        self.missing += sum(error.start is None for error in errors)
        self.flawless_segments -= 1


@dataclass(frozen=True)
class ErrorSummary:
    segments: int  # on which both were rated
    systems: list[ErrorCounts]


@dataclass(frozen=True)
class PairErrors:
    query: RankingQuery
    measure: Measure
    round: Round
    a: RankedSystem
    b: RankedSystem

    @classmethod
    def find(
        cls, query: RankingQuery, measure: Measure, a: RankedSystem, b: RankedSystem
    ) -> Self | None:
        """Return None unless the measure is that of a round whose raters marked errors."""
        if not kind_of(measure).is_rated_here:
            return None
        round_ = RoundRatings.behind(measure, query.test_set).round
        return cls(query, measure, round_, a, b) if round_.marks_errors else None

    def summary(self) -> ErrorSummary | None:
        """Count on the segments that the pair is tested on, unless they are too few to be shown."""
        shared = self._shared_positions()
        if len(shared) < (1 if self.query.role.sees_data else SMALLEST_PUBLIC_SLICE):
            return None
        counts = {int(one.id): ErrorCounts(one.name, len(shared)) for one in (self.a, self.b)}
        rows = self._with_errors.values_list("position", "counted_ids", "errors")
        for position, submission_ids, errors in rows.iterator():
            if position in shared:
                for id_ in counts.keys() & submission_ids:
                    counts[id_].add_segment([MarkedError(*error) for error in errors])
        return ErrorSummary(len(shared), list(counts.values()))

    def in_segments(self, numbers: Collection[int]) -> dict[int, dict[str, RatedOutput]]:
        """Return the outputs that have errors, by the segment's number and then by "a" or "b".

        This is only for those who may see the outputs.
        """
        found: dict[int, dict[str, RatedOutput]] = defaultdict(dict)
        items = self._with_errors.filter(position__in=[number - 1 for number in numbers])
        for position, ids, text, errors in items.values_list(
            "position", "counted_ids", "text", "errors"
        ):
            for side, system in (("a", self.a), ("b", self.b)):
                if int(system.id) in ids:
                    marked = [MarkedError(*error) for error in errors]
                    found[position + 1][side] = RatedOutput(text, marked)
        return found

    @cached_property
    def _with_errors(self) -> QuerySet[Any]:
        return counting.counted_items(self.round).exclude(errors=[]).order_by()

    def _shared_positions(self) -> set[int]:
        scored_part = ScoredPart.of(self.query.version, str(self.query.part))
        ids = [int(self.a.id), int(self.b.id)]
        tables = list(kind_of(self.measure).statistics(scored_part, ids).values())
        if len(tables) < len(ids):  # The ranking has yet to follow a change of the scores.
            return set()
        return set(scored_part.positions[has_score(tables[0]) & has_score(tables[1])].tolist())


def spelled_as_rated(segment: ComparedSegment, rated: Mapping[str, RatedOutput]) -> ComparedSegment:
    """Return the segment as raters were shown texts, if the errors of "a" or "b" need that.

    It looks the same. All translations change together, so that no difference comes of it.
    """
    if all(one.text == getattr(segment, side) for side, one in rated.items()):
        return segment
    a, b, *references = map(as_shown, segment.translations)
    return replace(segment, a=a, b=b, references=references)
