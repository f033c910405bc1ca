"""How a round of rating is tested, and how small a gap that test can detect."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from math import ceil, comb, log2

import numpy as np

from scoring.inference import Entry, Method
from scoring.inference.averaging import map_domains
from scoring.inference.power import POWER
from scoring.inference.rating_power import estimate_rating_power
from scoring.inference.student import from_normal, normal_quantile
from scoring.inference.units import Units, choose_units, joint_freedom
from scoring.inference.wording import TOO_FEW_TO_BOOTSTRAP
from scoring.metrics.base import Statistics
from scoring.metrics.mean import Mean, has_score
from scoring.testsets.positions import stride

# An estimate is made while somebody waits, so it resamples no more than this.
MOST_SYSTEMS, _MOST_SEGMENTS, _RESAMPLES = 8, 2000, 400


@dataclass(frozen=True)
class RatedSegments:
    """Some segments that were rated or will be, with their documents and domains if they have any."""

    count: int
    documents: Sequence[str] | None = None
    domains: Sequence[str] | None = None

    @property
    def units(self) -> Units:
        """Return what the test takes as independent: the documents, or else the segments."""
        return choose_units("document", self.count, self.documents)

    def only(self, rows: Sequence[int]) -> "RatedSegments":
        return RatedSegments(
            len(rows),
            [self.documents[row] for row in rows] if self.documents else None,
            [self.domains[row] for row in rows] if self.domains else None,
        )

    def freedom(self, method: Method) -> float:
        """Return the degrees of freedom of a score on these segments."""
        domain_map = map_domains(self.domains, method)
        if not domain_map:
            return self.units.freedom
        return joint_freedom([self.only(rows.tolist()).units for rows in domain_map.rows.values()])


def round_method(method: Method) -> Method:
    """Return the method that tests a round, in a test set whose other metrics have `method`."""
    return replace(method, unit="document")


def fewest_units(alpha: float) -> int:
    """Return how many documents it takes for any difference to be significant.

    Of two equal systems, one or the other wins all of n documents with a chance of 2 / 2^n.
    """
    return ceil(log2(2 / alpha))


def detectable_gap(
    tables: Sequence[Statistics],
    rated: RatedSegments,
    planned: RatedSegments,
    *,
    systems: int,
    method: Method,
) -> float | None:
    """Return the smallest true gap that a planned round of so many systems finds four times in five.

    `tables` has the earlier ratings of some systems, with a row for each segment of `rated`.
    Return None if those are too few to go by, or if the round can find no gap at all.
    """
    alpha = _alpha_for_a_pair(method, systems)
    tables = tables[:MOST_SYSTEMS]
    if len(tables) < 2 or planned.units.count < fewest_units(alpha):
        return None
    rows = _rows_to_resample(tables, rated)
    sample = rated.only(rows)
    if sample.units.count < TOO_FEW_TO_BOOTSTRAP:
        return None
    power = estimate_rating_power(
        Mean("rating", "Rating", higher_is_better=True),
        [Entry(str(number), "", table[rows]) for number, table in enumerate(tables)],
        documents=sample.documents,
        domains=sample.domains,
        method=Method(unit="document", alpha=alpha, resamples=_RESAMPLES, average=method.average),
    )
    if power is None:
        return None
    return power.gap_at(planned.count) * _allowance_for_few(alpha, planned.freedom(method))


def _alpha_for_a_pair(method: Method, systems: int) -> float:
    """Return about the level that max-T leaves each pair, by Šidák's formula, or else alpha."""
    if method.correction == "none":
        return method.alpha
    return 1 - float((1 - method.alpha) ** (1 / max(1, comb(systems, 2))))


def _rows_to_resample(tables: Sequence[Statistics], rated: RatedSegments) -> list[int]:
    """Return the rows that have a rating, or of too many those in a stride of their documents."""
    rows = np.flatnonzero(np.any([has_score(table) for table in tables], axis=0))
    if len(rows) <= _MOST_SEGMENTS:
        return list(rows.tolist())
    owners = [rated.documents[row] if rated.documents else row for row in rows.tolist()]
    distinct = list(dict.fromkeys(owners))
    count = max(len(distinct) * _MOST_SEGMENTS // len(rows), TOO_FEW_TO_BOOTSTRAP)
    kept = {distinct[at] for at in stride(len(distinct), count)}
    return [row for row, owner in zip(rows.tolist(), owners, strict=True) if owner in kept]


def _allowance_for_few(alpha: float, freedom: float) -> float:
    """Return how much larger a gap must be because few documents show their own spread poorly."""
    deviates = -normal_quantile(alpha / 2), normal_quantile(POWER)
    return sum(from_normal(deviate, freedom) for deviate in deviates) / sum(deviates)
