"""The differences on one lane between systems that swap units at random."""

from functools import cached_property

import numpy as np

from scoring.inference.field import Floats
from scoring.inference.lanes import Lane
from scoring.inference.resampling import SwappedSums


class SwappedLane:
    """One lane under one block of coin tosses."""

    def __init__(self, lane: Lane, sums: SwappedSums) -> None:
        self._lane, self._sums = lane, sums
        # The sums have a row only for each system that entered the test set.
        self._row_of_place = np.cumsum(lane.entered) - 1

    def differences(self, system: int, below: slice) -> Floats:
        """Return the lead of the system at one place over those at others, on each resample."""
        entered = self._lane.entered
        if entered.all():
            return self._after_swapping(system, below)
        differences: Floats = self._own_noise[system] - self._own_noise[below]
        if entered[system] and entered[below].any():
            rivals = self._row_of_place[below][entered[below]]
            first, last = rivals[0], rivals[-1]
            swapped = self._after_swapping(self._row_of_place[system], slice(first, last + 1))
            differences[entered[below]] = swapped
        return differences

    def _after_swapping(self, row: int, rivals: slice) -> Floats:
        score, (kept, given) = self._lane.metric.score, self._sums
        return score(kept[row] + given[rivals]) - score(kept[rivals] + given[row])

    @cached_property
    def _own_noise(self) -> Floats:
        """Return how chance moves each system's score, which is not at all for a missing one.

        A missing system has nothing to swap. Its rival's units get more or less weight by the
        coins instead, which for a mean flips the sign of each unit's distance from that mean.
        """
        score, (kept, given) = self._lane.metric.score, self._sums
        noise = np.zeros((len(self._lane.entered), kept.shape[1]))
        noise[self._lane.entered] = score(1.5 * kept + 0.5 * given) - score(
            0.5 * kept + 1.5 * given
        )
        return noise
