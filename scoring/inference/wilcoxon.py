"""WMT24's test: Wilcoxon's signed-rank test in each domain, joined by Stouffer's method.

It is here for comparing with published tables, so it keeps two traits that make it err often. It
takes the segments of a document as independent. And it joins two-sided p-values, so domains that
favour opposite systems add up instead of cancelling.
"""

from collections.abc import Sequence
from itertools import combinations
from math import erfc, sqrt

import numpy as np
from numpy.typing import NDArray

from scoring.inference.field import Field, Floats
from scoring.inference.lanes import Lane
from scoring.inference.resampling import Progress
from scoring.inference.student import normal_quantile

# SciPy, which WMT24 used, gives the exact p-value up to these numbers of differences.
_EXACT_UP_TO = 50
_EXACT_WITH_TIES_UP_TO = 13
# A p-value of 0 or 1 has no finite normal deviate.
_SMALLEST_P, _LARGEST_P = 1e-300, 1 - 1e-16


def p_values(field: Field, tolerance: Floats, progress: Progress | None = None) -> Floats:
    """Return each pair's p-value, from a test in each lane where the two systems differ at all.

    A difference within the pair's `tolerance` is rounding error.
    """
    pairs = list(combinations(range(len(field.entries)), 2))
    by_lane: list[list[float]] = [[] for _ in pairs]
    for done, lane in enumerate(field.lanes, 1):
        scores = _segment_scores(lane)
        for found, (a, b), rounding in zip(by_lane, pairs, tolerance, strict=True):
            differences = scores[a] - scores[b]
            differences[np.abs(differences) <= rounding] = 0
            if differences.any():
                found.append(signed_rank_p(differences))
        if progress:
            progress(done / len(field.lanes))
    return np.array([stouffer(found) for found in by_lane])


def signed_rank_p(differences: Floats) -> float:
    """Return the two-sided p-value. Zeros are dropped, and equal sizes share their mean rank."""
    nonzero = differences[differences != 0]
    _, size_of, repeats = np.unique(np.abs(nonzero), return_inverse=True, return_counts=True)
    # Twice a mean rank is a whole number.
    doubled_ranks = (2 * np.cumsum(repeats) - repeats + 1)[size_of]
    positive = int(doubled_ranks[nonzero > 0].sum())
    negative = int(doubled_ranks.sum()) - positive
    has_ties_or_zeros = len(repeats) < len(differences)
    if len(differences) <= (_EXACT_WITH_TIES_UP_TO if has_ties_or_zeros else _EXACT_UP_TO):
        return min(1.0, 2 * _chance_of_at_most(min(positive, negative), doubled_ranks))
    z = abs(positive - negative) / sqrt(np.square(doubled_ranks, dtype=np.float64).sum())
    return 2 * _normal_tail(z)


def stouffer(p_values: Sequence[float]) -> float:
    """Join p-values by the sum of their normal deviates. Without any, nothing differs."""
    if len(p_values) < 2:
        return p_values[0] if p_values else 1.0
    deviates = [-normal_quantile(min(max(p, _SMALLEST_P), _LARGEST_P)) for p in p_values]
    return _normal_tail(sum(deviates) / sqrt(len(deviates)))


def _segment_scores(lane: Lane) -> Floats:
    """Return `systems x segments` scores. A missing system has its stand-in on every segment."""
    scores = np.zeros((len(lane.entered), lane.units.segments))
    is_scored = np.zeros(lane.units.segments, bool)  # Rows of zeros only fill a shared draw up.
    for place, entry in zip(np.flatnonzero(lane.entered), lane.entries, strict=True):
        statistics = entry.statistics
        scores[place] = lane.metric.segment_scores(statistics)
        is_scored |= statistics.any(axis=1)
    if lane.stand_in is not None:
        scores[~lane.entered] = lane.stand_in
    return scores[:, is_scored]


def _chance_of_at_most(total: int, ranks: NDArray[np.intp]) -> float:
    """Return the chance that the ranks that a coin picks sum to `total` or less."""
    ways = np.zeros(total + 1)
    ways[0] = 1
    for rank in ranks[ranks <= total].tolist():
        ways[rank:] += ways[:-rank].copy()
    return float(ways.sum()) / 2.0 ** len(ranks)


def _normal_tail(z: float) -> float:
    return max(erfc(z / sqrt(2)) / 2, _SMALLEST_P)
