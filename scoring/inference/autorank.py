"""WMT25's AutoRank over any metrics, with intervals, rank ranges and ties."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import compress

import numpy as np
from numpy.typing import NDArray

from scoring.errors import InputError
from scoring.inference import autorank_wording as wording
from scoring.inference.autorank_metric import NAME, AutoRank, ObservedPart, side_by_side
from scoring.inference.entries import Entry, ScoredTestSet
from scoring.inference.field import line_up
from scoring.inference.method import Method
from scoring.inference.part_scores import PART_SEPARATOR, PartScores, RankingWithParts
from scoring.inference.ranking import rank_statistics
from scoring.inference.resampling import Progress
from scoring.inference.units import choose_units
from scoring.metrics.base import Metric, Statistics
from scoring.metrics.mean import Mean

# The best system gets 1 and the worst N but for rounding error, which these decimals cut off.
_DECIMALS = 9


@dataclass(frozen=True)
class AutoRankPart:
    """One of the metrics that AutoRank combines. A system has the same id in every part."""

    metric: Metric
    signature: str
    entries: Sequence[Entry]


@dataclass(frozen=True)
class FittedAutoRank:
    """AutoRank as an ordinary metric, for the systems that have a score by every part."""

    metric: AutoRank
    entries: list[Entry]  # with the statistics of `metric`, for every segment
    parts: list[AutoRankPart]  # with only those systems, in the order of `entries`

    @property
    def scored_rows(self) -> NDArray[np.bool_]:
        """Return, for each segment, whether any system has a score for it by any part."""
        rows = [
            rows_with_a_score(one.metric, e.statistics) for one in self.parts for e in one.entries
        ]
        return np.asarray(np.any(rows, axis=0))


def rank_by_autorank(
    parts: Sequence[AutoRankPart],
    *,
    documents: Sequence[str] | None = None,
    domains: Sequence[str] | None = None,
    method: Method = Method(),  # noqa: B008 (frozen)
    progress: Progress | None = None,
) -> RankingWithParts:
    """Rank the systems that have a score by every part. A warning names the others.

    The statistics of all parts have a row for each of the same segments. Those of a `Mean` may
    have gaps. The other arguments are those of `rank_statistics`.
    """
    fitted = fit_autorank(parts, domains, method)
    left_out = _left_out(parts)
    if left_out and not fitted.entries:
        raise InputError(wording.nobody_has_all(left_out))
    entries = fitted.entries
    if entries:
        rows = fitted.scored_rows
        entries = [replace(entry, statistics=entry.statistics[rows]) for entry in entries]
        documents = _only(documents, rows, "document ids")
    ranking = rank_statistics(
        fitted.metric,
        entries,
        signature=signature_of([(part.metric.name, part.signature) for part in parts]),
        documents=documents,
        method=method,
        progress=progress,
    )
    gaps = _gaps(fitted, documents, method)
    explained = replace(
        ranking,
        systems=[replace(one, score=round(one.score, _DECIMALS)) for one in ranking.systems],
        description=[*wording.describe([one.metric for one in parts], gaps), *ranking.description],
        warnings=[
            *wording.about_left_out(left_out),
            *wording.about_the_fit(fitted.metric.parts, gaps),
            *ranking.warnings,
        ],
    )
    return RankingWithParts(**vars(explained), parts=_part_scores(fitted))


def fit_autorank(
    parts: Sequence[AutoRankPart], domains: Sequence[str] | None, method: Method
) -> FittedAutoRank:
    """Find the constants of AutoRank from the scores that the parts' own rankings would show."""
    _check(parts)
    parts = _with_the_same_systems(parts)
    if not parts[0].entries:
        return FittedAutoRank(AutoRank(), [], parts)
    observed = [
        ObservedPart(
            part.metric,
            columns=part.entries[0].statistics.shape[1],
            scores=np.array([entry.score(part.metric) for entry in part.entries]),
        )
        for part in parts
    ]
    metrics = [part.metric for part in parts]
    entries = [
        Entry(own[0].id, own[0].name, side_by_side(metrics, [one.statistics for one in own]))
        for own in zip(*(part.entries for part in parts), strict=True)
    ]
    return FittedAutoRank(AutoRank(observed), entries, parts)


def signature_of(parts: Sequence[tuple[str, str]]) -> str:
    """Return the signature of AutoRank over the metrics with these names and signatures."""
    names, signatures = zip(*parts, strict=True)
    return PART_SEPARATOR.join([f"{NAME}|of:{','.join(names)}", *signatures])


def rows_with_a_score(metric: Metric, statistics: Statistics) -> NDArray[np.bool_]:
    """Return whether each segment has a score. Only scores from outside can have gaps."""
    if isinstance(metric, Mean):
        return np.asarray(statistics[:, 1] > 0)
    return np.ones(len(statistics), bool)


def _check(parts: Sequence[AutoRankPart]) -> None:
    if not parts:
        raise InputError("AutoRank needs at least one metric.")
    for name, count in Counter(part.metric.name for part in parts).items():
        if count > 1:
            raise InputError(f"AutoRank takes each metric once, but {count} are named {name!r}.")
    for part in parts:
        # This refuses what the part's own ranking would, such as a score that is not a number.
        line_up([ScoredTestSet(part.metric, part.entries, "")], Method())
    sizes = {len(one.entries[0].statistics): one.metric.label for one in parts if one.entries}
    if len(sizes) > 1:
        found = ", ".join(f"{label} has {size:,}" for size, label in sizes.items())
        raise InputError(f"AutoRank needs the same segments for every metric, but {found}.")


def _scored_entries(part: AutoRankPart) -> dict[str, Entry]:
    """Return, by their ids, those of the part's systems that have any score."""
    return {
        entry.id: entry
        for entry in part.entries
        if rows_with_a_score(part.metric, entry.statistics).any()
    }


def _with_the_same_systems(parts: Sequence[AutoRankPart]) -> list[AutoRankPart]:
    """Return the parts with only the systems that all of them have scored, in one order."""
    scored = [_scored_entries(part) for part in parts]
    ids = sorted(set(scored[0]).intersection(*scored))
    return [
        replace(part, entries=[own[system_id] for system_id in ids])
        for part, own in zip(parts, scored, strict=True)
    ]


def _left_out(parts: Sequence[AutoRankPart]) -> list[wording.LackingSystem]:
    names = {entry.id: entry.name for part in parts for entry in part.entries}
    scored = [(part.metric.label, _scored_entries(part)) for part in parts]
    systems = [
        wording.LackingSystem(name, tuple(label for label, own in scored if system_id not in own))
        for system_id, name in names.items()
    ]
    return sorted(system for system in systems if system.lacks)


def _only(values: Sequence[str] | None, rows: NDArray[np.bool_], what: str) -> Sequence[str] | None:
    if values is None:
        return None
    if len(values) != len(rows):
        raise InputError(f"There are {len(values):,} {what} for {len(rows):,} segments.")
    return list(compress(values, rows))


def _gaps(
    fitted: FittedAutoRank, documents: Sequence[str] | None, method: Method
) -> list[wording.PartWithGaps]:
    """Return the parts in which some system lacks a score for one of the ranked segments."""
    if not fitted.entries:
        return []
    rows = fitted.scored_rows
    gaps = []
    for part in fitted.parts:
        masks = [rows_with_a_score(part.metric, one.statistics)[rows] for one in part.entries]
        if not np.all(masks):
            units = choose_units(method.unit, int(rows.sum()), documents)
            fewest = min(np.count_nonzero(units.sum(mask[:, None])) for mask in masks)
            gaps.append(wording.PartWithGaps(part.metric.label, int(fewest), units))
    return gaps


def _part_scores(fitted: FittedAutoRank) -> list[PartScores]:
    ids = [entry.id for entry in fitted.entries]
    return [
        PartScores(
            part.metric.name,
            part.metric.label,
            part.metric.higher_is_better,
            scores=dict(zip(ids, part.scores.tolist(), strict=True)),
        )
        for part in fitted.metric.parts
    ]
