"""Every system's score on the same resamples, in bounded memory."""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from scoring.inference.field import Field, Floats, Lane
from scoring.inference.method import Method
from scoring.inference.units import Units

Progress = Callable[[float], None]  # takes the share done, from 0 to 1
Table = NDArray[np.floating[Any]]  # systems x k x units
Sides = tuple[Floats, Floats]  # sums that stay and that change sides, as systems x resamples x k

# Sizes in cells: of the statistics held at once, and of a block of resamples.
_TABLE_CELLS = 1 << 24
_BLOCK_CELLS = 1 << 22
_EXACT_IN_FLOAT32 = 1 << 24


def bootstrap(field: Field, progress: Progress | None = None) -> Floats:
    """(systems x resamples) scores, each resample drawing the units with replacement."""
    replicates = np.zeros((len(field.entries), field.method.resamples))
    done = 0
    for lane in field.lanes:
        for systems in _tables(lane):
            for resamples, totals in _resampled_sums(lane, systems, field.method):
                scores = lane.metric.score(totals)
                replicates[systems, resamples] += scores
                done += scores.size
                if progress:
                    progress(done / (len(field.lanes) * replicates.size))
    replicates /= len(field.lanes)
    field.require_finite(replicates)
    return replicates


def swaps(field: Field) -> Iterator[tuple[slice, list[Sides]]]:
    """Blocks of resamples that toss a coin for each unit, with the sums for each lane.

    A pair needs its two systems' sums at the same time, so here the tables are filled again for
    each block.
    """
    if not field.entries:
        return
    generators = [np.random.default_rng([field.method.seed, 1, lane.draw]) for lane in field.lanes]
    columns = len(field.entries) * sum(lane.columns for lane in field.lanes)
    step = _BLOCK_CELLS // max(columns, *(lane.units.count for lane in field.lanes))
    for resamples in slices(field.method.resamples, step):
        count = resamples.stop - resamples.start
        lanes = zip(field.lanes, generators, strict=True)
        yield resamples, [_swapped_sums(lane, generator, count) for lane, generator in lanes]


def slices(stop: int, step: int, start: int = 0) -> Iterator[slice]:
    step = max(1, step)
    return (slice(first, min(first + step, stop)) for first in range(start, stop, step))


def _tables(lane: Lane) -> Iterator[slice]:
    """Runs of systems whose statistics fit in memory together."""
    return slices(len(lane.statistics), _TABLE_CELLS // max(1, lane.units.count * lane.columns))


def _resampled_sums(lane: Lane, systems: slice, method: Method) -> Iterator[tuple[slice, Floats]]:
    """Starting again from the seed gives each table of systems the same resamples."""
    table = _unit_table(lane, systems)
    height, k, units = table.shape
    generator = np.random.default_rng([method.seed, 0, lane.draw])
    for resamples in slices(method.resamples, _BLOCK_CELLS // max(units, height * k)):
        shape = resamples.stop - resamples.start, units
        counts = np.empty(shape, table.dtype)
        _draw_with_replacement(generator, lane.units, counts)
        sums = _weigh(table, counts)
        if lane.units.drawn < units:  # back to the test set's size, for a score that is a sum
            sums *= units / lane.units.drawn
        yield resamples, sums.transpose(0, 2, 1)


def _swapped_sums(lane: Lane, generator: np.random.Generator, resamples: int) -> Sides:
    coins = np.rint(generator.random((resamples, lane.units.count)))
    stay, move = np.empty((2, len(lane.statistics), lane.columns, resamples))
    for systems in _tables(lane):
        table = _unit_table(lane, systems)
        move[systems] = _weigh(table, coins.astype(table.dtype, copy=False))
        stay[systems] = table.sum(axis=2, keepdims=True, dtype=np.float64) - move[systems]
        del table  # or two would be held while the next is filled
    return stay.transpose(0, 2, 1), move.transpose(0, 2, 1)


def _unit_table(lane: Lane, systems: slice) -> Table:
    """Statistics by unit, rounded so that every resample's sum is exact.

    Exact sums are the same whatever order a BLAS adds them in, on any number of threads. No sum
    passes units * max|x|, so multiples of that bound / 2^52 add without rounding. Counts are such
    multiples already, and small ones add as exactly in float32, at twice the speed.
    """
    chosen = lane.statistics[systems]
    dtype = np.float32 if all(map(_are_small_counts, chosen)) else np.float64
    table: Table = np.empty((len(chosen), lane.columns, lane.units.count), dtype)
    for rows, statistics in zip(table, chosen, strict=True):
        rows[:] = lane.units.sum(statistics).T
        if statistics.dtype.kind == "f":
            _, exponent = np.frexp(np.abs(rows).max(axis=1, keepdims=True) * lane.units.count)
            rows[:] = np.ldexp(np.rint(np.ldexp(rows, 52 - exponent)), exponent - 52)
    return table


def _are_small_counts(statistics: NDArray[Any]) -> bool:
    return bool(
        statistics.dtype.kind in "iu"
        and statistics.min() >= 0
        and statistics.sum(axis=0).max() < _EXACT_IN_FLOAT32 / 2
    )


def _weigh(table: Table, weights: Table) -> Floats:
    """(systems x k x units) and (resamples x units) -> (systems x k x resamples)."""
    systems, k, units = table.shape
    sums: Table = table.reshape(-1, units) @ weights.T
    # Counts only add up, so a sum that ends below the limit was exact all the way.
    if sums.dtype == np.float32 and sums.max() >= _EXACT_IN_FLOAT32:
        sums = table.reshape(-1, units) @ weights.T.astype(np.float64)
    return sums.astype(np.float64, copy=False).reshape(systems, k, -1)


def _draw_with_replacement(generator: np.random.Generator, units: Units, counts: Table) -> None:
    # Counting a few rows at a time keeps the bins in the processor's cache.
    for rows in slices(len(counts), (1 << 15) // units.count):
        height = rows.stop - rows.start
        drawn = generator.integers(units.count, size=(height, units.drawn))
        drawn += np.arange(height)[:, None] * units.count
        counts[rows] = np.bincount(drawn.ravel(), minlength=counts[rows].size).reshape(height, -1)
