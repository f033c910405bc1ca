"""The runs of tied systems in a ranking."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray


def find_tied(
    ids: Sequence[str], higher: NDArray[np.integer], lower: NDArray[np.integer]
) -> list[list[str]]:
    """Return every longest run of two or more neighbours in which no pair differs, best first.

    `ids` are in the ranking's order. `higher` and `lower` hold the two places, from 0, of each
    pair that differs significantly.
    """
    # A run that reaches a system starts below all those above it that differ from it. The same
    # holds for each system that the run passes on its way there.
    first_allowed = np.zeros(len(ids), int)
    np.maximum.at(first_allowed, lower, higher + 1)
    starts: list[int] = np.maximum.accumulate(first_allowed).tolist()

    # Of the runs with one start, the last to be written here is the longest.
    longest_end = {start: end for end, start in enumerate(starts)}
    return [list(ids[start : end + 1]) for start, end in longest_end.items() if end > start]
