"""Averaging by domain: a system is scored in each domain, and each domain has the same weight."""

from __future__ import annotations

import hashlib
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from scoring.errors import InputError
from scoring.inference.method import Method
from scoring.inference.missing import plain_score
from scoring.metrics import Metric
from scoring.metrics.mean import Mean

Rows = NDArray[np.intp]  # of some segments in the statistics

MOST_DOMAINS = 100
# In a test set of this many segments, a domain of a single one is a stray line.
_LARGE_TEST_SET = 100
# WMT's test sets start with a line that marks them for those who filter training data.
_CANARY = "canary"
_NOWHERE = -1
_GIVE_A_FILE = (
    "Give --docs a file that has a line for each segment, with its domain, a tab and its "
    "document id."
)


@dataclass(frozen=True, eq=False)
class DomainMap:
    """The domain in which each segment counts.

    Which domains count is decided once, from the whole test set, and holds for any choice of its
    segments. Segments without a domain are one domain together, whose name is empty.
    """

    names: Sequence[str]
    numbers: NDArray[np.intp]  # each segment's index in `names`, or -1 if it does not count
    strays: int  # how many domains of a single segment were left out

    @classmethod
    def of(cls, domains: Sequence[str]) -> DomainMap:
        sizes = Counter(domains)
        names = [name for name, size in sizes.items() if not _is_stray(name, size, len(domains))]
        number_of = {name: number for number, name in enumerate(names)}
        numbers = np.array([number_of.get(name, _NOWHERE) for name in domains], np.intp)
        return cls(names, numbers, strays=len(sizes) - len(names))

    @property
    def counted(self) -> NDArray[np.bool_]:
        """Return whether each segment counts."""
        return self.numbers >= 0

    @cached_property
    def rows(self) -> dict[str, Rows]:
        """Return the segments of each domain that has any, by its name."""
        found = (np.flatnonzero(self.numbers == number) for number in range(len(self.names)))
        return {name: rows for name, rows in zip(self.names, found, strict=True) if len(rows)}

    @cached_property
    def digest(self) -> bytes:
        """Return a value that differs for any other way to put segments into domains."""
        return hashlib.sha256(self.numbers.tobytes()).digest()

    def only(self, segments: Rows | NDArray[np.bool_]) -> DomainMap:
        """Return the map of these segments alone."""
        return replace(self, numbers=self.numbers[segments])

    def spread_out(self, places: Rows, size: int) -> DomainMap:
        """Return the map of `size` places, with the segments at these and nothing at the others."""
        numbers = np.full(size, _NOWHERE, np.intp)
        numbers[places] = self.numbers
        return replace(self, numbers=numbers)

    def score(self, metric: Metric, statistics: NDArray[Any]) -> float:
        """Return the mean of the scores in the domains, less those in which nothing was rated."""
        totals = np.array([statistics[rows].sum(axis=0) for rows in self.rows.values()])
        if isinstance(metric, Mean):
            totals = totals[totals[:, 1] > 0]
        return float(metric.score(totals).mean()) if len(totals) else 0.0


# The domain of each segment, or the map that was made from those.
Domains = Sequence[str] | DomainMap | None


def average_score(
    metric: Metric, statistics: NDArray[Any], domains: Domains, method: Method
) -> float:
    """Return a system's score as a ranking by this method shows it."""
    domain_map = map_domains(domains, method)
    return domain_map.score(metric, statistics) if domain_map else plain_score(metric, statistics)


def map_domains(domains: Domains, method: Method) -> DomainMap | None:
    """Return the domains to average over, or None if a score is over all segments at once."""
    if method.average != "domains" or domains is None or obstacle(domains):
        return None
    return domains if isinstance(domains, DomainMap) else DomainMap.of(domains)


def obstacle(domains: Domains) -> str:
    """Return what a test set has that rules averaging by domain out, or nothing."""
    if isinstance(domains, DomainMap):
        return "" if domains.rows else "no domains"
    sizes = Counter(domains or ())
    if len(sizes) > MOST_DOMAINS:
        return f"more than {MOST_DOMAINS} domains"
    segments = sizes.total()
    has_one = any(name and not _is_stray(name, size, segments) for name, size in sizes.items())
    return "" if has_one else "no domains"


def require_domains(domains: Domains, method: Method, advice: str = _GIVE_A_FILE) -> None:
    """Refuse a method that averages by domain where it cannot. `advice` says how to give domains.

    A ranking itself only warns of that, as a site must go on ranking whatever was corrected.
    """
    if method.average == "domains" and (found := obstacle(domains)):
        raise InputError(f"The test set has {found}, so it cannot be averaged by domain. {advice}")


def as_possible(method: Method, domains: Domains) -> Method:
    """Return the method with the average that a ranking of such a test set really takes."""
    return method if map_domains(domains, method) else replace(method, average="segments")


def _is_stray(name: str, size: int, segments: int) -> bool:
    return size == 1 and (segments >= _LARGE_TEST_SET or name.lower() == _CANARY)
