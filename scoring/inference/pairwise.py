"""Every pair of systems gets its win shares and its p-value from the same resamples.

`d` is a pair's observed difference and `d*` a resampled one, positive where the higher placed
system is better. Pairs are numbered as `numpy.triu_indices` lists them.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from scoring.inference import wilcoxon
from scoring.inference.field import Field, Floats
from scoring.inference.resampling import CACHE_CELLS, Progress, slices, swaps
from scoring.inference.student import to_normal
from scoring.inference.swapping import SwappedLane
from scoring.inference.win_counts import count_by_places

# A difference below this share of the scores is rounding error, and counts as a tie.
_ROUNDING = 1e-9


class _DifferenceBlock(NamedTuple):
    """The differences of some pairs on some resamples, as `pairs x resamples`."""

    pairs: slice
    resamples: slice
    differences: Floats


@dataclass(frozen=True)
class PairOutcomes:
    """The results of the tests. Each array has one value for each pair."""

    delta: Floats
    wins: Floats
    ties: Floats
    p: Floats


class Pairs:
    """The tests of all pairs of a field, from `replicates`: its `systems x resamples` scores."""

    def __init__(self, field: Field, replicates: Floats, progress: Progress | None = None) -> None:
        self.field = field
        self.replicates = replicates
        self._progress = progress
        self._cells_done = 0
        higher, lower = np.triu_indices(len(field.entries), 1)
        magnitudes = np.maximum(np.abs(field.scores), np.abs(replicates).mean(axis=1))
        self.tolerance: Floats = _ROUNDING * np.maximum(magnitudes[higher], magnitudes[lower])
        delta = field.sign * (field.scores[higher] - field.scores[lower])
        self.delta: Floats = np.where(delta > self.tolerance, delta, 0.0)

    def compare(self) -> PairOutcomes:
        """Test every pair by the field's method."""
        method = self.field.method
        wins, losses = self._count_wins_and_losses()
        ties = method.resamples - wins - losses
        if method.test == "wilcoxon":
            p = wilcoxon.p_values(self.field, self.tolerance, self._progress)
        else:
            p = self._p_by_counting(wins, losses, ties)
        return PairOutcomes(self.delta, wins / method.resamples, ties / method.resamples, p)

    def _p_by_counting(self, wins: Floats, losses: Floats, ties: Floats) -> Floats:
        """Count the resamples that speak against a real difference, and return their share."""
        method = self.field.method
        if method.correction == "max-t":
            against = self._count_max_t()
        elif method.test == "bootstrap":
            against = np.minimum(wins, losses) + ties
        elif method.test == "koehn":
            against = losses + ties  # Koehn (2004) counts d* <= 0.
        else:
            against = self._count_noise_as_large_as_the_lead()
        return np.minimum(1.0, method.tails * (against + 1) / (method.resamples + 1))

    def spread(self) -> Floats:
        """Return each pair's sd(d*), or 0 where that is rounding error."""
        sums, squares = np.zeros((2, len(self.delta)))
        for pairs, _, noise in self._noise():
            sums[pairs] += noise.sum(axis=1)
            squares[pairs] += np.square(noise).sum(axis=1)
        resamples = self.field.method.resamples
        variance = squares / resamples - np.square(sums / resamples)
        sd = np.sqrt(np.maximum(variance, 0))
        return np.where(sd > self.tolerance, sd, 0.0)

    def largest_noise(self, spread: Floats) -> Floats:
        """Return, for each resample, the largest |noise| / sd of any pair."""
        scale = np.divide(1, spread, out=np.zeros_like(spread), where=spread > 0)
        largest = np.zeros(self.field.method.resamples)
        for pairs, resamples, noise in self._noise():
            in_block = (np.abs(noise) * scale[pairs, None]).max(axis=0)
            largest[resamples] = np.maximum(largest[resamples], in_block)
        return largest

    def standardized_leads(self, spread: Floats) -> Floats:
        """Return each pair's |d| / sd, on the scale of `largest_noise`."""
        # A lead that no resample changes is beyond any noise.
        without_spread = np.where(self.delta > 0, np.inf, 0.0)
        leads = np.maximum(self.delta - self.tolerance, 0)
        standardized: Floats = np.divide(leads, spread, out=without_spread, where=spread > 0)
        if self.field.method.test == "randomization":
            return standardized
        # sd is itself an estimate, which matters most in the far tail where max-T decides.
        return to_normal(standardized, self.field.freedom)

    def _count_wins_and_losses(self) -> tuple[Floats, Floats]:
        rounding = self.tolerance.max(initial=0)
        wins, losses, uncounted = count_by_places(self.replicates, self.field.sign, rounding)
        if not uncounted.any():
            return wins, losses
        rest = self.replicates if uncounted.all() else self.replicates[:, uncounted]
        for pairs, _, differences in self._resampled(rest):
            wins[pairs] += _count_in_rows(differences > self.tolerance[pairs, None])
            losses[pairs] += _count_in_rows(differences < -self.tolerance[pairs, None])
        return wins, losses

    def _count_noise_as_large_as_the_lead(self) -> Floats:
        """Count d* - d >= d for the shifted bootstrap, and |d*| >= |d| for randomization."""
        is_two_sided = self.field.method.test == "randomization"
        leads = self.delta - self.tolerance
        counts = np.zeros_like(self.delta)
        for pairs, _, noise in self._noise():
            reached = np.abs(noise) if is_two_sided else noise
            counts[pairs] += _count_in_rows(reached >= leads[pairs, None])
        return counts

    def _count_max_t(self) -> Floats:
        """Count the resamples whose largest noise reaches a pair's |d| / sd (single-step max-T)."""
        spread = self.spread()
        largest = np.sort(self.largest_noise(spread))
        below_the_lead = np.searchsorted(largest, self.standardized_leads(spread))
        return (len(largest) - below_the_lead).astype(np.float64)

    def _noise(self) -> Iterator[_DifferenceBlock]:
        """Yield the differences that chance alone would give, and report the progress."""
        method = self.field.method
        blocks = self._swapped() if method.test == "randomization" else self._centred()
        # Max-T reads the noise twice: for the spread, and for its largest value.
        passes = 2 if method.correction == "max-t" else 1
        cells = passes * len(self.delta) * method.resamples
        for block in blocks:
            yield block
            if self._progress:
                self._cells_done += block.differences.size
                self._progress(self._cells_done / cells)

    def _resampled(self, replicates: Floats) -> Iterator[_DifferenceBlock]:
        """Yield d* under the bootstrap."""
        systems, resamples = replicates.shape
        for pairs, system, below in _pair_blocks(systems, CACHE_CELLS // resamples):
            own, others = replicates[system], replicates[below]
            differences = own - others if self.field.metric.higher_is_better else others - own
            yield _DifferenceBlock(pairs, slice(None), differences)

    def _centred(self) -> Iterator[_DifferenceBlock]:
        """Yield d* - d under the bootstrap."""
        for pairs, resamples, differences in self._resampled(self.replicates):
            yield _DifferenceBlock(pairs, resamples, differences - self.delta[pairs, None])

    def _swapped(self) -> Iterator[_DifferenceBlock]:
        """Yield d* for two systems that swap each unit with probability 1/2."""
        lanes, systems = self.field.lanes, len(self.field.entries)
        test_sets = len(self.field.test_sets)
        for resamples, sums_by_lane in swaps(self.field):
            cells_per_pair = (resamples.stop - resamples.start) * lanes[0].columns
            swapped = [SwappedLane(*one) for one in zip(lanes, sums_by_lane, strict=True)]
            for pairs, system, below in _pair_blocks(systems, 4 * CACHE_CELLS // cells_per_pair):
                by_lane = [
                    lane.weight * one.differences(system, below)
                    for lane, one in zip(lanes, swapped, strict=True)
                ]
                mean = np.sum(by_lane, axis=0) / test_sets
                yield _DifferenceBlock(pairs, resamples, self.field.sign * mean)


def _pair_blocks(systems: int, step: int) -> Iterator[tuple[slice, int, slice]]:
    """Yield the numbers of some pairs, their higher placed system, and up to `step` below it."""
    done = 0
    for system in range(systems):
        for below in slices(systems, step, start=system + 1):
            width = below.stop - below.start
            yield slice(done, done + width), system, below
            done += width


def _count_in_rows(mask: NDArray[np.bool_]) -> Floats:
    """Count the true cells of each row. Counting packed bits is faster than `sum`."""
    counts: Floats = np.bitwise_count(np.packbits(mask, axis=1)).sum(axis=1, dtype=np.float64)
    return counts
