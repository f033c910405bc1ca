"""The systems to compare: checked, scored and put in order."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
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


@dataclass(frozen=True)
class Entry:
    """One system. The id is unique; the name need not be."""

    id: str
    name: str
    statistics: NDArray[Any]  # segments x k


@dataclass(frozen=True)
class ScoredTestSet:
    """One test set of an overall ranking. Every part has entries with the same ids.

    `sources` is any key. Parts with equal keys have the same segments in the same order, and are
    resampled by one draw; others are drawn apart.
    """

    metric: Metric
    entries: Sequence[Entry]
    sources: str
    documents: Sequence[str] | None = None


@dataclass(frozen=True)
class Lane:
    """A part, ready to resample."""

    metric: Metric
    statistics: list[NDArray[Any]]  # in the field's order
    units: Units
    draw: int  # lanes with the same number get the same random numbers

    @property
    def columns(self) -> int:
        return self.statistics[0].shape[1] if self.statistics else 0


@dataclass(frozen=True)
class Field:
    """Entries best first by their mean score over the lanes."""

    method: Method
    lanes: list[Lane]
    entries: list[Entry]
    scores: Floats

    @property
    def metric(self) -> Metric:
        return self.lanes[0].metric

    @property
    def sign(self) -> float:
        return 1.0 if self.metric.higher_is_better else -1.0

    @property
    def draws(self) -> list[Units]:
        return list({lane.draw: lane.units for lane in self.lanes}.values())

    @property
    def freedom(self) -> float:
        return min(lane.units.freedom for lane in self.lanes)

    def require_finite(self, scores: Floats) -> None:
        for entry, row in zip(self.entries, scores, strict=True):
            if not np.isfinite(row).all():
                raise InputError(
                    f"{entry.name}: {self.metric.label} is not a finite number on the test set or "
                    "on a resample of it, so it cannot be ranked."
                )


def line_up(parts: Sequence[ScoredTestSet], method: Method) -> Field:
    """Neither the order of the parts nor that of their entries leaves a trace in the result."""
    _check_parts(parts)
    scored = sorted(((part, _scores(part)) for part in parts), key=_order_of_addition)
    first = scored[0][0]
    mean = {e.id: sum(scores[e.id] for _, scores in scored) / len(parts) for e in first.entries}
    sign = 1 if first.metric.higher_is_better else -1
    entries = sorted(first.entries, key=lambda e: (-sign * mean[e.id], e.name, e.id))

    keys = sorted({part.sources for part in parts})
    units = [_shared_units([p for p in parts if p.sources == key], method) for key in keys]
    lanes = []
    for part, _ in scored:
        by_id = {entry.id: entry.statistics for entry in part.entries}
        draw = keys.index(part.sources)
        lanes.append(Lane(part.metric, [by_id[entry.id] for entry in entries], units[draw], draw))
    field = Field(method, lanes, entries, np.array([mean[entry.id] for entry in entries]))
    field.require_finite(field.scores)
    return field


def _scores(part: ScoredTestSet) -> dict[str, float]:
    return {e.id: float(part.metric.score(e.statistics.sum(axis=0))) for e in part.entries}


def _order_of_addition(scored: tuple[ScoredTestSet, dict[str, float]]) -> tuple[Any, ...]:
    part, scores = scored
    return part.sources, sorted(scores.items()), sorted((e.id, e.name) for e in part.entries)


def _shared_units(parts: Sequence[ScoredTestSet], method: Method) -> Units:
    """Where parts on the same segments disagree on documents, the largest documents hold."""
    sizes = sorted({len(part.entries[0].statistics) for part in parts if part.entries})
    if len(sizes) > 1:
        raise InputError(
            f"Test sets with the same sources have {sizes[0]:,} and {sizes[-1]:,} segments."
        )
    groupings = [list(part.documents) for part in parts if part.documents is not None]
    documents = min(groupings, key=lambda ids: (len(set(ids)), ids), default=None)
    return choose_units(method.unit, sizes[0] if sizes else len(documents or ()), documents)


def _check_parts(parts: Sequence[ScoredTestSet]) -> None:
    if not parts:
        raise InputError("An overall ranking needs at least one test set.")
    if len(names := sorted({part.metric.name for part in parts})) > 1:
        raise InputError(f"A mean needs one metric, but the test sets have {', '.join(names)}.")
    everyone = {entry.id: entry.name for part in parts for entry in part.entries}
    for part in parts:
        _check_entries(part.entries)
        if missing := everyone.keys() - {entry.id for entry in part.entries}:
            raise InputError(f"{everyone[min(missing)]} is missing from one of the test sets.")


def _check_entries(entries: Sequence[Entry]) -> None:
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
