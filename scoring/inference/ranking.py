"""Systems in order, with intervals, rank ranges and groups."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from itertools import combinations
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from scoring.inference.field import Entry, ScoredTestSet, line_up
from scoring.inference.method import Method
from scoring.inference.pairwise import Pairs
from scoring.inference.resampling import Progress, bootstrap
from scoring.inference.wording import describe, find_warnings

if TYPE_CHECKING:
    from scoring.metrics import Metric


@dataclass(frozen=True)
class RankedSystem:
    id: str
    name: str
    score: float
    ci: tuple[float, float]  # 95% interval
    group: int  # from 1
    rank: tuple[int, int]  # best and worst place that the tests leave open


@dataclass(frozen=True)
class Pair:
    """`a` is the higher placed. `delta` is its lead, so never negative, also for TER."""

    a: str
    b: str
    a_id: str
    b_id: str
    delta: float
    wins: float  # share of the resamples in which `a` is better
    ties: float
    p: float
    significant: bool


@dataclass(frozen=True)
class RatedSystem(RankedSystem):
    """A system in a ranking whose systems were rated on different segments."""

    segments: int  # how many it was rated on


@dataclass(frozen=True)
class RatedPair(Pair):
    """`delta` is over the shared segments, and below 0 where it `disagrees` with the means."""

    segments: int
    disagrees: bool


@dataclass(frozen=True)
class Ranking:
    metric: str
    label: str
    higher_is_better: bool
    signature: str
    method: Method  # its unit is "auto" only for a mean over test sets whose units differ
    units: int
    systems: list[RankedSystem]  # best first
    pairs: list[Pair]
    description: list[str]
    warnings: list[str]

    def as_dict(self) -> dict[str, Any]:
        """Plain lists, strings and numbers, ready for JSON."""
        return {
            "metric": self.metric,
            "label": self.label,
            "higher_is_better": self.higher_is_better,
            "signature": self.signature,
            "method": {**asdict(self.method), "units": self.units},
            "description": list(self.description),
            "warnings": list(self.warnings),
            "systems": [
                {**vars(system), "ci": list(system.ci), "rank": list(system.rank)}
                for system in self.systems
            ],
            "pairs": [dict(vars(pair)) for pair in self.pairs],
        }


def rank_statistics(
    metric: Metric,
    entries: Sequence[Entry],
    *,
    signature: str,
    documents: Sequence[str] | None = None,
    method: Method = Method(),  # noqa: B008 (frozen)
    progress: Progress | None = None,
) -> Ranking:
    """Rank systems from their per-segment statistics.

    `documents` has an id for each segment. `progress` is told the share done, from 0 to 1.
    """
    parts = [ScoredTestSet(metric, entries, "", documents)]
    return rank_means(parts, signature=signature, method=method, progress=progress)


def rank_means(
    parts: Sequence[ScoredTestSet],
    *,
    signature: str,
    method: Method = Method(),  # noqa: B008 (frozen)
    progress: Progress | None = None,
) -> Ranking:
    """Rank systems by the mean of their scores on several test sets."""
    report = progress or (lambda share: None)
    first = 0.05 if method.test == "randomization" else 0.8  # the bootstrap's share of the work
    field = line_up(parts, method)
    metric, entries, draws = field.metric, field.entries, field.draws
    replicates = bootstrap(field, lambda share: report(first * share))
    pairwise = Pairs(field, replicates, lambda share: report(first + (1 - first) * share))
    comparison = pairwise.compare()
    report(1.0)
    significant = comparison.p <= method.alpha
    beats = np.zeros((len(entries), len(entries)), dtype=bool)
    beats[np.triu_indices(len(entries), 1)] = significant

    systems = [
        RankedSystem(entry.id, entry.name, score, (low, high), group, rank)
        for entry, score, (low, high), group, rank in zip(
            entries,
            field.scores.tolist(),
            np.quantile(replicates, [0.025, 0.975], axis=1).T.tolist(),
            find_groups(beats),
            rank_ranges(beats),
            strict=True,
        )
    ]
    columns = (comparison.delta, comparison.wins, comparison.ties, comparison.p, significant)
    pairs = [
        Pair(a.name, b.name, a.id, b.id, *values)
        for (a, b), *values in zip(
            combinations(systems, 2), *(column.tolist() for column in columns), strict=True
        )
    ]
    kinds = {units.kind for units in draws}
    return Ranking(
        metric=metric.name,
        label=metric.label,
        higher_is_better=metric.higher_is_better,
        signature=signature,
        method=replace(method, unit=kinds.pop() if len(kinds) == 1 else "auto"),
        units=sum(units.count for units in draws),
        systems=systems,
        pairs=pairs,
        description=describe(method, draws, len(parts)),
        warnings=find_warnings(method, draws, len(parts)) if entries else [],
    )


def rank_ranges(beats: NDArray[np.bool_]) -> list[tuple[int, int]]:
    """`beats[a, b]`: a is significantly better than b, with systems best first."""
    best, worst = 1 + beats.sum(axis=0), len(beats) - beats.sum(axis=1)
    return list(zip(best.tolist(), worst.tolist(), strict=True))


def find_groups(beats: NDArray[np.bool_]) -> list[int]:
    """WMT's rule: a line is drawn where every system above it beats every system below."""
    groups, group = [], 0
    for place in range(len(beats)):
        group += bool(beats[:place, place:].all())
        groups.append(group)
    return groups
