"""The field is the systems to compare, after they have been checked, scored and put in order."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from scoring.errors import InputError
from scoring.inference.entries import Entry, ScoredTestSet
from scoring.inference.method import Method
from scoring.inference.units import Units, choose_units

if TYPE_CHECKING:
    from scoring.metrics import Metric

Floats = NDArray[np.float64]


@dataclass(frozen=True)
class Lane:
    """One test set of a field, ready to be resampled."""

    metric: Metric
    entries: list[Entry]  # of the systems that entered it, in the field's order
    units: Units
    draw: int  # Lanes with the same number get the same random numbers.
    entered: NDArray[np.bool_]  # for each system of the field
    stand_in: float | None  # the score of the others, if there are any

    @property
    def columns(self) -> int:
        """Return how many statistics each segment has."""
        return self.entries[0].shape[1] if self.entries else 0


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
    def stand_ins(self) -> list[float]:
        """Return what a missing system scores, for each lane that some system lacks."""
        return [lane.stand_in for lane in self.lanes if lane.stand_in is not None]

    @property
    def freedom(self) -> float:
        """Return the degrees of freedom of the lane that has the fewest."""
        return min(lane.units.freedom for lane in self.lanes)

    def require_finite(self, scores: Floats) -> None:
        """Refuse a system whose score, or row of scores, is infinite or not a number."""
        if np.isfinite(scores).all():
            return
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
    stand_in: float | None  # It is the score in `by_id` of the systems that lack the test set.


def line_up(
    test_sets: Sequence[ScoredTestSet], method: Method, *, missing_counts_as_worst: bool = False
) -> Field:
    """Check the systems, score them, and put them in order.

    Neither the order of the test sets nor that of their entries leaves a trace in the result.
    """
    _check_test_sets(test_sets, missing_counts_as_worst)
    ids = {entry.id for test_set in test_sets for entry in test_set.entries}
    plain_scores = sorted((_score(one, ids) for one in test_sets), key=_order_of_addition)
    # A system has the name that its first test set gives it.
    systems = {entry.id: entry for one in reversed(plain_scores) for entry in one.test_set.entries}
    mean_of = {
        entry.id: sum(scores.by_id[entry.id] for scores in plain_scores) / len(test_sets)
        for entry in systems.values()
    }
    sign = 1 if test_sets[0].metric.higher_is_better else -1
    best_first = sorted(
        systems.values(), key=lambda entry: (-sign * mean_of[entry.id], entry.name, entry.id)
    )
    means = np.array([mean_of[entry.id] for entry in best_first])
    field = Field(method, _lanes(plain_scores, best_first, method), best_first, means)
    field.require_finite(means)
    return field


def _score(test_set: ScoredTestSet, ids: set[str]) -> _PlainScores:
    by_id = {entry.id: entry.score(test_set.metric) for entry in test_set.entries}
    if by_id.keys() == ids:
        return _PlainScores(test_set, by_id, None)
    stand_in = test_set.stand_in
    return _PlainScores(test_set, dict.fromkeys(ids, stand_in) | by_id, stand_in)


def _order_of_addition(scores: _PlainScores) -> tuple[Any, ...]:
    """Order test sets by their content, since the rounding of a sum depends on its order."""
    names = sorted((entry.id, entry.name) for entry in scores.test_set.entries)
    return scores.test_set.sources, sorted(scores.by_id.items()), names


def _lanes(
    plain_scores: Sequence[_PlainScores], best_first: Sequence[Entry], method: Method
) -> list[Lane]:
    """Return a lane for each test set. Those with the same sources get one draw and its units."""
    test_sets = [scores.test_set for scores in plain_scores]
    sources_of_draw = sorted({test_set.sources for test_set in test_sets})
    units_of_draw = []
    for sources in sources_of_draw:
        sharing = [test_set for test_set in test_sets if test_set.sources == sources]
        units_of_draw.append(_shared_units(sharing, method))

    lanes = []
    for test_set, _, stand_in in plain_scores:
        entry_of = {entry.id: entry for entry in test_set.entries}
        entries = [entry_of[system.id] for system in best_first if system.id in entry_of]
        entered = np.array([system.id in entry_of for system in best_first], bool)
        draw = sources_of_draw.index(test_set.sources)
        lanes.append(Lane(test_set.metric, entries, units_of_draw[draw], draw, entered, stand_in))
    return lanes


def _shared_units(test_sets: Sequence[ScoredTestSet], method: Method) -> Units:
    """Return the units of test sets on the same segments.

    Where the test sets disagree on documents, those with the fewest, and so the largest, hold.
    """
    sizes = sorted({one.entries[0].shape[0] for one in test_sets if one.entries})
    if len(sizes) > 1:
        raise InputError(
            f"Test sets with the same sources have {sizes[0]:,} and {sizes[-1]:,} segments."
        )
    groupings = [list(one.documents) for one in test_sets if one.documents is not None]
    if any(ids != groupings[0] for ids in groupings[1:]):
        groupings.sort(key=lambda ids: (len(set(ids)), ids))
    documents = groupings[0] if groupings else None
    segments = sizes[0] if sizes else len(documents or ())
    return choose_units(method.unit, segments, documents)


def _check_test_sets(test_sets: Sequence[ScoredTestSet], may_be_missing: bool) -> None:
    if not test_sets:
        raise InputError("An overall ranking needs at least one test set.")
    metrics = sorted({test_set.metric.name for test_set in test_sets})
    if len(metrics) > 1:
        raise InputError(f"A mean needs one metric, but the test sets have {', '.join(metrics)}.")
    name_of = {entry.id: entry.name for test_set in test_sets for entry in test_set.entries}
    for test_set in test_sets:
        _check_entries(test_set.entries)
        absent = name_of.keys() - {entry.id for entry in test_set.entries}
        if absent and not may_be_missing:
            raise InputError(f"{name_of[min(absent)]} is missing from one of the test sets.")
        if absent and not test_set.entries:
            raise InputError("One of the test sets has no system, so it cannot count.")


def _check_entries(entries: Sequence[Entry]) -> None:
    for id_, count in Counter(entry.id for entry in entries).items():
        if count > 1:
            raise InputError(f"{count} systems have the id {id_!r}. Each needs its own.")
    shapes = [entry.shape for entry in entries]
    for entry, shape in zip(entries, shapes, strict=True):
        if len(shape) != 2 or 0 in shape:
            raise InputError(
                f"{entry.name}: statistics need a row for each segment, and at least one segment; "
                f"these have the shape {shape}."
            )
        if shape != shapes[0]:
            raise InputError(
                f"{entry.name} has statistics of shape {shape}, but {entries[0].name} has "
                f"{shapes[0]}. Systems must be scored on the same segments."
            )
        if not entry.is_finite:
            finite = np.isfinite(entry.statistics).all(axis=1)
            raise InputError(
                f"{entry.name}: the statistics of segment {finite.argmin() + 1} are not finite."
            )
