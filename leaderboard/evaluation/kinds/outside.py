"""Measures whose per-segment scores the organizers upload, such as COMET or human ratings."""

from collections.abc import Callable, Collection, Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from leaderboard.evaluation import arrays
from leaderboard.evaluation.kinds.base import MeasureKind, SegmentScores, StatisticsById
from leaderboard.evaluation.scored_part import ScoredPart
from leaderboard.models import Measure, OutsideScores, Submission, Version
from scoring.inference import Power, Ranking
from scoring.inference.rating_power import estimate_rating_power
from scoring.inference.ratings import rank_ratings
from scoring.metrics import MetricOptions
from scoring.metrics.base import References
from scoring.metrics.mean import Mean


class Outside(MeasureKind):
    """A row of its statistics is a score and a 1, or two zeros for a segment without a score."""

    name = "outside"
    has_scoring_job = False
    remedy = "Upload them again"
    power_needs = "two systems with different scores on ten or more of the same segments."

    @classmethod
    def prepare(cls, metric: Mean, tables: StatisticsById) -> tuple[Measure, list[OutsideScores]]:
        """Return a new measure, and the rows to save with it. A table covers every segment."""
        signature = _signature(metric, tables)
        rows = [
            OutsideScores(submission_id=submission_id, signature=signature, npy=arrays.pack(table))
            for submission_id, table in tables.items()
        ]
        measure = Measure(
            name=metric.name,
            label=metric.label,
            signature=signature,
            higher_is_better=metric.higher_is_better,
            slow=False,
            kind=cls.name,
        )
        return measure, rows

    def metric(self, options: MetricOptions) -> Mean:
        return Mean(self.measure.name, self.measure.label, self.measure.higher_is_better)

    def renewed(self, references: References, options: MetricOptions) -> Measure:
        return self.measure

    def change_note(self) -> str:
        return f"Replaced the scores of {self.measure.label}."

    def can_rank(self, version: Version) -> bool:
        return True

    def is_for(self, entry: Submission) -> bool:
        return True

    def statistics(
        self, scored_part: ScoredPart, only: Collection[int] | None = None
    ) -> StatisticsById:
        """Leave out the submissions that have no score in this part."""
        rows = OutsideScores.objects.filter(
            submission__test_set=scored_part.version.test_set_id, signature=self.measure.signature
        )
        if only is not None:
            rows = rows.filter(submission__in=only)
        positions = scored_part.positions
        tables = {}
        for submission_id, npy in rows.values_list("submission", "npy").iterator(20):
            table = arrays.unpack(npy)[positions]
            if _has_score(table).any():
                tables[submission_id] = table
        return tables

    def ranking_function(self) -> Callable[..., Ranking]:
        return rank_ratings

    def power_function(self) -> Callable[..., Power | None]:
        return estimate_rating_power

    def may_be_uninstalled(self) -> bool:
        return False

    def common_rows(self, tables: Sequence[NDArray[Any]]) -> NDArray[np.bool_] | None:
        rows = _has_score(tables[0])
        all_alike = all(np.array_equal(_has_score(table), rows) for table in tables)
        return rows if all_alike else None

    def scores_to_publish(self, scored_part: ScoredPart) -> SegmentScores:
        return {
            submission_id: {
                number: score for number, (score, given) in enumerate(table.tolist(), 1) if given
            }
            for submission_id, table in self.statistics(scored_part).items()
        }

    def signature_to_publish(self, scored_part: ScoredPart, ids: Collection[int]) -> str:
        """Digest the published scores alone, so that anyone can check them against it.

        Without document ids, a file of scores does not tell of segments that nobody has one for.
        """
        tables = list(self.statistics(scored_part, only=ids).values())
        if not tables:
            return self.measure.signature
        if not scored_part.documents:
            rated_for_any = np.any([_has_score(table) for table in tables], axis=0)
            tables = [table[rated_for_any] for table in tables]
        return self.metric(scored_part.version.options).signature_of(tables)


def _has_score(table: NDArray[Any]) -> NDArray[np.bool_]:
    return table[:, 1] > 0


def _signature(metric: Mean, tables: Mapping[int, NDArray[Any]]) -> str:
    """Mark each table with its owner, as the same scores under swapped names are another metric."""
    return metric.signature_of(table + 2 * submission_id for submission_id, table in tables.items())
