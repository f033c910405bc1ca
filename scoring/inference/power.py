"""How small a gap a test set can detect, judged from the systems already scored."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from math import ceil, isfinite, sqrt
from typing import TYPE_CHECKING

import numpy as np

from scoring.errors import InputError
from scoring.inference.field import Entry, ScoredTestSet, line_up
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
        """The gap for a test set of the same kind and another size: it shrinks as 1 / sqrt(n)."""
        if segments < 1:
            raise InputError(f"A test set needs at least one segment, not {segments}.")
        return self.gap * sqrt(self.segments / segments)

    def segments_for(self, gap: float) -> int:
        if not (gap > 0 and isfinite(gap)):
            raise InputError(f"The gap must be a number above 0, not {gap}.")
        ratio = self.gap / gap
        segments = self.segments * ratio * ratio
        if not isfinite(segments):
            raise InputError(f"No test set is large enough for a gap of {gap}.")
        return max(1, ceil(round(segments, 6)))


def estimate_power(
    metric: Metric,
    entries: Sequence[Entry],
    *,
    documents: Sequence[str] | None = None,
    method: Method = Method(),  # noqa: B008 (frozen)
) -> Power | None:
    """gap = (critical value + z(0.8)) sd(d*). None if no pair's difference varies."""
    from statistics import NormalDist  # costs the commands' start 5 ms

    # Swapped differences widen with the observed gap, so the bootstrap gives sd(d*) for all tests.
    field = line_up(
        [ScoredTestSet(metric, entries, "", documents)], replace(method, test="bootstrap")
    )
    pairs = Pairs(field, bootstrap(field))
    spread = pairs.spread()
    a, b = np.triu_indices(len(entries), 1)
    neighbours = spread[(b == a + 1) & (spread > 0)]
    if not len(neighbours):
        return None
    z = NormalDist().inv_cdf
    if method.correction == "max-t":
        critical = float(np.quantile(pairs.largest_noise(spread), 1 - method.alpha))
        if method.test != "randomization":
            critical = from_normal(critical, field.freedom)
    else:
        critical = -z(method.alpha if method.one_sided else method.alpha / 2)
    if critical + z(POWER) <= 0:  # an alpha so large that equal systems pass four times in five
        return None
    gaps = (critical + z(POWER)) * np.quantile(neighbours, [0.5, 0.1, 0.9])
    return Power(field.draws[0].segments, *gaps.tolist())
