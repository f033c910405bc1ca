"""The field is the systems to compare, after they have been checked, scored and put in order."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from scoring.errors import InputError
from scoring.inference.averaging import DomainMap, Domains
from scoring.inference.entries import Entry, ScoredTestSet
from scoring.inference.lanes import CommonSources, Lane, make_lanes
from scoring.inference.method import Method
from scoring.inference.units import Units

if TYPE_CHECKING:
    from scoring.metrics import Metric

Floats = NDArray[np.float64]


@dataclass(frozen=True)
class Field:
    """The systems, best first by their mean score over the test sets, with the lanes of each."""

    method: Method
    lanes: list[Lane]
    entries: list[Entry]
    scores: Floats
    sources: list[CommonSources]

    @property
    def test_sets(self) -> list[ScoredTestSet]:
        return [test_set for common in self.sources for test_set in common.test_sets]

    @property
    def domain_maps(self) -> list[DomainMap]:
        """Return the domains of each test set that is averaged by domain."""
        return [test_set.domain_map for test_set in self.test_sets if test_set.domain_map]

    @property
    def segments(self) -> int:
        """Return how many segments are resampled."""
        return sum(units.segments for units in self.draws)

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


def line_up(
    test_sets: Sequence[ScoredTestSet], method: Method, *, missing_counts_as_worst: bool = False
) -> Field:
    """Check the systems, score them, and put them in order.

    Neither the order of the test sets nor that of their entries leaves a trace in the result.
    """
    _check_test_sets(test_sets, missing_counts_as_worst)
    test_sets = [test_set.under(method) for test_set in test_sets]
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
    in_order = [scores.test_set for scores in plain_scores]
    sources = [
        CommonSources.of([one for one in in_order if one.sources == key], method)
        for key in sorted({one.sources for one in in_order})
    ]
    field = Field(method, make_lanes(in_order, best_first, sources), best_first, means, sources)
    field.require_finite(means)
    return field


def _score(test_set: ScoredTestSet, ids: set[str]) -> _PlainScores:
    by_id = {entry.id: test_set.score(entry) for entry in test_set.entries}
    if by_id.keys() == ids:
        return _PlainScores(test_set, by_id)
    return _PlainScores(test_set, dict.fromkeys(ids, test_set.stand_in) | by_id)


def _order_of_addition(scores: _PlainScores) -> tuple[Any, ...]:
    """Order test sets by their content, since the rounding of a sum depends on its order."""
    names = sorted((entry.id, entry.name) for entry in scores.test_set.entries)
    return scores.test_set.sources, sorted(scores.by_id.items()), names


def _check_test_sets(test_sets: Sequence[ScoredTestSet], may_be_missing: bool) -> None:
    if not test_sets:
        raise InputError("An overall ranking needs at least one test set.")
    metrics = sorted({test_set.metric.name for test_set in test_sets})
    if len(metrics) > 1:
        raise InputError(f"A mean needs one metric, but the test sets have {', '.join(metrics)}.")
    name_of = {entry.id: entry.name for test_set in test_sets for entry in test_set.entries}
    for test_set in test_sets:
        _check_entries(test_set.entries)
        check_domains(test_set.domains, test_set.entries)
        absent = name_of.keys() - {entry.id for entry in test_set.entries}
        if absent and not may_be_missing:
            raise InputError(f"{name_of[min(absent)]} is missing from one of the test sets.")
        if absent and not test_set.entries:
            raise InputError("One of the test sets has no system, so it cannot count.")


def check_domains(domains: Domains, entries: Sequence[Entry]) -> None:
    """Refuse domains that are not one for each of the entries' segments."""
    if domains is None or not entries:
        return
    given = len(domains.numbers if isinstance(domains, DomainMap) else domains)
    if given != entries[0].shape[0]:
        raise InputError(
            f"There are {given:,} domains for {entries[0].shape[0]:,} segments. "
            "Give the domain of each segment."
        )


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
