"""What is drawn in a resample: single segments, or whole documents."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import inf
from typing import Any

import numpy as np
from numpy.typing import NDArray

from scoring.errors import InputError

MIN_DOCUMENTS = 30
# From here on, the small-sample correction would widen an interval by 1% or less.
_CORRECTED_BELOW = 200


@dataclass(frozen=True)
class Units:
    kind: str  # "segment" or "document"
    sizes: NDArray[np.intp]  # segments in each unit
    documents: int | None  # in the test set, whether or not they are the unit
    order: NDArray[np.intp] | None = None  # segment indexes, document by document

    @property
    def count(self) -> int:
        return len(self.sizes)

    @property
    def drawn(self) -> int:
        """How many units a bootstrap resample draws: all n, or n - 4 of a small test set.

        The percentile bootstrap acts like a z-test with the variance divided by n, where a t-test
        would divide by n - 1. Drawing m units scales the variance by n / m, and the m that makes
        up for both, (n - 1) (z / t)^2, is close to n - 3.4 at the 95% level.
        Unlike stretching the interval, this never gives a score that the metric cannot.
        """
        if self.count >= _CORRECTED_BELOW:
            return self.count
        return max(self.count - 4, self.count // 2, min(self.count, 1))

    @property
    def freedom(self) -> float:
        """Degrees of freedom, from Kish's effective size: a few long documents count as few."""
        effective = self.segments**2 / max(1, int(np.square(self.sizes).sum()))
        return inf if effective >= _CORRECTED_BELOW else max(1.0, effective - 1)

    @property
    def segments(self) -> int:
        return int(self.sizes.sum())

    def sum(self, statistics: NDArray[Any]) -> NDArray[Any]:
        """(segments x k) -> (units x k)."""
        if self.order is None or not self.count:
            return statistics
        starts = np.cumsum(self.sizes) - self.sizes
        return np.add.reduceat(statistics[self.order], starts, dtype=np.float64)


def choose_units(unit: str, segments: int, documents: Sequence[str] | None) -> Units:
    """Segments with the same document id are one document, even where they lie apart."""
    singles = np.ones(segments, dtype=np.intp)
    if documents is None:
        return Units("segment", singles, None)
    if len(documents) != segments:
        raise InputError(
            f"There are {len(documents):,} document ids for {segments:,} segments. "
            "Give one id for each segment."
        )
    numbers: dict[str, int] = {}
    owners = np.array([numbers.setdefault(id_, len(numbers)) for id_ in documents], dtype=np.intp)
    if unit == "segment" or (unit == "auto" and len(numbers) < MIN_DOCUMENTS):
        return Units("segment", singles, len(numbers))
    return Units("document", np.bincount(owners), len(numbers), np.argsort(owners, kind="stable"))
