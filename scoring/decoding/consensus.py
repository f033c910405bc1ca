"""Minimum Bayes risk: of several candidates, the one most like the others."""

from collections.abc import Callable, Sequence

import numpy as np

from scoring.decoding.similarity import matrices
from scoring.errors import InputError
from scoring.metrics import Metric, get_metric

_ROUNDING = 1e-9


def mbr(
    pools: Sequence[Sequence[str]],
    metric: str | Metric = "rouge1",
    *,
    progress: Callable[[float], None] | None = None,
) -> list[int]:
    """For each segment, the index of the candidate with the best mean score against the rest.

    A repeated candidate counts each time. Of equally good ones the first is taken.
    """
    metric = get_metric(metric) if isinstance(metric, str) else metric
    for number, pool in enumerate(pools, 1):
        if isinstance(pool, str) or not len(pool) or not all(isinstance(t, str) for t in pool):
            raise InputError(f"Segment {number} needs a list of one or more candidate strings.")
    chosen = []
    for scores in matrices(metric, pools):
        np.fill_diagonal(scores, 0)
        means = scores.sum(axis=1) / max(len(scores) - 1, 1)
        merit = means if metric.higher_is_better else -means
        chosen.append(int((merit >= merit.max() - _ROUNDING).argmax()))
        if progress:
            progress(len(chosen) / len(pools))
    return chosen
