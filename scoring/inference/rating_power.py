"""How small a gap outside scores can detect, where not every system is rated on every segment."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import combinations, pairwise
from typing import TYPE_CHECKING

import numpy as np

from scoring.inference.averaging import Domains
from scoring.inference.entries import Entry, ScoredTestSet
from scoring.inference.field import Field, Floats, line_up
from scoring.inference.gaps import has_gaps, on_shared_segments, rated, without_unrated
from scoring.inference.method import Method
from scoring.inference.pairwise import Pairs
from scoring.inference.power import Power, critical_value, estimate_power, from_spreads
from scoring.inference.ratings import MaxTOverPairs
from scoring.inference.resampling import bootstrap
from scoring.inference.wording import TOO_FEW_TO_BOOTSTRAP

if TYPE_CHECKING:
    from scoring.metrics import Metric


def estimate_rating_power(
    metric: Metric,
    entries: Sequence[Entry],
    *,
    documents: Sequence[str] | None = None,
    domains: Domains = None,
    method: Method = Method(),  # noqa: B008 (frozen)
) -> Power | None:
    """Estimate as `estimate_power` does, for the tests that `rank_ratings` makes.

    Each pair is tested on the segments that both have. `Power.segments` is the median number of
    those among neighbours, and each pair's spread is scaled to it. A pair that shares too few
    segments for a bootstrap is left out.
    """
    kept = without_unrated(ScoredTestSet(metric, entries, "", documents, domains), method)
    if len(kept.entries) < 2:
        return None
    if not has_gaps(kept):
        return estimate_power(
            metric, kept.entries, documents=kept.documents, domains=kept.domains, method=method
        )

    whole = line_up([kept], replace(method, test="bootstrap"))
    varying = list(_varying_neighbours(whole))
    if not varying:
        return None
    spreads, sizes = np.array(varying).T
    segments = round(float(np.median(sizes)))
    critical = critical_value(method, lambda: _largest_noise(whole), whole.freedom)
    return from_spreads(spreads * np.sqrt(sizes / segments), critical, segments)


def _varying_neighbours(whole: Field) -> Iterator[tuple[float, int]]:
    """Yield sd(d*) and the number of shared segments, for the neighbours that tell something."""
    for a, b in pairwise(whole.entries):
        shared = int((rated(a) & rated(b)).sum())
        if shared >= TOO_FEW_TO_BOOTSTRAP and (spread := _test(whole, a, b).spread()[0]):
            yield float(spread), shared


def _largest_noise(whole: Field) -> Floats:
    matchups = list(combinations(whole.entries, 2))
    max_t = MaxTOverPairs(whole.method, len(matchups))
    for number, (a, b) in enumerate(matchups):
        shared = rated(a) & rated(b)
        if shared.any():
            max_t.add(number, _test(whole, a, b), shared)
    return max_t.largest_noise


def _test(whole: Field, a: Entry, b: Entry) -> Pairs:
    field = on_shared_segments(whole, [a, b])
    return Pairs(field, bootstrap(field))
