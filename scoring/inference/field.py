"""The field is the systems to compare, after they have been checked, scored and put in order."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from scoring.errors import InputError
from scoring.inference.method import Method
from scoring.inference.units import Units, choose_units

if TYPE_CHECKING:
    from scoring.metrics import Metric

Floats = NDArray[np.float64]


@dataclass(frozen=True)
class Entry:
    """One system. The id is unique; the name need not be."""

    id: str
    name: str
    statistics: NDArray[Any]  # segments x k


@dataclass(frozen=True)
class ScoredTestSet:
    """One test set of an overall ranking. Every test set has entries with the same ids.

    `sources` is any key. Test sets with equal keys have the same segments in the same order, and
    are resampled by one draw; others are drawn apart.
    """

    metric: Metric
    entries: Sequence[Entry]
    sources: str
    documents: Sequence[str] | None = None


@dataclass(frozen=True)
class Lane:
    """One test set of a field, ready to be resampled."""

    metric: Metric
    statistics: list[NDArray[Any]]  # The systems are in the field's order.
    units: Units
    draw: int  # Lanes with the same number get the same random numbers.

    @property
    def columns(self) -> int:
        """Return how many statistics each segment has."""
        return self.statistics[0].shape[1] if self.statistics else 0


@dataclass(frozen=True)
class Field:
    """The systems, best first by their mean score over the test sets, with a lane for each set."""

    method: Method
    lanes: list[Lane]
    entries: list[Entry]
    scores: Floats

    @property
    def metric(self) -> Metric:
        return self.lanes[0].metric

    @property
    def sign(self) -> float:
        """Return the factor that makes the better of two scores the larger."""
        return 1.0 if self.metric.higher_is_better else -1.0

    @property
    def draws(self) -> list[Units]:
        """Return the units of each draw. Lanes that share a draw count once."""
        return list({lane.draw: lane.units for lane in self.lanes}.values())

    @property
    def freedom(self) -> float:
        """Return the degrees of freedom of the lane that has the fewest."""
        return min(lane.units.freedom for lane in self.lanes)

    def require_finite(self, scores: Floats) -> None:
        """Refuse a system whose score, or row of scores, is infinite or not a number."""
        for entry, row in zip(self.entries, scores, strict=True):
            if not np.isfinite(row).all():
                raise InputError(
                    f"{entry.name}: {self.metric.label} is not a finite number on the test set or "
                    "on a resample of it, so it cannot be ranked."
                )


class _PlainScores(NamedTuple):
    """Each system's score, by its id, on one test set as it is, without resampling."""

    test_set: ScoredTestSet
    by_id: dict[str, float]


def line_up(test_sets: Sequence[ScoredTestSet], method: Method) -> Field:
    """Check the systems, score them, and put them in order.

    Neither the order of the test sets nor that of their entries leaves a trace in the result.
    """
    _check_test_sets(test_sets)
    plain_scores = sorted(map(_score, test_sets), key=_order_of_addition)
    test_sets = [scores.test_set for scores in plain_scores]
    first = test_sets[0]
    mean_of = {
        entry.id: sum(scores.by_id[entry.id] for scores in plain_scores) / len(test_sets)
        for entry in first.entries
    }
    sign = 1 if first.metric.higher_is_better else -1
    best_first = sorted(
        first.entries, key=lambda entry: (-sign * mean_of[entry.id], entry.name, entry.id)
    )
    means = np.array([mean_of[entry.id] for entry in best_first])
    field = Field(method, _lanes(test_sets, best_first, method), best_first, means)
    field.require_finite(means)
    return field


def _score(test_set: ScoredTestSet) -> _PlainScores:
    by_id = {
        entry.id: float(test_set.metric.score(entry.statistics.sum(axis=0)))
        for entry in test_set.entries
    }
    return _PlainScores(test_set, by_id)


def _order_of_addition(scores: _PlainScores) -> tuple[Any, ...]:
    """Order test sets by their content, since the rounding of a sum depends on its order."""
    names = sorted((entry.id, entry.name) for entry in scores.test_set.entries)
    return scores.test_set.sources, sorted(scores.by_id.items()), names


def _lanes(
    test_sets: Sequence[ScoredTestSet], best_first: Sequence[Entry], method: Method
) -> list[Lane]:
    """Return a lane for each test set. Those with the same sources get one draw and its units."""
    sources_of_draw = sorted({test_set.sources for test_set in test_sets})
    units_of_draw = []
    for sources in sources_of_draw:
        sharing = [test_set for test_set in test_sets if test_set.sources == sources]
        units_of_draw.append(_shared_units(sharing, method))

    lanes = []
    for test_set in test_sets:
        statistics_of = {entry.id: entry.statistics for entry in test_set.entries}
        statistics = [statistics_of[entry.id] for entry in best_first]
        draw = sources_of_draw.index(test_set.sources)
        lanes.append(Lane(test_set.metric, statistics, units_of_draw[draw], draw))
    return lanes


def _shared_units(test_sets: Sequence[ScoredTestSet], method: Method) -> Units:
    """Return the units of test sets on the same segments.

    Where the test sets disagree on documents, those with the fewest, and so the largest, hold.
    """
    sizes = sorted({len(one.entries[0].statistics) for one in test_sets if one.entries})
    if len(sizes) > 1:
        raise InputError(
            f"Test sets with the same sources have {sizes[0]:,} and {sizes[-1]:,} segments."
        )
    groupings = [list(one.documents) for one in test_sets if one.documents is not None]
    documents = min(groupings, key=lambda ids: (len(set(ids)), ids), default=None)
    segments = sizes[0] if sizes else len(documents or ())
    return choose_units(method.unit, segments, documents)


def _check_test_sets(test_sets: Sequence[ScoredTestSet]) -> None:
    if not test_sets:
        raise InputError("An overall ranking needs at least one test set.")
    metrics = sorted({test_set.metric.name for test_set in test_sets})
    if len(metrics) > 1:
        raise InputError(f"A mean needs one metric, but the test sets have {', '.join(metrics)}.")
    name_of = {entry.id: entry.name for test_set in test_sets for entry in test_set.entries}
    for test_set in test_sets:
        _check_entries(test_set.entries)
        missing = name_of.keys() - {entry.id for entry in test_set.entries}
        if missing:
            raise InputError(f"{name_of[min(missing)]} is missing from one of the test sets.")


def _check_entries(entries: Sequence[Entry]) -> None:
    for id_, count in Counter(entry.id for entry in entries).items():
        if count > 1:
            raise InputError(f"{count} systems have the id {id_!r}. Each needs its own.")
    for entry in entries:
        shape, first = entry.statistics.shape, entries[0]
        if len(shape) != 2 or 0 in shape:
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
