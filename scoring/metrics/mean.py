"""The mean of per-segment scores that were made elsewhere, by a model or by people.

A segment's statistics are its score and a 1, or two zeros if it has no score. For a document that
was scored by paragraph, they are the sum of the scores and their count.
"""

import hashlib
import json
from collections.abc import Iterable, Sequence

import numpy as np
from numpy.typing import NDArray

from scoring.metrics.base import Metric, Scores, Statistics, divide

# Sums and squares of larger scores could overflow.
LARGEST_SCORE = 1e12


class Mean(Metric):
    slow = False

    def __init__(self, name: str, label: str, higher_is_better: bool) -> None:
        super().__init__()
        self.name, self.label, self.higher_is_better = name, label, higher_is_better

    def score(self, totals: Statistics) -> Scores:
        return divide(totals[..., 0], totals[..., 1])

    def details(self, totals: Statistics) -> dict[str, float]:
        return {"scores_averaged": int(totals[1])}

    def signature_of(self, tables: Iterable[Statistics]) -> str:
        """Return a signature with a digest of the scores, as nothing else is known about them."""
        in_order = sorted(table.tolist() for table in tables)
        digest = hashlib.sha256(json.dumps(in_order).encode())
        better = "higher" if self.higher_is_better else "lower"
        return f"{self.name}|outside|better:{better}|data:{digest.hexdigest()[:12]}"


def has_score(table: Statistics) -> NDArray[np.bool_]:
    """Return, for each row of a `Mean`'s statistics, whether it holds a score."""
    return table[:, 1] > 0


def on_scored_segments(tables: Sequence[Statistics]) -> list[Statistics]:
    """Return the tables without the segments that none of them has a score for.

    A file of scores does not tell of those segments, so only a test set's own files can.
    """
    is_scored = np.any([has_score(table) for table in tables], axis=0)
    return [table[is_scored] for table in tables]
