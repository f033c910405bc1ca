"""Every system is scored on the same resamples, in bounded memory."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from scoring.inference.field import Field, Floats
from scoring.inference.lanes import Lane
from scoring.inference.method import Method

Progress = Callable[[float], None]  # It takes the share done, from 0 to 1.
Table = NDArray[np.floating[Any]]  # systems x k x units

# These are sizes in cells: of the statistics held at once, of a block of resamples, of a
# block that stays in the processor's cache, and of the largest draw that is kept for next time.
_TABLE_CELLS = 1 << 24
_BLOCK_CELLS = 1 << 22
CACHE_CELLS = 1 << 15
_KEPT_DRAW_CELLS = 1 << 21
_EXACT_IN_FLOAT32 = 1 << 24
_FLOAT64_BITS = 52
# Each kind of resampling has a stream of random numbers of its own.
_BOOTSTRAP_STREAM, _SWAP_STREAM = 0, 1


class SwappedSums(NamedTuple):
    """The sums over the units that a system keeps, and over those that it gives to its rival.

    Both are `systems x resamples x k`.
    """

    kept: Floats
    given: Floats


def bootstrap(field: Field, progress: Progress | None = None) -> Floats:
    """Return `systems x resamples` scores. Each resample draws the units with replacement."""
    replicates = np.zeros((len(field.entries), field.method.resamples))
    done = 0

    def advance(cells: int) -> None:
        nonlocal done
        done += cells
        if progress and cells:
            progress(done / (len(field.lanes) * replicates.size))

    for lane in field.lanes:
        if lane.stand_in is not None:
            replicates[~lane.entered] += lane.weight * lane.stand_in
            advance((len(replicates) - len(lane.entries)) * field.method.resamples)
        places = np.flatnonzero(lane.entered).tolist()
        for system, scores in _scores_of_lane(lane, field.method, advance):
            replicates[places[system]] += lane.weight * scores
    replicates /= len(field.test_sets)
    field.require_finite(replicates)
    return replicates


def _scores_of_lane(
    lane: Lane, method: Method, advance: Callable[[int], None]
) -> Iterator[tuple[int, Floats]]:
    """Yield each system's number in the lane, with its score on each resample.

    Only those systems are resampled that do not recall their scores on these very resamples.
    """
    draws = method.seed, method.resamples, lane.draw, lane.units.digest
    new = []
    for system, entry in enumerate(lane.entries):
        recalled = entry.recall(draws)
        if recalled is None:
            new.append(system)
        else:
            yield system, recalled
    advance((len(lane.entries) - len(new)) * method.resamples)
    rest = replace(lane, entries=[lane.entries[system] for system in new])
    for systems in _tables(rest):
        scores = np.empty((systems.stop - systems.start, method.resamples))
        for resamples, totals in _resampled_sums(rest, systems, method):
            scores[:, resamples] = lane.metric.score(totals)
            advance(scores[:, resamples].size)
        for system, own in zip(new[systems], scores, strict=True):
            lane.entries[system].remember(draws, own.copy())  # A view would keep all rows alive.
            yield system, own


def swaps(field: Field) -> Iterator[tuple[slice, list[SwappedSums]]]:
    """Yield blocks of resamples that toss a coin for each unit, with the sums for each lane.

    A pair needs its two systems' sums at the same time, so here the tables are filled again for
    each block.
    """
    if not field.entries:
        return
    generators = [
        np.random.default_rng([field.method.seed, _SWAP_STREAM, lane.draw]) for lane in field.lanes
    ]
    columns = len(field.entries) * sum(lane.columns for lane in field.lanes)
    most_units = max(lane.units.count for lane in field.lanes)
    for resamples in slices(field.method.resamples, _BLOCK_CELLS // max(columns, most_units)):
        count = resamples.stop - resamples.start
        lanes = zip(field.lanes, generators, strict=True)
        yield resamples, [_swapped_sums(lane, generator, count) for lane, generator in lanes]


def quantiles(replicates: Floats, shares: Sequence[float]) -> Floats:
    """Return each row's quantiles as `shares x rows`, equal to `np.quantile`'s to the last bit.

    That function imports `numpy.ma`, which takes longer than a small ranking does.
    """
    in_order = np.sort(replicates, axis=1).T
    places = (len(in_order) - 1) * np.array(shares)
    below = np.floor(places).astype(np.intp)
    low, high = in_order[below], in_order[np.minimum(below + 1, len(in_order) - 1)]
    part = (places - below)[:, None]
    from_low, from_high = low + (high - low) * part, high - (high - low) * (1 - part)
    return np.asarray(np.where(part < 0.5, from_low, from_high))


def slices(stop: int, step: int, start: int = 0) -> Iterator[slice]:
    """Cut a range into slices of `step` items, or of one item if `step` is 0."""
    step = max(1, step)
    return (slice(first, min(first + step, stop)) for first in range(start, stop, step))


def _tables(lane: Lane) -> Iterator[slice]:
    """Return runs of systems whose statistics fit in memory together."""
    return slices(len(lane.entries), _TABLE_CELLS // max(1, lane.units.count * lane.columns))


def _resampled_sums(lane: Lane, systems: slice, method: Method) -> Iterator[tuple[slice, Floats]]:
    """Yield blocks of resamples, with these systems' sums as `systems x resamples x k`.

    Starting again from the seed gives each run of systems the same resamples.
    """
    table = _unit_table(lane, systems)
    system_count, columns, units = table.shape
    seed = method.seed, _BOOTSTRAP_STREAM, lane.draw
    generator = np.random.default_rng(seed)
    for resamples in slices(method.resamples, _BLOCK_CELLS // max(units, system_count * columns)):
        shape = resamples.stop - resamples.start, units
        if shape[0] == method.resamples and method.resamples * units <= _KEPT_DRAW_CELLS:
            counts = _whole_draw(seed, shape, lane.units.drawn).astype(table.dtype)
        else:
            counts = np.empty(shape, table.dtype)
            _draw_with_replacement(generator, lane.units.drawn, counts)
        sums = _weigh(table, counts)
        if lane.units.drawn < units:
            # A score that is a plain sum needs the sums at the size of the test set.
            sums *= units / lane.units.drawn
        yield resamples, sums.transpose(0, 2, 1)


def _swapped_sums(lane: Lane, generator: np.random.Generator, resamples: int) -> SwappedSums:
    coins = np.rint(generator.random((resamples, lane.units.count)))
    kept, given = np.empty((2, len(lane.entries), lane.columns, resamples))
    for systems in _tables(lane):
        table = _unit_table(lane, systems)
        given[systems] = _weigh(table, coins.astype(table.dtype, copy=False))
        kept[systems] = table.sum(axis=2, keepdims=True, dtype=np.float64) - given[systems]
        del table  # Otherwise two tables would be held while the next is filled.
    return SwappedSums(kept.transpose(0, 2, 1), given.transpose(0, 2, 1))


def _unit_table(lane: Lane, systems: slice) -> Table:
    """Return the statistics by unit, rounded so that every resample's sum is exact.

    Exact sums are the same whatever order a BLAS adds them in, on any number of threads. No sum
    passes units * max|x|, so multiples of that bound / 2^52 add without rounding. Counts are such
    multiples already, and small ones add as exactly in float32, at twice the speed.
    """
    chosen = [entry.statistics for entry in lane.entries[systems]]
    dtype = np.float32 if all(map(_are_small_counts, chosen)) else np.float64
    table: Table = np.empty((len(chosen), lane.columns, lane.units.count), dtype)
    for rows, statistics in zip(table, chosen, strict=True):
        rows[:] = lane.units.sum(statistics).T
        if statistics.dtype.kind == "f":
            _, exponent = np.frexp(np.abs(rows).max(axis=1, keepdims=True) * lane.units.count)
            multiples = np.rint(np.ldexp(rows, _FLOAT64_BITS - exponent))
            rows[:] = np.ldexp(multiples, exponent - _FLOAT64_BITS)
    return table


def _are_small_counts(statistics: NDArray[Any]) -> bool:
    return bool(
        statistics.dtype.kind in "iu"
        and statistics.min() >= 0
        and statistics.sum(axis=0).max() < _EXACT_IN_FLOAT32 / 2
    )


def _weigh(table: Table, weights: Table) -> Floats:
    """Sum the table's units by `resamples x units` weights, giving `systems x k x resamples`."""
    systems, columns, units = table.shape
    sums: Table = table.reshape(-1, units) @ weights.T
    # Counts only add up, so a sum that ends below the limit was exact all the way.
    if sums.dtype == np.float32 and sums.max() >= _EXACT_IN_FLOAT32:
        sums = table.reshape(-1, units) @ weights.T.astype(np.float64)
    return sums.astype(np.float64, copy=False).reshape(systems, columns, -1)


@lru_cache(32)
def _whole_draw(seed: tuple[int, ...], shape: tuple[int, int], drawn: int) -> NDArray[np.uint8]:
    """Return all resamples of a small draw. Every metric needs the same, and they are slow to make.

    A unit is drawn once on average, and 256 times with a chance below 1 in 10^500.
    """
    counts = np.empty(shape, np.uint8)
    _draw_with_replacement(np.random.default_rng(seed), drawn, counts)
    return counts


def _draw_with_replacement(generator: np.random.Generator, size: int, counts: NDArray[Any]) -> None:
    """Fill `counts`, which is `resamples x units`, with how often each is among `size` drawn."""
    units = counts.shape[1]
    for rows in slices(len(counts), CACHE_CELLS // units):
        height = rows.stop - rows.start
        drawn = generator.integers(units, size=(height, size))
        # Each row gets bins of its own, so that one call counts them all.
        drawn += np.arange(height)[:, None] * units
        counts[rows] = np.bincount(drawn.ravel(), minlength=counts[rows].size).reshape(height, -1)
