"""The tested pairs of a ranking. They grow with the square of the systems, so they stay arrays."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, fields
from itertools import compress
from typing import Any, Protocol, Self, overload

import numpy as np
from numpy.typing import ArrayLike, NDArray

# A record for each pair, in the order of `numpy.triu_indices`. `a` and `b` are places in the
# ranking, from 0. The other columns are the numbers of a `Pair`, or of a `RatedPair`.
PairTable = NDArray[Any]

# Python's objects are made for this many pairs at a time, which holds up no other thread for long.
PAIRS_AT_ONCE = 1000

_NAMES_AND_IDS = ("a", "b", "a_id", "b_id")
_COLUMN_TYPES = {"significant": bool, "disagrees": bool, "segments": int}


@dataclass(frozen=True)
class Pair:
    """The comparison of two systems, of which `a` is the higher placed.

    `delta` is the lead of `a`, so it is never negative, even for TER.
    """

    a: str
    b: str
    a_id: str
    b_id: str
    delta: float
    wins: float  # share of the resamples in which `a` is better
    ties: float
    p: float
    significant: bool


@dataclass(frozen=True)
class RatedPair(Pair):
    """The comparison of two systems on the segments on which both were rated.

    `delta` is over those segments, and is below 0 where it `disagrees` with the means.
    """

    segments: int
    disagrees: bool


class Named(Protocol):
    @property
    def id(self) -> str: ...

    @property
    def name(self) -> str: ...


class PairList(Sequence[Pair]):
    """A table of pairs that reads like a list, and makes a `Pair` only when it is asked for one."""

    def __init__(self, table: PairTable, systems: Sequence[Named]) -> None:
        self.table = table
        self.systems = systems

    @classmethod
    def of_columns(cls, columns: Mapping[str, ArrayLike], systems: Sequence[Named]) -> Self:
        """Return all pairs of the systems, given a column for each of a pair's numbers."""
        higher, lower = np.triu_indices(len(systems), 1)
        return cls(_table(higher, lower, columns), systems)

    @classmethod
    def of(cls, pairs: Sequence[Pair], systems: Sequence[Named]) -> Self:
        """Return any pairs among these systems as a table, under the names that `systems` have."""
        ids = [system.id for system in systems]
        if isinstance(pairs, PairList) and [system.id for system in pairs.systems] == ids:
            return cls(pairs.table, systems)
        place_of = {system_id: place for place, system_id in enumerate(ids)}
        higher = [place_of[pair.a_id] for pair in pairs]
        lower = [place_of[pair.b_id] for pair in pairs]
        names = _numbers_of(type(pairs[0]) if pairs else Pair)
        columns = {name: [getattr(pair, name) for pair in pairs] for name in names}
        return cls(_table(higher, lower, columns), systems)

    @property
    def are_rated(self) -> bool:
        """Say whether each pair was tested on segments of its own, and so is a `RatedPair`."""
        return "segments" in (self.table.dtype.names or ())

    @property
    def numbers(self) -> list[str]:
        """Return the names of the columns that hold a pair's numbers, in their order."""
        return _numbers_of(RatedPair if self.are_rated else Pair)

    def blocks(self, size: int = PAIRS_AT_ONCE) -> Iterator[PairTable]:
        """Yield the table, a few of its records at a time."""
        for start in range(0, len(self), size):
            yield self.table[start : start + size]

    def among(self, is_kept: NDArray[np.bool_]) -> "PairList":
        """Return the pairs among those systems at whose places `is_kept` is true."""
        table = self.table[is_kept[self.table["a"]] & is_kept[self.table["b"]]]
        new_place = np.cumsum(is_kept) - 1
        table["a"], table["b"] = new_place[table["a"]], new_place[table["b"]]
        return PairList(table, list(compress(self.systems, is_kept)))

    def __len__(self) -> int:
        return len(self.table)

    @overload
    def __getitem__(self, index: int) -> Pair: ...

    @overload
    def __getitem__(self, index: slice) -> list[Pair]: ...

    def __getitem__(self, index: int | slice) -> Pair | list[Pair]:
        if isinstance(index, slice):
            return self._pairs(self.table[index])
        return self._pairs(self.table[[index]])[0]

    def __iter__(self) -> Iterator[Pair]:
        for block in self.blocks():
            yield from self._pairs(block)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, list | PairList) and list(self) == list(other)

    __hash__ = None  # type: ignore[assignment]

    def __repr__(self) -> str:
        return repr(list(self))

    def _pairs(self, block: PairTable) -> list[Pair]:
        pair_type, systems = RatedPair if self.are_rated else Pair, self.systems
        return [
            pair_type(systems[a].name, systems[b].name, systems[a].id, systems[b].id, *numbers)
            for a, b, *numbers in block.tolist()
        ]


def row_of(higher: int, lower: int, systems: int) -> int:
    """Return where the pair of these two places is in the table of so many systems."""
    return higher * (2 * systems - higher - 1) // 2 + lower - higher - 1


def _numbers_of(pair_type: type[Pair]) -> list[str]:
    return [field.name for field in fields(pair_type) if field.name not in _NAMES_AND_IDS]


def _table(higher: Any, lower: Any, columns: Mapping[str, ArrayLike]) -> PairTable:
    types = [(name, _COLUMN_TYPES.get(name, float)) for name in columns]
    table = np.empty(len(higher), [("a", "<i4"), ("b", "<i4"), *types])
    for name, column in {"a": higher, "b": lower, **columns}.items():
        table[name] = column
    return table
