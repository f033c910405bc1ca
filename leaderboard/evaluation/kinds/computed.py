"""Measures that the workers compute from the test set's text, such as BLEU or a plug-in."""

from collections.abc import Collection, Iterator, Mapping
from functools import cached_property
from typing import Any

from django.db.models import QuerySet
from numpy.typing import NDArray

from leaderboard.evaluation import arrays, versions
from leaderboard.evaluation.kinds.base import IdsByMeasure, MeasureKind, StatisticsById
from leaderboard.evaluation.resegmenting import signatures
from leaderboard.evaluation.scored_part import ScoredPart
from leaderboard.jobs import scoring_jobs
from leaderboard.models import Measure, Statistics, Version
from scoring.metrics import Metric, MetricOptions, get_metric
from scoring.metrics.base import References
from scoring.metrics.registry import metric_behind


class Computed(MeasureKind):
    name = scoring_jobs.COMPUTED
    has_scoring_job = True
    remedy = "Add a reference"
    power_needs = "two scored systems with different outputs. Baselines will do."

    @classmethod
    def new_measure(cls, name: str, references: References, options: MetricOptions) -> Measure:
        """Return the measure of the library's metric of this name, in any letter case."""
        return cls._measure_of(get_metric(name, options), references)

    @classmethod
    def _measure_of(cls, metric: Metric, references: References) -> Measure:
        return Measure(
            name=metric.name,
            label=metric.label,
            signature=metric.signature(references),
            higher_is_better=metric.higher_is_better,
            slow=metric.is_slow_on(references),
            kind=cls.name,
            reads_reference=metric.reads_reference,
            reads_source=metric.reads_source,
        )

    def metric(self, options: MetricOptions) -> Metric:
        return metric_behind(self.measure.name, self.measure.signature, options)

    def renewed(self, references: References, options: MetricOptions) -> Measure:
        return self._measure_of(self.metric(options), references)

    def change_note(self) -> str:
        return f"Changed how {self.measure.label} is computed."

    def can_rank(self, version: Version) -> bool:
        return not self._lacks_a_reference(version)

    def statistics(
        self, scored_part: ScoredPart, only: Collection[int] | None = None
    ) -> StatisticsById:
        rows = scored_part.version.statistics.filter(signature=self.measure.signature)
        if only is not None:
            rows = rows.filter(submission__in=only)
        return _LazyStatistics(rows, scored_part)

    def signature_to_publish(self, scored_part: ScoredPart, ranked: IdsByMeasure) -> str:
        """Count the references anew, as their number may vary in the test set but not in a part."""
        version = scored_part.version
        if scored_part.mask.all() or version.reference_count < 2:
            return self.measure.signature
        metric, references = self.metric(version.options), versions.references(version)
        if signatures.as_in(version, metric.signature(references)) != self.measure.signature:
            return self.measure.signature  # The statistics are by another release of the metric.
        in_part = [scored_part.cut(reference) for reference in references]
        return signatures.as_in(version, metric.signature(in_part))


class _LazyStatistics(Mapping[int, NDArray[Any]]):
    """Loads no array until one is asked for.

    Most runs of a ranking job need only to know who is scored, to see that nothing has changed.
    """

    def __init__(self, rows: QuerySet[Statistics], scored_part: ScoredPart) -> None:
        self._rows = rows
        self._scored_part = scored_part

    @cached_property
    def _ids(self) -> set[int]:
        return set(self._rows.values_list("submission", flat=True))

    @cached_property
    def _tables(self) -> dict[int, NDArray[Any]]:
        mask = self._scored_part.mask
        packed = self._rows.values_list("submission", "npy").iterator(20)
        return {submission_id: arrays.unpack(npy)[mask] for submission_id, npy in packed}

    def __contains__(self, submission_id: object) -> bool:
        return submission_id in self._ids

    def __getitem__(self, submission_id: int) -> NDArray[Any]:
        return self._tables[submission_id]

    def __iter__(self) -> Iterator[int]:
        return iter(self._ids)

    def __len__(self) -> int:
        return len(self._ids)
