"""A lane is what is resampled and scored as one: a test set, or one of its domains."""

from __future__ import annotations

import hashlib
from collections import Counter
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from scoring.errors import InputError
from scoring.inference.averaging import Rows
from scoring.inference.entries import Entry, ScoredTestSet
from scoring.inference.method import Method
from scoring.inference.units import Units, choose_units

if TYPE_CHECKING:
    from scoring.metrics import Metric

# With this many units of its own, among twice as many, a lane finds some in every resample.
_NEVER_ALL_MISSED = 30


@dataclass(frozen=True)
class Lane:
    """One test set of a field, or one of its domains, ready to be resampled."""

    metric: Metric
    entries: list[Entry]  # of the systems that entered it, in the field's order
    units: Units
    draw: int  # Lanes with the same number get the same random numbers.
    entered: NDArray[np.bool_]  # for each system of the field
    stand_in: float | None  # the score of the others, if there are any
    test_set: int  # the number of the test set that it is, or is a domain of
    weight: float  # its share in the score on that test set
    is_domain: bool

    @property
    def columns(self) -> int:
        """Return how many statistics each segment has."""
        return self.entries[0].shape[1] if self.entries else 0


@dataclass(frozen=True)
class CommonSources:
    """The test sets that have the same segments, and the units by which those are resampled."""

    test_sets: Sequence[ScoredTestSet]
    documents: Sequence[str] | None
    units: Units

    @classmethod
    def of(cls, test_sets: Sequence[ScoredTestSet], method: Method) -> CommonSources:
        """Where the test sets disagree on documents, the fewest, and so the largest, hold."""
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
        return cls(test_sets, documents, choose_units(method.unit, segments, documents))

    def units_of(self, rows: Rows) -> Units:
        """Return the units of some of the segments. They are of the same kind as those of all."""
        ids = None if self.documents is None else [self.documents[row] for row in rows.tolist()]
        return choose_units(self.units.kind, len(rows), ids)

    def rows_to_draw(self, domain: str, own: Rows) -> Rows:
        """Return the segments that any of the test sets has in the domain, so as to share a draw.

        One that lacks too many units is drawn alone, as a resample could hold none of its own.
        """
        maps = [one.domain_map for one in self.test_sets if one.domain_map]
        union = np.unique(np.concatenate([one.rows.get(domain, own) for one in maps]))
        if len(union) == len(own):
            return own
        own_units, all_units = self.units_of(own).count, self.units_of(union).count
        has_enough = own_units >= min(all_units, max(_NEVER_ALL_MISSED, all_units / 2))
        return union if has_enough else own

    @property
    def documents_in_several_domains(self) -> int:
        """Return how many documents lie in more than one domain, if documents are the unit."""
        if self.documents is None or self.units.kind != "document":
            return 0
        most = 0
        for domain_map in filter(None, (one.domain_map for one in self.test_sets)):
            numbered = set(zip(self.documents, domain_map.numbers.tolist(), strict=True))
            domains_of = Counter(document for document, number in numbered if number >= 0)
            most = max(most, sum(count > 1 for count in domains_of.values()))
        return most


class _DomainEntry(Entry):
    """A system in one domain. The entry for the whole test set remembers on its behalf."""

    _whole: Entry
    _stretch: _Stretch

    def __init__(self, whole: Entry, stretch: _Stretch) -> None:
        # An `Entry` is frozen.
        vars(self).update(id=whole.id, name=whole.name, _whole=whole, _stretch=stretch)

    @property
    def statistics(self) -> NDArray[Any]:
        statistics = self._whole.statistics[self._stretch.rows]
        statistics[self._stretch.foreign] = 0
        return statistics

    @property
    def shape(self) -> tuple[int, ...]:
        return len(self._stretch.rows), self._whole.shape[1]

    def recall(self, what: Hashable) -> Any:
        return self._whole.recall((self._stretch.digest, what))

    def remember(self, what: Hashable, value: object) -> None:
        self._whole.remember((self._stretch.digest, what), value)


class _Stretch(NamedTuple):
    """The segments that are drawn for one domain."""

    rows: Rows
    foreign: NDArray[np.bool_]  # those that only other test sets have, which count for nothing
    digest: bytes


class _LanePlan(NamedTuple):
    """A lane before its draw has a number. Lanes with the same key share the draw."""

    key: tuple[Hashable, ...]
    units: Units
    stretch: _Stretch | None = None


def make_lanes(
    test_sets: Sequence[ScoredTestSet],
    best_first: Sequence[Entry],
    sources: Sequence[CommonSources],
) -> list[Lane]:
    """Return the lanes of each test set in turn."""
    common = {one.test_sets[0].sources: one for one in sources}
    plans = [list(_plans(test_set, common[test_set.sources])) for test_set in test_sets]
    keys = sorted({plan.key for own in plans for plan in own})
    draw_of = {key: number for number, key in enumerate(keys)}

    lanes = []
    for number, (test_set, own) in enumerate(zip(test_sets, plans, strict=True)):
        entry_of = {entry.id: entry for entry in test_set.entries}
        entries = [entry_of[system.id] for system in best_first if system.id in entry_of]
        entered = np.array([system.id in entry_of for system in best_first], bool)
        stand_in = None if entered.all() else test_set.stand_in
        lanes += [
            Lane(
                test_set.metric,
                [_DomainEntry(entry, stretch) for entry in entries] if stretch else entries,
                units,
                draw_of[key],
                entered,
                stand_in,
                test_set=number,
                weight=1 / len(own),
                is_domain=stretch is not None,
            )
            for key, units, stretch in own
        ]
    return lanes


def _plans(test_set: ScoredTestSet, common: CommonSources) -> Iterator[_LanePlan]:
    if test_set.domain_map is None:
        yield _LanePlan((test_set.sources,), common.units)
        return
    for domain, own in test_set.domain_map.rows.items():
        rows = common.rows_to_draw(domain, own)
        drawn = hashlib.sha256(rows.tobytes()).digest()
        stretch = _Stretch(
            rows, ~np.isin(rows, own), hashlib.sha256(drawn + own.tobytes()).digest()
        )
        # The key holds no name, so that renaming a domain changes no number.
        yield _LanePlan((test_set.sources, int(rows[0]), drawn), common.units_of(rows), stretch)
