"""The systems that are already scored tell how small a gap a test set can detect."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from math import ceil, isfinite, sqrt
from typing import TYPE_CHECKING

import numpy as np

from scoring.errors import InputError
from scoring.inference.averaging import Domains
from scoring.inference.entries import Entry, ScoredTestSet
from scoring.inference.field import Floats, line_up
from scoring.inference.method import Method
from scoring.inference.pairwise import Pairs
from scoring.inference.resampling import bootstrap
from scoring.inference.student import from_normal

if TYPE_CHECKING:
    from scoring.metrics import Metric

POWER = 0.8


@dataclass(frozen=True)
class Power:
    """The smallest true gap that a test on `segments` segments finds four times in five.

    Systems with similar output are easier to tell apart. `gap` is the median over neighbours in
    the ranking; `gap_low` and `gap_high` are the 10th and 90th percentile.
    """

    segments: int
    gap: float
    gap_low: float
    gap_high: float

    def gap_at(self, segments: int) -> float:
        """Return the gap for a test set of the same kind and another size. It goes as 1/sqrt(n)."""
        if segments < 1:
            raise InputError(f"A test set needs at least one segment, not {segments}.")
        return self.gap * sqrt(self.segments / segments)

    def segments_for(self, gap: float) -> int:
        """Return how many segments it takes to detect this gap."""
        if not (gap > 0 and isfinite(gap)):
            raise InputError(f"The gap must be a number above 0, not {gap}.")
        ratio = self.gap / gap
        segments = self.segments * ratio * ratio
        if not isfinite(segments):
            raise InputError(f"No test set is large enough for a gap of {gap}.")
        # Rounding error must not push a whole number up to the next.
        return max(1, ceil(round(segments, 6)))


def estimate_power(
    metric: Metric,
    entries: Sequence[Entry],
    *,
    documents: Sequence[str] | None = None,
    domains: Domains = None,
    method: Method = Method(),  # noqa: B008 (frozen)
) -> Power | None:
    """Estimate the gap as (critical value + z(0.8)) * sd(d*), for a resampled difference d*.

    Return None if no difference between neighbours varies from one resample to the next.
    """
    # Swapped differences widen with the observed gap, so the bootstrap gives sd(d*) for all tests.
    by_bootstrap = replace(method, test="bootstrap")
    field = line_up([ScoredTestSet(metric, entries, "", documents, domains)], by_bootstrap)
    pairs = Pairs(field, bootstrap(field))
    spread = pairs.spread()
    higher, lower = np.triu_indices(len(entries), 1)
    spread_of_neighbours = spread[(lower == higher + 1) & (spread > 0)]
    if not len(spread_of_neighbours):
        return None
    critical = critical_value(method, lambda: pairs.largest_noise(spread), field.freedom)
    return from_spreads(spread_of_neighbours, critical, field.segments)


def from_spreads(spreads: Floats, critical: float, segments: int) -> Power | None:
    """Return the gaps for pairs of neighbours that have these sd(d*) on so many segments."""
    deviations = critical + _normal_quantile(POWER)
    if deviations <= 0:  # Alpha is so large that equal systems pass four times in five.
        return None
    gap, low, high = (deviations * np.quantile(spreads, [0.5, 0.1, 0.9])).tolist()
    return Power(segments, gap, low, high)


def critical_value(method: Method, largest_noise: Callable[[], Floats], freedom: float) -> float:
    """Return how many standard deviations a lead needs. Only max-T asks for `largest_noise`."""
    if method.correction != "max-t":
        tail = method.alpha if method.one_sided else method.alpha / 2
        return -_normal_quantile(tail)
    critical = float(np.quantile(largest_noise(), 1 - method.alpha))
    if method.test == "randomization":
        return critical
    return from_normal(critical, freedom)


def _normal_quantile(share: float) -> float:
    from statistics import NormalDist  # At the top, this would slow every command's start by 5 ms.

    return NormalDist().inv_cdf(share)
