"""WMT25's AutoRank over any metrics, with intervals, rank ranges and ties."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import compress

import numpy as np

from scoring.errors import InputError
from scoring.inference import autorank_wording as wording
from scoring.inference.autorank_metric import NAME, AutoRank, ObservedPart, side_by_side
from scoring.inference.averaging import DomainMap, Domains, map_domains
from scoring.inference.entries import Entry, ScoredTestSet
from scoring.inference.field import line_up
from scoring.inference.gaps import Mask, rated
from scoring.inference.method import Method
from scoring.inference.part_scores import PART_SEPARATOR, PartScores, RankingWithParts
from scoring.inference.ranking import rank_statistics
from scoring.inference.resampling import Progress
from scoring.inference.units import choose_units
from scoring.metrics.base import Metric
from scoring.metrics.mean import Mean

# The best system gets 1 and the worst N but for rounding error, which these decimals cut off.
_DECIMALS = 9


@dataclass(frozen=True)
class AutoRankPart:
    """One of the metrics that AutoRank combines. A system has the same id in every part."""

    metric: Metric
    signature: str
    entries: Sequence[Entry]


def rank_by_autorank(
    parts: Sequence[AutoRankPart],
    *,
    documents: Sequence[str] | None = None,
    domains: Domains = None,
    method: Method = Method(),  # noqa: B008 (frozen)
    progress: Progress | None = None,
) -> RankingWithParts:
    """Rank the systems that have a score by every part. A warning names the others.

    The statistics of all parts have a row for each of the same segments. Those of a `Mean` may
    have gaps. The other arguments are those of `rank_statistics`.
    """
    _check(parts, documents, domains)
    field = _PartsOfField(parts, documents, map_domains(domains, method))
    left_out = field.left_out()
    field = field.with_the_same_systems()
    if left_out and not field.ids:
        raise InputError(wording.nobody_has_all(left_out))
    field = field.on_scored_segments()
    metric, gaps = field.fit(), list(field.gaps(method))
    names, signatures = [one.metric.name for one in parts], [one.signature for one in parts]
    ranking = rank_statistics(
        metric,
        field.combined_entries(),
        signature=signature_of(names, signatures),
        documents=field.documents,
        domains=field.domain_map,
        method=method,
        progress=progress,
    )
    explained = replace(
        ranking,
        systems=[replace(one, score=round(one.score, _DECIMALS)) for one in ranking.systems],
        description=[*wording.describe([one.metric for one in parts], gaps), *ranking.description],
        warnings=[
            *wording.about_left_out(left_out),
            *wording.about_the_fit(metric.parts, gaps),
            *ranking.warnings,
        ],
    )
    scores = [_part_scores(part, field.ids) for part in metric.parts]
    return RankingWithParts(**vars(explained), parts=scores)


def fit_autorank(parts: Sequence[AutoRankPart], domain_map: DomainMap | None) -> AutoRank:
    """Return the metric of that ranking, which scores the statistics that `side_by_side` gives."""
    return _PartsOfField(parts, None, domain_map).with_the_same_systems().fit()


def signature_of(names: Sequence[str], signatures: Sequence[str] = ()) -> str:
    """Return the signature of AutoRank over the metrics with these names and signatures."""
    return PART_SEPARATOR.join([f"{NAME}|of:{','.join(names)}", *signatures])


@dataclass(frozen=True)
class _PartsOfField:
    """The parts with their segments' documents, and with their domains if those are averaged."""

    parts: Sequence[AutoRankPart]
    documents: Sequence[str] | None
    domain_map: DomainMap | None

    @property
    def ids(self) -> list[str]:
        return [entry.id for entry in self.parts[0].entries]

    def left_out(self) -> list[wording.LackingSystem]:
        """Return the systems that some part has not scored, in the order of their names."""
        names = {entry.id: entry.name for part in self.parts for entry in part.entries}
        scored = [(part.metric.label, self._scored_entries(part)) for part in self.parts]
        systems = [
            wording.LackingSystem(name, tuple(label for label, own in scored if id_ not in own))
            for id_, name in names.items()
        ]
        return sorted(system for system in systems if system.lacks)

    def with_the_same_systems(self) -> "_PartsOfField":
        """Keep the systems that every part has scored, in one order. The methods below need it."""
        scored = [self._scored_entries(part) for part in self.parts]
        ids = sorted(set(scored[0]).intersection(*scored))
        parts = [
            replace(part, entries=[own[system_id] for system_id in ids])
            for part, own in zip(self.parts, scored, strict=True)
        ]
        return replace(self, parts=parts)

    def on_scored_segments(self) -> "_PartsOfField":
        """Keep the segments for which any system has a score by any part."""
        masks = [self._scored(part, entry) for part in self.parts for entry in part.entries]
        kept = np.any(masks, axis=0)
        if not masks or kept.all():
            return self

        def cut(entry: Entry) -> Entry:
            return Entry(entry.id, entry.name, entry.statistics[kept])

        return _PartsOfField(
            [replace(part, entries=list(map(cut, part.entries))) for part in self.parts],
            self.documents and list(compress(self.documents, kept)),
            self.domain_map and self.domain_map.only(kept),
        )

    def fit(self) -> AutoRank:
        """Find the constants from the scores that the parts' own rankings would show."""
        observed = [
            ObservedPart(
                part.metric,
                columns=part.entries[0].shape[1],
                scores=np.array([one.score(part.metric, self.domain_map) for one in part.entries]),
            )
            for part in self.parts
            if part.entries
        ]
        return AutoRank(observed)

    def combined_entries(self) -> list[Entry]:
        metrics = [part.metric for part in self.parts]
        entries = []
        for own in zip(*(part.entries for part in self.parts), strict=True):
            statistics = side_by_side(metrics, [one.statistics for one in own], self.domain_map)
            entries.append(Entry(own[0].id, own[0].name, statistics))
        return entries

    def gaps(self, method: Method) -> Iterator[wording.PartWithGaps]:
        """Yield the parts in which some system lacks the score of some segment."""
        domains = self.domain_map.rows.values() if self.domain_map else ()
        for part in self.parts:
            masks = [self._scored(part, entry) for entry in part.entries]
            if not np.all(masks):
                units = choose_units(method.unit, len(masks[0]), self.documents)
                yield wording.PartWithGaps(
                    part.metric.label,
                    fewest=min(int(np.count_nonzero(units.sum(mask))) for mask in masks),
                    units=units,
                    lacks_a_domain=not all(one[rows].any() for one in masks for rows in domains),
                )

    def _scored_entries(self, part: AutoRankPart) -> dict[str, Entry]:
        return {entry.id: entry for entry in part.entries if self._scored(part, entry).any()}

    def _scored(self, part: AutoRankPart, entry: Entry) -> Mask:
        """Return whether each segment has a score that counts. Only a `Mean` can have gaps."""
        has_score = rated(entry) if isinstance(part.metric, Mean) else np.ones(entry.shape[0], bool)
        return has_score & self.domain_map.counted if self.domain_map else has_score


def _check(
    parts: Sequence[AutoRankPart], documents: Sequence[str] | None, domains: Domains
) -> None:
    if not parts:
        raise InputError("AutoRank needs at least one metric.")
    for name, count in Counter(part.metric.name for part in parts).items():
        if count > 1:
            raise InputError(f"AutoRank takes each metric once, but {count} are named {name!r}.")
    sizes = {one.entries[0].shape[0]: one.metric.label for one in parts if one.entries}
    if len(sizes) > 1:
        found = ", ".join(f"{label} has {size:,}" for size, label in sizes.items())
        raise InputError(f"AutoRank needs the same segments for every metric, but {found}.")
    for part in parts:
        # This refuses what the part's own ranking would, such as a score that is not a number.
        line_up([ScoredTestSet(part.metric, part.entries, "", documents, domains)], Method())


def _part_scores(part: ObservedPart, ids: Sequence[str]) -> PartScores:
    metric, scores = part.metric, dict(zip(ids, part.scores.tolist(), strict=True))
    return PartScores(metric.name, metric.label, metric.higher_is_better, scores)
