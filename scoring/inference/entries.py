"""What a ranking is made from: the systems' statistics on each test set."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from scoring.inference import missing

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

    def score(self, metric: Metric) -> float:
        return self.worked_out("score", lambda: missing.plain_score(metric, self.statistics))

    def floor(self, metric: Metric) -> float:
        return self.worked_out("floor", lambda: missing.floor_of(metric, self.statistics))


@dataclass(frozen=True)
class ScoredTestSet:
    """One test set of an overall ranking. A system has the same id in every test set.

    `sources` is any key. Test sets with equal keys have the same segments in the same order, and
    are resampled by one draw; others are drawn apart.
    """

    metric: Metric
    entries: Sequence[Entry]
    sources: str
    documents: Sequence[str] | None = None

    @property
    def stand_in(self) -> float:
        """Return the score of a system that lacks this test set."""
        return missing.worst_of(self.metric, (one.floor(self.metric) for one in self.entries))
