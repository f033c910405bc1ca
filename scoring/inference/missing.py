"""What a test set counts as for a system that did not enter it."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

from numpy.typing import NDArray

if TYPE_CHECKING:
    from scoring.metrics import Metric


def plain_score(metric: Metric, statistics: NDArray[Any]) -> float:
    return float(metric.score(statistics.sum(axis=0)))


def floor_of(metric: Metric, statistics: NDArray[Any], score: float) -> float:
    """Return the worse of a system's own score and the bad end of the metric's scale.

    Where the metric names no such end, the system's worst segment shows where it lies.
    """
    candidates = [score]
    if metric.worst_score is None:
        # A row of zeros stands for a segment that has no score.
        candidates += metric.segment_scores(statistics[statistics.any(axis=1)]).tolist()
    else:
        candidates.append(metric.worst_score)
    return worst_of(metric, candidates)


def worst_of(metric: Metric, scores: Iterable[float]) -> float:
    return float(min(scores) if metric.higher_is_better else max(scores))
