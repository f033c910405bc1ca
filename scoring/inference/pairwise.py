"""Win shares and p-values for every pair of systems, on shared resamples.

`d` is a pair's observed difference and `d*` a resampled one, positive where the higher placed
system is better. Pairs are numbered as `numpy.triu_indices` lists them.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from scoring.inference.field import Field, Floats
from scoring.inference.resampling import Progress, slices, swaps
from scoring.inference.student import to_normal

# A difference below this share of the scores is rounding error, so a tie.
_ROUNDING = 1e-9
_CACHE_CELLS = 1 << 15

Blocks = Iterator[tuple[slice, slice, Floats]]  # pairs, resamples, (pairs x resamples) values


@dataclass(frozen=True)
class PairOutcomes:
    """One value for each pair."""

    delta: Floats
    wins: Floats
    ties: Floats
    p: Floats


class Pairs:
    def __init__(self, field: Field, replicates: Floats, progress: Progress | None = None) -> None:
        self._progress = progress
        self._done = 0
        self.field = field
        self.replicates = replicates
        a, b = np.triu_indices(len(field.entries), 1)
        size = np.maximum(np.abs(field.scores), np.abs(replicates).mean(axis=1))
        self.tolerance: Floats = _ROUNDING * np.maximum(size[a], size[b])
        delta = field.sign * (field.scores[a] - field.scores[b])
        self.delta: Floats = np.where(delta > self.tolerance, delta, 0.0)

    def compare(self) -> PairOutcomes:
        method = self.field.method
        wins, losses = self._count_signs(self.resampled())
        ties = method.resamples - wins - losses
        if method.correction == "max-t":
            count = self._count_max_t()
        elif method.test == "bootstrap":
            count = np.minimum(wins, losses) + ties
        elif method.test == "koehn":  # Koehn (2004): d* <= 0
            count = losses + ties
        else:  # shifted: d* - d >= d. Randomization: |d*| >= |d|
            count = np.zeros_like(self.delta)
            for pairs, _, noise in self.noise():
                reached = np.abs(noise) if method.test == "randomization" else noise
                count[pairs] += _count(reached >= (self.delta - self.tolerance)[pairs, None])
        p = np.minimum(1.0, method.tails * (count + 1) / (method.resamples + 1))
        return PairOutcomes(self.delta, wins / method.resamples, ties / method.resamples, p)

    def resampled(self) -> Blocks:
        """d* under the bootstrap."""
        systems, resamples = self.replicates.shape
        for pairs, a, others in _pair_blocks(systems, _CACHE_CELLS // resamples):
            first, second = self.replicates[a], self.replicates[others]
            yield pairs, slice(None), first - second if self.field.sign > 0 else second - first

    def noise(self) -> Blocks:
        """The differences that chance alone would give: swapped ones, or d* - d."""
        method = self.field.method
        swapped = method.test == "randomization"
        passes = 2 if method.correction == "max-t" else 1
        for pairs, resamples, values in self._swapped() if swapped else self.resampled():
            yield pairs, resamples, values if swapped else values - self.delta[pairs, None]
            if self._progress:
                self._done += values.size
                self._progress(self._done / (passes * len(self.delta) * method.resamples))

    def spread(self) -> Floats:
        """sd(d*), and 0 where that is rounding error."""
        sums, squares = np.zeros((2, len(self.delta)))
        for pairs, _, noise in self.noise():
            sums[pairs] += noise.sum(axis=1)
            squares[pairs] += np.square(noise).sum(axis=1)
        resamples = self.field.method.resamples
        sd = np.sqrt(np.maximum(squares / resamples - np.square(sums / resamples), 0))
        return np.where(sd > self.tolerance, sd, 0.0)

    def largest_noise(self, spread: Floats) -> Floats:
        """For each resample, the largest |noise| / sd over the pairs."""
        scale = np.divide(1, spread, out=np.zeros_like(spread), where=spread > 0)
        largest = np.zeros(self.field.method.resamples)
        for pairs, resamples, noise in self.noise():
            in_block = (np.abs(noise) * scale[pairs, None]).max(axis=0)
            largest[resamples] = np.maximum(largest[resamples], in_block)
        return largest

    def standardized_leads(self, spread: Floats) -> Floats:
        """|d| / sd, on the scale of `largest_noise`."""
        constant = np.where(self.delta > 0, np.inf, 0.0)
        lead = np.maximum(self.delta - self.tolerance, 0)
        own: Floats = np.divide(lead, spread, out=constant, where=spread > 0)
        if self.field.method.test != "randomization":
            # sd is itself an estimate, which matters most in the far tail where max-T decides.
            own = to_normal(own, self.field.freedom)
        return own

    def _count_max_t(self) -> Floats:
        """Single-step max-T: the resamples whose largest noise reaches a pair's |d| / sd."""
        spread = self.spread()
        largest, own = np.sort(self.largest_noise(spread)), self.standardized_leads(spread)
        return (len(largest) - np.searchsorted(largest, own)).astype(np.float64)

    def _count_signs(self, blocks: Blocks) -> tuple[Floats, Floats]:
        above, below = np.zeros((2, len(self.delta)))
        for pairs, _, differences in blocks:
            above[pairs] += _count(differences > self.tolerance[pairs, None])
            below[pairs] += _count(differences < -self.tolerance[pairs, None])
        return above, below

    def _swapped(self) -> Blocks:
        """d* when the two systems swap each unit with probability 1/2."""
        lanes, systems = self.field.lanes, len(self.field.entries)
        for resamples, sides in swaps(self.field):
            cells = (resamples.stop - resamples.start) * lanes[0].columns
            for pairs, a, others in _pair_blocks(systems, 4 * _CACHE_CELLS // cells):
                differences = [
                    lane.metric.score(stay[a] + move[others])
                    - lane.metric.score(stay[others] + move[a])
                    for lane, (stay, move) in zip(lanes, sides, strict=True)
                ]
                yield pairs, resamples, self.field.sign * np.mean(differences, axis=0)


def _pair_blocks(systems: int, step: int) -> Iterator[tuple[slice, int, slice]]:
    """Pair numbers, the higher placed system, and up to `step` of those below it."""
    done = 0
    for a in range(systems):
        for others in slices(systems, step, start=a + 1):
            width = others.stop - others.start
            yield slice(done, done + width), a, others
            done += width


def _count(mask: NDArray[np.bool_]) -> Floats:
    counts: Floats = np.bitwise_count(np.packbits(mask, axis=1)).sum(axis=1, dtype=np.float64)
    return counts
