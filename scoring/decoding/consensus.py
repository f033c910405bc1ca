"""Minimum Bayes risk: of several candidates, the one most like the others."""

from collections.abc import Callable, Sequence

import numpy as np

from scoring.decoding.similarity import matrices
from scoring.errors import InputError
from scoring.metrics import Metric, get_metric
from scoring.metrics.base import Scores
from scoring.metrics.inputs import check_as_similarity

_ROUNDING = 1e-9  # Means that are this close differ only by rounding, and count as equal.


def mbr(
    pools: Sequence[Sequence[str]],
    metric: str | Metric = "rouge1",
    *,
    progress: Callable[[float], None] | None = None,
) -> list[int]:
    """Return, for each segment, the index of the candidate that scores best against the rest.

    A pool holds the candidates for one segment, and their mean scores are compared. A repeated
    candidate counts each time. Of equally good ones the first is taken.
    """
    metric = get_metric(metric) if isinstance(metric, str) else metric
    check_as_similarity(metric)
    for number, pool in enumerate(pools, 1):
        if not _is_list_of_texts(pool):
            raise InputError(f"Segment {number} needs a list of one or more candidate strings.")
    chosen = []
    for scores in matrices(metric, pools):
        chosen.append(_best_candidate(scores, metric.higher_is_better))
        if progress:
            progress(len(chosen) / len(pools))
    return chosen


def _is_list_of_texts(pool: Sequence[str]) -> bool:
    if isinstance(pool, str) or len(pool) == 0:
        return False
    return all(isinstance(candidate, str) for candidate in pool)


def _best_candidate(scores: Scores, higher_is_better: bool) -> int:
    """Return the first row with the best mean, leaving out each candidate's score on itself."""
    np.fill_diagonal(scores, 0)
    means = scores.sum(axis=1) / max(len(scores) - 1, 1)
    merits = means if higher_is_better else -means
    is_best = merits >= merits.max() - _ROUNDING
    return int(is_best.argmax())
