"""How a round of rating is tested, and how small a gap that test can detect."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from math import ceil, comb, log2, sqrt

import numpy as np

from scoring.inference import Entry, Method
from scoring.inference.averaging import map_domains
from scoring.inference.field import Floats
from scoring.inference.power import POWER
from scoring.inference.rating_power import estimate_rating_power
from scoring.inference.student import from_normal, normal_quantile
from scoring.inference.units import Units, choose_units
from scoring.inference.wording import TOO_FEW_TO_BOOTSTRAP
from scoring.metrics.base import Statistics
from scoring.metrics.mean import Mean, has_score
from scoring.testsets.positions import stride

# An estimate is made while somebody waits, so it resamples no more than this.
MOST_SYSTEMS, _MOST_SEGMENTS, _RESAMPLES = 8, 2000, 400
# In WMT24's ratings, the gap between two systems correlates so much within a document. This serves
# only to carry an estimate over to documents of other lengths.
GAP_CORRELATION = 0.2


@dataclass(frozen=True)
class RatedSegments:
    """Some segments that were rated or will be, with any document ids and domains."""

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

    def variance_by_unit(self, method: Method) -> Floats:
        """Return what each unit adds to the variance of a gap, where a segment's own gap has 1.

        Long documents add more than their share, and so do small domains if each weighs the same.
        """
        weights = np.full(self.count, 1 / self.count)
        if domain_map := map_domains(self.domains, method):
            weights[:] = 0
            for rows in domain_map.rows.values():
                weights[rows] = 1 / (len(rows) * len(domain_map.rows))
        together, apart = self.units.sum(weights) ** 2, self.units.sum(weights**2)
        return np.asarray(GAP_CORRELATION * together + (1 - GAP_CORRELATION) * apart)


def round_method(method: Method) -> Method:
    """Return the method that tests a round, in a test set whose other metrics have `method`.

    Ratings come by document, and a round has few documents of very unequal length. On those only
    randomization holds its error rate, as the calibration benchmark shows. The other settings stay.
    """
    return replace(method, test="randomization", unit="document")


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
    """Return the smallest true gap that a round of so many systems finds four times in five.

    `tables` has the earlier ratings of some systems, with a row for each segment of `rated`.
    Return None if those are too few to go by, or do not differ.
    """
    tables = tables[:MOST_SYSTEMS]
    if len(tables) < 2:
        return None
    rows = _rows_to_resample(tables, rated)
    sample = rated.only(rows)
    if sample.units.count < TOO_FEW_TO_BOOTSTRAP:
        return None
    alpha = _alpha_for_a_pair(method, systems)
    # A domain may have too few documents to show its spread, so all are resampled together.
    plain = Method(unit="document", alpha=alpha, resamples=_RESAMPLES)
    power = estimate_rating_power(
        Mean("rating", "Rating", higher_is_better=True),
        [Entry(str(number), "", table[rows]) for number, table in enumerate(tables)],
        documents=sample.documents,
        method=plain,
    )
    if power is None:
        return None
    variances = planned.variance_by_unit(method)
    noisier = sqrt(variances.sum() / sample.variance_by_unit(plain).sum())
    return power.gap_at(sample.count) * noisier * _allowance_for_few(alpha, variances)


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


def _allowance_for_few(alpha: float, variances: Floats) -> float:
    """Return how much larger a gap must be because few documents show their own spread poorly."""
    freedom = max(1.0, variances.sum() ** 2 / np.square(variances).sum())  # by Satterthwaite
    deviates = -normal_quantile(alpha / 2), normal_quantile(POWER)
    return sum(from_normal(deviate, freedom) for deviate in deviates) / sum(deviates)
