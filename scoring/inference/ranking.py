"""Systems in order, with intervals, rank ranges, ties and groups."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from dataclasses import field as dataclass_field
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from scoring.inference.averaging import Domains
from scoring.inference.entries import Entry, ScoredTestSet
from scoring.inference.field import Field, Floats, line_up
from scoring.inference.method import Method
from scoring.inference.pairs import Pair, PairList, RatedPair
from scoring.inference.pairwise import PairOutcomes, Pairs
from scoring.inference.resampling import Progress, bootstrap, quantiles
from scoring.inference.ties import find_tied
from scoring.inference.wording import describe, find_warnings
from scoring.wording import decimals

if TYPE_CHECKING:
    from scoring.metrics import Metric

INTERVAL_QUANTILES = (0.025, 0.975)


@dataclass(frozen=True)
class RankedSystem:
    id: str
    name: str
    score: float
    ci: tuple[float, float]  # 95% interval
    group: int  # from 1
    rank: tuple[int, int]  # best and worst place that the tests leave open

    @property
    def unbeaten(self) -> bool:
        """Return whether no other system is significantly better."""
        return self.rank[0] == 1

    @property
    def was_tested_against_all(self) -> bool:
        return True

    @property
    def rank_label(self) -> str:
        """Return the rank range as it is printed, such as "3" or "1–2"."""
        best, worst = self.rank
        return str(best) if best == worst else f"{best}–{worst}"


@dataclass(frozen=True)
class RatedSystem(RankedSystem):
    """A system in a ranking whose systems were rated on different segments."""

    segments: int  # how many it was rated on
    untested: int = 0  # how many other systems were rated on none of those

    @property
    def was_tested_against_all(self) -> bool:
        return self.untested == 0


@dataclass(frozen=True)
class Ranking:
    metric: str
    label: str
    higher_is_better: bool
    signature: str
    method: Method  # its unit is "auto" only for a mean over test sets whose units differ
    units: int
    systems: list[RankedSystem]  # best first
    pairs: Sequence[Pair]
    description: list[str]
    warnings: list[str]
    # These are the ids in each longest run of neighbours of which no two differ, best first.
    tied: list[list[str]] = dataclass_field(default_factory=list, kw_only=True)

    @property
    def decimals(self) -> int:
        """Return the number of decimals with which every page and table writes its scores."""
        return decimals(system.score for system in self.systems)

    def group_breaks(self) -> list[int]:
        """Return the index of each system that is in another group than the one above it."""
        groups = [system.group for system in self.systems]
        return [row for row in range(1, len(groups)) if groups[row] != groups[row - 1]]

    def as_dict(self) -> dict[str, Any]:
        """Return the ranking as plain lists, strings and numbers, ready for JSON."""
        # `asdict` copies deeply, which is slow for the pairs of a large board. `vars` does not.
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
            "tied": [list(run) for run in self.tied],
            "pairs": [dict(vars(pair)) for pair in self.pairs],
        }


def rank_statistics(
    metric: Metric,
    entries: Sequence[Entry],
    *,
    signature: str,
    documents: Sequence[str] | None = None,
    domains: Domains = None,
    method: Method = Method(),  # noqa: B008 (frozen)
    progress: Progress | None = None,
) -> Ranking:
    """Rank systems from their per-segment statistics.

    `documents` has an id for each segment, and `domains` a name. `progress` is told the share
    done, from 0 to 1.
    """
    test_sets = [ScoredTestSet(metric, entries, "", documents, domains)]
    return rank_means(test_sets, signature=signature, method=method, progress=progress)


def rank_means(
    test_sets: Sequence[ScoredTestSet],
    *,
    signature: str,
    method: Method = Method(),  # noqa: B008 (frozen)
    progress: Progress | None = None,
    missing_counts_as_worst: bool = False,
) -> Ranking:
    """Rank systems by the mean of their scores on several test sets.

    A system that lacks a test set is refused, unless `missing_counts_as_worst`. It then has the
    score of `ScoredTestSet.stand_in` there, in every resample.
    """
    field = line_up(test_sets, method, missing_counts_as_worst=missing_counts_as_worst)
    field = field.with_sound_test()
    replicates, outcomes = _resample_and_compare(field, progress or (lambda share: None))
    significant = outcomes.p <= method.alpha
    systems = _ranked_systems(field, replicates, significant)
    pairs = PairList.of_columns({**vars(outcomes), "significant": significant}, systems)
    return assemble_ranking(field, signature, systems, pairs)


def assemble_ranking(
    field: Field, signature: str, systems: list[RankedSystem], pairs: PairList | list[RatedPair]
) -> Ranking:
    """Return the ranking of these systems and pairs, with the method's description and warnings."""
    metric, method, draws = field.metric, field.method, field.draws
    kinds = {units.kind for units in draws}
    unit = kinds.pop() if len(kinds) == 1 else "auto"
    # With nobody to rank there is nothing to average, and the method stays as it was asked for.
    average = "segments" if systems and not field.domain_maps else method.average
    return Ranking(
        metric=metric.name,
        label=metric.label,
        higher_is_better=metric.higher_is_better,
        signature=signature,
        method=replace(method, unit=unit, average=average),
        units=sum(units.count for units in draws),
        systems=systems,
        pairs=pairs,
        description=describe(field),
        warnings=find_warnings(field) if systems else [],
        tied=tied_runs(PairList.of(pairs, systems)),
    )


def tied_runs(pairs: PairList) -> list[list[str]]:
    """Return the runs of tied systems among those whose pairs these are."""
    table, ids = pairs.table, [system.id for system in pairs.systems]
    differs = table["significant"]
    return find_tied(ids, table["a"][differs], table["b"][differs])


def _resample_and_compare(field: Field, progress: Progress) -> tuple[Floats, PairOutcomes]:
    """Return each system's score on each resample, and the outcome of each pair's test."""
    bootstrap_share = 0.05 if field.method.test == "randomization" else 0.8
    replicates = bootstrap(field, lambda done: progress(bootstrap_share * done))
    tests = Pairs(
        field, replicates, lambda done: progress(bootstrap_share + (1 - bootstrap_share) * done)
    )
    outcomes = tests.compare()
    progress(1.0)
    return replicates, outcomes


def _ranked_systems(
    field: Field, replicates: Floats, significant: NDArray[np.bool_]
) -> list[RankedSystem]:
    count = len(field.entries)
    beats = np.zeros((count, count), dtype=bool)
    beats[np.triu_indices(count, 1)] = significant
    scores = field.scores.tolist()
    lows, highs = quantiles(replicates, INTERVAL_QUANTILES).tolist()
    groups, ranks = find_groups(beats), rank_ranges(beats)
    return [
        RankedSystem(
            id=entry.id,
            name=entry.name,
            score=scores[place],
            ci=(lows[place], highs[place]),
            group=groups[place],
            rank=ranks[place],
        )
        for place, entry in enumerate(field.entries)
    ]


def rank_ranges(beats: NDArray[np.bool_]) -> list[tuple[int, int]]:
    """Return the best and the worst place that the tests leave open to each system.

    `beats[a, b]` says that a is significantly better than b. Systems come best first.
    """
    best, worst = 1 + beats.sum(axis=0), len(beats) - beats.sum(axis=1)
    return list(zip(best.tolist(), worst.tolist(), strict=True))


def find_groups(beats: NDArray[np.bool_]) -> list[int]:
    """Return the number of each system's group, from 1.

    By WMT's rule, a line is drawn where every system above it beats every system below.
    """
    groups, group = [], 0
    for place in range(len(beats)):
        # Nobody is above the first place, so a group always starts there.
        if beats[:place, place:].all():
            group += 1
        groups.append(group)
    return groups
