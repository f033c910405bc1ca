"""A unit is what a resample draws: a single segment, or a whole document."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from math import inf
from typing import Any

import numpy as np
from numpy.typing import NDArray

from scoring.errors import InputError

MIN_DOCUMENTS = 30
# From here on, the small-sample correction would widen an interval by 1% or less.
_CORRECTED_BELOW = 200
# A site ranks a test set under many metrics and filters, so the units of small ones are kept.
_MOST_SEGMENTS_KEPT = 10_000


@dataclass(frozen=True)
class Units:
    """The units of one test set."""

    kind: str
    """Either "segment" or "document"."""
    sizes: NDArray[np.intp]
    """The number of segments in each unit."""
    documents: int | None
    """The number of documents in the test set, whether or not they are the unit."""
    order: NDArray[np.intp] | None = None
    """The segments' indexes, document by document, if documents are the unit."""

    @property
    def count(self) -> int:
        return len(self.sizes)

    @property
    def drawn(self) -> int:
        """Return how many units a bootstrap resample draws: all n, or n - 4 of a small test set.

        The percentile bootstrap acts like a z-test with the variance divided by n, where a t-test
        would divide by n - 1. Drawing m units scales the variance by n / m, and the m that makes
        up for both, (n - 1) (z / t)^2, is close to n - 3.4 at the 95% level.
        Unlike stretching the interval, this never gives a score that the metric cannot.
        """
        if self.count >= _CORRECTED_BELOW:
            return self.count
        # Of a tiny test set we still draw half, and at least one unit if it has any.
        fewest = max(self.count // 2, min(self.count, 1))
        return max(self.count - 4, fewest)

    @property
    def freedom(self) -> float:
        """Return the degrees of freedom by Kish's `effective` size, which long documents lower."""
        return inf if self.effective >= _CORRECTED_BELOW else max(1.0, self.effective - 1)

    @property
    def effective(self) -> float:
        """Return how many units of equal size would give a mean that is as precise."""
        return self.segments**2 / max(1, int(np.square(self.sizes).sum()))

    @property
    def segments(self) -> int:
        return int(self.sizes.sum())

    @cached_property
    def digest(self) -> bytes:
        """Return a value that differs for any other way to put segments into units."""
        arrays = [self.sizes] if self.order is None else [self.sizes, self.order]
        return hashlib.sha256(self.kind.encode() + np.concatenate(arrays).tobytes()).digest()

    def sum(self, statistics: NDArray[Any]) -> NDArray[Any]:
        """Sum `segments x k` statistics within each unit, giving `units x k`."""
        if self.order is None or not self.count:
            return statistics
        starts = np.cumsum(self.sizes) - self.sizes
        return np.add.reduceat(statistics[self.order], starts, dtype=np.float64)


def joint_freedom(domains: Sequence[Units]) -> float:
    """Return the degrees of freedom of a mean over domains, by Welch and Satterthwaite.

    It takes units to vary alike in all domains, so that a domain's variance goes as 1 / size.
    """
    if len(domains) == 1:
        return domains[0].freedom
    variance = sum(1 / units.effective for units in domains)
    doubt = sum(1 / (units.effective**2 * units.freedom) for units in domains)
    return variance**2 / doubt if doubt else inf


def choose_units(unit: str, segments: int, documents: Sequence[str] | None) -> Units:
    """Return the units that `Method.unit` asks for.

    Segments with the same document id are one document, even where they lie apart.
    """
    if segments > _MOST_SEGMENTS_KEPT:
        return _find_units(unit, segments, documents)
    return _kept_units(unit, segments, None if documents is None else tuple(documents))


def _find_units(unit: str, segments: int, documents: Sequence[str] | None) -> Units:
    singles = np.ones(segments, dtype=np.intp)
    if documents is None:
        return Units("segment", singles, None)
    if len(documents) != segments:
        raise InputError(
            f"There are {len(documents):,} document ids for {segments:,} segments. "
            "Give one id for each segment."
        )
    number_of = {id_: number for number, id_ in enumerate(dict.fromkeys(documents))}
    if unit == "segment" or (unit == "auto" and len(number_of) < MIN_DOCUMENTS):
        return Units("segment", singles, len(number_of))
    document_of_segment = np.array([number_of[id_] for id_ in documents], dtype=np.intp)
    return Units(
        "document",
        sizes=np.bincount(document_of_segment),
        documents=len(number_of),
        order=np.argsort(document_of_segment, kind="stable"),
    )


_kept_units = lru_cache(128)(_find_units)
