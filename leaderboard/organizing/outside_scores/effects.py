"""What an upload does to the scores and the metrics of one test set."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Self

from leaderboard.evaluation.kinds.outside import Outside, laid_over
from leaderboard.evaluation.scored_part import ScoredPart
from leaderboard.models import Measure, Part, Submission, TestSet, Version
from leaderboard.organizing.outside_scores.matching import BoardNames, NamedSystem
from leaderboard.organizing.outside_scores.measures import MeasuresDraft
from scoring.formats.scores import PlacedScores, ScoreSet
from scoring.inference.averaging import average_score
from scoring.metrics.base import Statistics
from scoring.metrics.mean import has_score


@dataclass(frozen=True)
class SystemEffect:
    """What the files do to one entry's scores by one metric. The counts are of segments."""

    system: NamedSystem
    table: Statistics  # from the files
    after: Statistics  # with those of the earlier scores that stay
    new: int
    replaced: int = 0  # by another score
    unchanged: int = 0
    removed: int = 0

    @classmethod
    def of(
        cls, system: NamedSystem, table: Statistics, before: Statistics | None, replaces_all: bool
    ) -> Self:
        given = has_score(table)
        if before is None:
            return cls(system, table, after=table, new=int(given.sum()))
        had = has_score(before)
        is_same = (table == before).all(axis=1)
        return cls(
            system,
            table,
            after=table if replaces_all else laid_over(before, table),
            new=int((given & ~had).sum()),
            replaced=int((given & had & ~is_same).sum()),
            unchanged=int((given & is_same).sum()),
            removed=int((had & ~given).sum()) if replaces_all else 0,
        )


@dataclass(frozen=True)
class MetricEffect:
    score_set: ScoreSet
    placed: PlacedScores
    before: Measure | None  # None if the test set does not have the metric yet
    measure: Measure
    is_official: bool  # It is to become so.
    replaces_all: bool
    systems: list[SystemEffect]
    scored_before: frozenset[int]  # the ids of entries

    @cached_property
    def _given(self) -> set[int]:
        return {one.system.entry.pk for one in self.systems if one.system.entry}

    @property
    def turns_direction(self) -> bool:
        before = self.before or self.measure
        return before.higher_is_better != self.measure.higher_is_better

    @property
    def losing(self) -> list[int]:
        """Return the ids of the entries that have scores now, and none afterwards."""
        return sorted(self.scored_before - self._given) if self.replaces_all else []

    def will_score(self, entry: Submission) -> bool:
        keeps_its_own = entry.pk in self.scored_before and not self.replaces_all
        return keeps_its_own or entry.pk in self._given

    @property
    def new(self) -> int:
        return sum(one.new for one in self.systems)

    @property
    def replaced(self) -> int:
        return sum(one.replaced for one in self.systems)

    @property
    def unchanged(self) -> int:
        return sum(one.unchanged for one in self.systems)

    @property
    def removed(self) -> int:
        """Return how many scores go, besides all those of the entries that are `losing`."""
        return sum(one.removed for one in self.systems)

    @property
    def changes_scores(self) -> bool:
        return bool(self.new or self.replaced or self.removed or self.losing)


@dataclass(frozen=True)
class TestSetEffect:
    version: Version  # the latest, when the plan was made
    board: BoardNames
    systems: Mapping[str, NamedSystem]
    placed: list[MetricEffect]  # also those whose scores go to no entry

    @property
    def metrics(self) -> list[MetricEffect]:
        return [metric for metric in self.placed if metric.systems]

    @property
    def test_set(self) -> TestSet:
        return self.version.test_set

    @property
    def changes_scores(self) -> bool:
        return any(metric.changes_scores for metric in self.metrics)

    @property
    def changes_anything(self) -> bool:
        return self.changes_scores or self.measures_after().needs_a_version

    def measures_after(self) -> MeasuresDraft:
        draft = MeasuresDraft(self.version)
        for metric in self.metrics:
            if metric.before:
                draft.change(metric.before, metric.measure)
            else:
                draft.add(metric.measure)
            if metric.is_official:
                draft.make_official(metric.measure.name)
        return draft

    def without_scores(self, metric: MetricEffect) -> list[Submission]:
        """Return the primary entries and the baselines that will have no score by the metric."""
        return [entry for entry in self.board.primaries if not metric.will_score(entry)]

    def mean(self, metric: MetricEffect, system: SystemEffect) -> float | None:
        """Return the score that the ranking of the whole test set will show, if any."""
        statistics = system.after[self._whole.positions]
        if not has_score(statistics).any():
            return None
        mean = Outside(metric.measure).metric(self.version.options)
        return average_score(mean, statistics, self._whole.domains, self.test_set.method)

    @cached_property
    def _whole(self) -> ScoredPart:
        return ScoredPart.of(self.version, Part.ALL)
