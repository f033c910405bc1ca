"""What a ranking is made from: the systems' statistics on each test set."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from scoring.inference import missing
from scoring.inference.averaging import DomainMap, Domains, map_domains
from scoring.inference.method import Method

if TYPE_CHECKING:
    from scoring.metrics import Metric

T = TypeVar("T")


@dataclass(frozen=True)
class Entry:
    """One system. The id is unique; the name need not be.

    Its score and its resampled scores depend on no other system. A subclass that is always ranked
    by one metric can keep them from one ranking to the next, by defining `recall` and `remember`.
    A bootstrap then has no need of its statistics.
    """

    id: str
    name: str
    statistics: NDArray[Any]  # segments x k

    def recall(self, what: Hashable) -> Any:
        """Return what `remember` was given under this name, or None."""
        return None

    def remember(self, what: Hashable, value: object) -> None:
        """Keep something that was worked out from the statistics. A plain entry keeps nothing."""

    def worked_out(self, what: Hashable, work_out: Callable[[], T]) -> T:
        """Return what is remembered under this name, or else work it out and remember it."""
        value: T | None = self.recall(what)
        if value is None:
            value = work_out()
            self.remember(what, value)
        return value

    @property
    def shape(self) -> tuple[int, ...]:
        return self.worked_out("shape", lambda: self.statistics.shape)

    @property
    def is_finite(self) -> bool:
        return self.worked_out("finite", lambda: bool(np.isfinite(self.statistics).all()))

    def score(self, metric: Metric, domains: DomainMap | None = None) -> float:
        if domains:
            what = "score", domains.digest
            return self.worked_out(what, lambda: domains.score(metric, self.statistics))
        return self.worked_out("score", lambda: missing.plain_score(metric, self.statistics))

    def floor(self, metric: Metric, domains: DomainMap | None = None) -> float:
        score = self.score(metric, domains)
        what = "floor", score
        return self.worked_out(what, lambda: missing.floor_of(metric, self.statistics, score))


@dataclass(frozen=True)
class ScoredTestSet:
    """One test set of an overall ranking. A system has the same id in every test set.

    `sources` is any key. Test sets with equal keys have the same segments in the same order, and
    are resampled by one draw; others are drawn apart. `domains` has each segment's domain, for a
    method that averages by domain. A test set without them is scored over all its segments.
    """

    metric: Metric
    entries: Sequence[Entry]
    sources: str
    documents: Sequence[str] | None = None
    domains: Domains = None

    def under(self, method: Method) -> ScoredTestSet:
        """Return the test set with its domains only if the method averages over them."""
        return replace(self, domains=map_domains(self.domains, method))

    @cached_property
    def domain_map(self) -> DomainMap | None:
        return map_domains(self.domains, Method(average="domains"))

    def score(self, entry: Entry) -> float:
        return entry.score(self.metric, self.domain_map)

    @cached_property
    def stand_in(self) -> float:
        """Return the score of a system that lacks this test set."""
        floors = (entry.floor(self.metric, self.domain_map) for entry in self.entries)
        return missing.worst_of(self.metric, floors)
