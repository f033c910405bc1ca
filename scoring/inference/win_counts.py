"""How often each system of a large board beats each other one, counted from their places.

Places are small whole numbers, and compare several times as fast as scores. They give the same
counts on every resample in which no two scores differ by a mere rounding error.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from scoring.inference.field import Floats
from scoring.inference.resampling import slices

# With fewer systems than this, sorting them takes longer than it saves.
FEWEST_SYSTEMS = 50
_RESAMPLES_AT_ONCE = 1024


class WinCounts(NamedTuple):
    wins: Floats  # of the higher placed system of each pair
    losses: Floats
    uncounted: NDArray[np.bool_]  # the resamples that are left to be counted by their scores


def count_by_places(replicates: Floats, sign: float, rounding: float) -> WinCounts:
    """Take `systems x resamples` scores, and the largest difference that may count as a tie."""
    systems, resamples = replicates.shape
    wins, losses = np.zeros((2, systems * (systems - 1) // 2))
    uncounted = np.ones(resamples, bool)
    if systems < FEWEST_SYSTEMS:
        return WinCounts(wins, losses, uncounted)
    for some in slices(resamples, _RESAMPLES_AT_ONCE):
        places, is_clear = _places(sign * replicates[:, some], rounding)
        uncounted[some] = ~is_clear
        done = 0
        for system, own in enumerate(places[:-1]):
            below = places[system + 1 :]
            pairs = slice(done, done + len(below))
            wins[pairs] += _count_in_rows(own > below)
            losses[pairs] += _count_in_rows(own < below)
            done = pairs.stop
    return WinCounts(wins, losses, uncounted)


def _places(merits: Floats, rounding: float) -> tuple[NDArray[np.integer], NDArray[np.bool_]]:
    """Return each system's place from the bottom on each resample, and which resamples are clear.

    Equal scores share a place. All have the same place on a resample that is not clear, and on
    those that fill the rows up to a multiple of 64.
    """
    by_resample = np.ascontiguousarray(merits.T)
    resamples, systems = by_resample.shape
    order = by_resample.argsort(axis=1)
    gaps = np.diff(np.take_along_axis(by_resample, order, axis=1), axis=1)
    is_clear = ((gaps == 0) | (gaps > rounding)).all(axis=1)
    places = np.zeros((systems, resamples + -resamples % 64), np.min_scalar_type(-systems))
    ascending = np.cumsum((gaps > 0) & is_clear[:, None], axis=1, dtype=places.dtype)
    np.put_along_axis(places.T[:resamples], order[:, 1:], ascending, axis=1)
    return places, is_clear


def _count_in_rows(mask: NDArray[np.bool_]) -> NDArray[np.uint16]:
    """Count the true cells of each row, 64 at a time."""
    words = np.packbits(mask).view(np.uint64).reshape(len(mask), -1)
    counts: NDArray[np.uint16] = np.bitwise_count(words).sum(axis=1, dtype=np.uint16)
    return counts
