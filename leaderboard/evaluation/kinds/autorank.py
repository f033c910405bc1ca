"""AutoRank over other measures of the same version, which are its parts."""

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from typing import Any

from numpy.typing import NDArray

from leaderboard.evaluation.board_ranking import BoardRanking, fingerprint
from leaderboard.evaluation.kinds.base import IdsByMeasure, MeasureKind, StatisticsById
from leaderboard.evaluation.kinds.kept_raters import about_autorank
from leaderboard.evaluation.scored_part import ScoredPart
from leaderboard.models import Measure, Submission, Version
from scoring.inference import Entry, Method
from scoring.inference.autorank import AutoRankPart, fit_autorank, rank_by_autorank, signature_of
from scoring.inference.autorank_metric import LABEL, NAME, AutoRank, side_by_side
from scoring.inference.autorank_wording import ABOUT_A_MEAN
from scoring.inference.averaging import DomainMap
from scoring.metrics import Metric, MetricOptions
from scoring.metrics.base import References
from scoring.wording import listed


class Combined(MeasureKind):
    """It stores nothing of its own. An entry has its statistics once it has those of every part.

    Its constants come from the entries that are ranked together, and from their segments alone.
    So they tell nothing that the parts' rankings under the same filter do not.
    """

    name = "autorank"
    has_scoring_job = False
    remedy = "Have them scored by every metric that it combines"
    power_needs = "two different systems that have a score by every metric that it combines."
    about_a_mean = ABOUT_A_MEAN

    def __init__(self, measure: Measure, kind_of: Callable[[Measure], MeasureKind]) -> None:
        super().__init__(measure)
        self._kind_of = kind_of
        self._last_read: _StatisticsOfParts | None = None

    @classmethod
    def new_measure(cls, parts: Sequence[MeasureKind]) -> Measure:
        """Return the measure. Its signature only names the parts, as theirs can change in place."""
        measures = [part.measure for part in parts]
        names = tuple(measure.name for measure in measures)
        return Measure(
            name=NAME,
            label=LABEL,
            signature=signature_of(names),
            higher_is_better=False,
            slow=any(measure.slow for measure in measures),
            kind=cls.name,
            parts=names,
            parts_rank_rated=all(part.is_for(Submission(rated_only=True)) for part in parts),
        )

    def metric(self, options: MetricOptions) -> Metric:
        """Return the metric without its constants. Only that of `metric_among` can score."""
        return AutoRank()

    def metric_among(self, scored_part: ScoredPart, ids: Collection[int]) -> Metric:
        statistics = self._read(scored_part, ids)
        field = {id_: "" for id_ in ids if id_ in statistics}
        return fit_autorank(statistics.as_parts(field), statistics.domain_map)

    def method_in(self, version: Version, usual: Method) -> Method:
        """Return a method that suits every part."""
        method = usual
        for part in self._parts(version):
            method = part.method_in(version, method)
        return method

    def renewed(self, references: References, options: MetricOptions) -> Measure:
        return self.measure

    def change_note(self) -> str:
        return f"Changed which metrics {self.measure.label} combines."

    def can_rank(self, version: Version) -> bool:
        return all(part.can_rank(version) for part in self._parts(version))

    def is_for(self, entry: Submission) -> bool:
        return self.measure.parts_rank_rated or not entry.rated_only

    def signature_in(self, version: Version) -> str:
        signatures = [part.measure.signature for part in self._parts(version)]
        return signature_of(self.measure.parts, signatures)

    def revisions(self, version: Version) -> Mapping[int, str]:
        of_parts = [part.revisions(version) for part in self._parts(version)]
        revised = {id_ for own in of_parts for id_ in own}
        return {id_: fingerprint([own.get(id_) for own in of_parts]) for id_ in revised}

    def statistics(
        self, scored_part: ScoredPart, only: Collection[int] | None = None
    ) -> StatisticsById:
        self._last_read = _StatisticsOfParts(scored_part, self._parts(scored_part.version), only)
        return self._last_read

    def rank(
        self, scored_part: ScoredPart, systems: Sequence[Entry], method: Method
    ) -> BoardRanking:
        names = {int(system.id): system.name for system in systems}
        parts = self._read(scored_part, names).as_parts(names)
        ranking = rank_by_autorank(
            parts,
            documents=scored_part.documents,
            domains=scored_part.domains,
            method=self.method_in(scored_part.version, method),
        )
        ranking.warnings.extend(about_autorank(scored_part.version, parts))
        return BoardRanking.of(ranking, scored_part.size)

    def signature_to_publish(self, scored_part: ScoredPart, ranked: IdsByMeasure) -> str:
        parts = self._parts(scored_part.version)
        signatures = [part.signature_to_publish(scored_part, ranked) for part in parts]
        return signature_of(self.measure.parts, signatures)

    def _parts(self, version: Version) -> list[MeasureKind]:
        return [self._kind_of(part) for part in parts_in(version.measures, self.measure)]

    def _read(self, scored_part: ScoredPart, ids: Collection[int]) -> "_StatisticsOfParts":
        """Return what `statistics` last gave, if that has these entries, or else read them now.

        A ranking thereby rests on the same reading that chose its entries.
        """
        last = self._last_read
        if last is not None and last.scored_part is scored_part and all(id_ in last for id_ in ids):
            return last
        return _StatisticsOfParts(scored_part, self._parts(scored_part.version), ids)


class _StatisticsOfParts(Mapping[int, NDArray[Any]]):
    """The statistics of each entry that all parts have scored. They are joined when asked for."""

    def __init__(
        self, scored_part: ScoredPart, parts: Sequence[MeasureKind], only: Collection[int] | None
    ) -> None:
        self.scored_part = scored_part
        self._parts = parts
        self._by_part = [part.statistics(scored_part, only) for part in parts]

    @cached_property
    def _ids(self) -> set[int]:
        ids = set(self._by_part[0]).intersection(*self._by_part)
        if self.domain_map is None:
            return ids
        # Scores from outside may all lie in segments that count in no domain.
        counted = self.domain_map.counted
        parts = zip(self._parts, self._by_part, strict=True)
        outside = [tables for part, tables in parts if not part.has_scoring_job]
        return {id_ for id_ in ids if all(tables[id_][counted].any() for tables in outside)}

    @cached_property
    def domain_map(self) -> DomainMap | None:
        return self.scored_part.domain_map(self.scored_part.version.test_set.method)

    @cached_property
    def _metrics(self) -> list[Metric]:
        return [part.metric(self.scored_part.version.options) for part in self._parts]

    def as_parts(self, names: Mapping[int, str]) -> list[AutoRankPart]:
        """Return the parts as the library takes them, with the entries that have these names."""
        return [
            AutoRankPart(
                metric,
                part.measure.signature,
                [Entry(str(id_), name, tables[id_]) for id_, name in names.items()],
            )
            for part, metric, tables in zip(self._parts, self._metrics, self._by_part, strict=True)
        ]

    def __contains__(self, submission_id: object) -> bool:
        return submission_id in self._ids

    def __getitem__(self, submission_id: int) -> NDArray[Any]:
        tables = [own[submission_id] for own in self._by_part]
        return side_by_side(self._metrics, tables, self.domain_map)

    def __iter__(self) -> Iterator[int]:
        return iter(self._ids)

    def __len__(self) -> int:
        return len(self._ids)


def parts_in(measures: Iterable[Measure], combined: Measure) -> list[Measure]:
    """Return those of a version's measures that this one combines, in its own order."""
    by_name = {measure.name: measure for measure in measures}
    return [by_name[name] for name in combined.parts]


def parts_in_words(measures: Iterable[Measure], combined: Measure) -> str:
    labels = [part.label for part in parts_in(measures, combined)]
    return listed(labels, most=len(labels))
