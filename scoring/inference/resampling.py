"""Every system's score on the same resamples, in bounded memory."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from scoring.errors import InputError
from scoring.inference.method import Method
from scoring.inference.units import Units, choose_units

if TYPE_CHECKING:
    from scoring.metrics import Metric

Floats = NDArray[np.float64]
Progress = Callable[[float], None]  # takes the share done, from 0 to 1

# Sizes in float64 cells: of the statistics held at once, and of a block of resamples.
_TABLE_CELLS = 1 << 24
_BLOCK_CELLS = 1 << 22


@dataclass(frozen=True)
class Entry:
    """One system. The id is unique; the name need not be."""

    id: str
    name: str
    statistics: NDArray[Any]  # segments x k


@dataclass(frozen=True)
class Field:
    """Entries best first, with what it takes to resample them."""

    metric: Metric
    method: Method
    units: Units
    entries: list[Entry]
    scores: Floats

    @property
    def sign(self) -> float:
        return 1.0 if self.metric.higher_is_better else -1.0


def line_up(
    metric: Metric, entries: Sequence[Entry], documents: Sequence[str] | None, method: Method
) -> Field:
    """Check the entries, and put them in an order that owes nothing to the order they came in."""
    _check(entries)
    segments = len(entries[0].statistics) if entries else len(documents or ())
    scores = {entry.id: float(metric.score(entry.statistics.sum(axis=0))) for entry in entries}
    sign = 1 if metric.higher_is_better else -1
    best_first = sorted(entries, key=lambda entry: (-sign * scores[entry.id], entry.name, entry.id))
    field = Field(
        metric,
        method,
        choose_units(method.unit, segments, documents),
        best_first,
        np.array([scores[entry.id] for entry in best_first]),
    )
    _require_finite(field, field.scores[:, None])
    return field


def bootstrap(field: Field, progress: Progress | None = None) -> Floats:
    """(systems x resamples) scores, each resample drawing the units with replacement."""
    replicates = np.empty((len(field.entries), field.method.resamples))
    for systems in _tables(field):
        for resamples, totals in _resampled_sums(field, systems):
            replicates[systems, resamples] = field.metric.score(totals)
            if progress:
                done = systems.start * field.method.resamples + len(totals) * resamples.stop
                progress(done / replicates.size)
    _require_finite(field, replicates)
    return replicates


def swaps(field: Field) -> Iterator[tuple[slice, Floats, Floats]]:
    """Blocks of resamples that toss a coin for each unit.

    Yields the sums over the units that stay and over those that change sides, both as
    (systems x resamples x k). A pair needs its two systems' sums at the same time, so here the
    tables are filled again for each block.
    """
    if not field.entries:
        return
    units, k = field.units.count, field.entries[0].statistics.shape[1]
    generator = np.random.default_rng([field.method.seed, 1])
    for resamples in slices(
        field.method.resamples, _BLOCK_CELLS // max(units, len(field.entries) * k)
    ):
        coins = np.rint(generator.random((resamples.stop - resamples.start, units)))
        stay, move = np.empty((2, len(field.entries), k, len(coins)))
        for systems in _tables(field):
            table = _unit_table(field, systems)
            move[systems] = _weigh(table, coins)
            stay[systems] = table.sum(axis=2, keepdims=True) - move[systems]
            del table  # or two would be held while the next is filled
        yield resamples, stay.transpose(0, 2, 1), move.transpose(0, 2, 1)


def slices(stop: int, step: int, start: int = 0) -> Iterator[slice]:
    step = max(1, step)
    return (slice(first, min(first + step, stop)) for first in range(start, stop, step))


def _tables(field: Field) -> Iterator[slice]:
    """Runs of systems whose statistics fit in memory together."""
    k = field.entries[0].statistics.shape[1] if field.entries else 0
    return slices(len(field.entries), _TABLE_CELLS // max(1, field.units.count * k))


def _resampled_sums(field: Field, systems: slice) -> Iterator[tuple[slice, Floats]]:
    """Starting again from the seed gives each table of systems the same resamples."""
    table = _unit_table(field, systems)
    height, k, units = table.shape
    generator = np.random.default_rng(field.method.seed)
    for resamples in slices(field.method.resamples, _BLOCK_CELLS // max(units, height * k)):
        counts = _draw_with_replacement(generator, resamples.stop - resamples.start, field.units)
        sums = _weigh(table, counts)
        sums *= units / field.units.drawn  # to the size of the test set, for a score that is a sum
        yield resamples, sums.transpose(0, 2, 1)


def _unit_table(field: Field, systems: slice) -> Floats:
    """(systems x k x units) statistics, rounded so that every resample's sum is exact.

    Exact sums are the same whatever order a BLAS adds them in, on any number of threads. No sum
    passes units * max|x|, so multiples of that bound / 2^52 add without rounding. Counts are such
    multiples already.
    """
    entries = field.entries[systems]
    table = np.empty((len(entries), entries[0].statistics.shape[1], field.units.count))
    for rows, entry in zip(table, entries, strict=True):
        rows[:] = field.units.sum(entry.statistics).T
        if entry.statistics.dtype.kind == "f":
            _, exponent = np.frexp(np.abs(rows).max(axis=1, keepdims=True) * field.units.count)
            rows[:] = np.ldexp(np.rint(np.ldexp(rows, 52 - exponent)), exponent - 52)
    return table


def _weigh(table: Floats, weights: Floats) -> Floats:
    """(systems x k x units) and (resamples x units) -> (systems x k x resamples)."""
    systems, k, units = table.shape
    return (table.reshape(-1, units) @ weights.T).reshape(systems, k, -1)


def _draw_with_replacement(generator: np.random.Generator, resamples: int, units: Units) -> Floats:
    counts = np.empty((resamples, units.count))
    # Counting a few rows at a time keeps the bins in the processor's cache.
    for rows in slices(resamples, (1 << 15) // units.count):
        height = rows.stop - rows.start
        drawn = generator.integers(units.count, size=(height, units.drawn))
        drawn += np.arange(height)[:, None] * units.count
        counts[rows] = np.bincount(drawn.ravel(), minlength=counts[rows].size).reshape(height, -1)
    return counts


def _check(entries: Sequence[Entry]) -> None:
    for id_, count in Counter(entry.id for entry in entries).items():
        if count > 1:
            raise InputError(f"{count} systems have the id {id_!r}. Each needs its own.")
    for entry in entries:
        shape, first = entry.statistics.shape, entries[0]
        if len(shape) != 2 or not all(shape):
            raise InputError(
                f"{entry.name}: statistics need a row for each segment, and at least one segment; "
                f"these have the shape {shape}."
            )
        if shape != first.statistics.shape:
            raise InputError(
                f"{entry.name} has statistics of shape {shape}, but {first.name} has "
                f"{first.statistics.shape}. Systems must be scored on the same segments."
            )
        finite = np.isfinite(entry.statistics).all(axis=1)
        if not finite.all():
            raise InputError(
                f"{entry.name}: the statistics of segment {finite.argmin() + 1} are not finite."
            )


def _require_finite(field: Field, scores: Floats) -> None:
    for entry, row in zip(field.entries, scores, strict=True):
        if not np.isfinite(row).all():
            raise InputError(
                f"{entry.name}: {field.metric.label} is not a finite number on the test set or on "
                "a resample of it, so it cannot be ranked."
            )
