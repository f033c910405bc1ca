"""Statistics and pairs as `.npy` bytes for the database. No array is ever pickled."""

import io
from collections.abc import Iterator, Sequence
from dataclasses import fields
from typing import Any

import numpy as np
from numpy.typing import NDArray

from scoring.inference import Pair, RankedSystem, RatedPair

# A record for each pair. `a` and `b` are places in the ranking, from 0. The other columns are
# the numbers of a `Pair`, or of a `RatedPair`.
PairTable = NDArray[Any]

_NAMES_AND_IDS = ("a", "b", "a_id", "b_id")
_COLUMN_TYPES = {"significant": bool, "disagrees": bool, "segments": int}


def pack(array: NDArray[Any]) -> bytes:
    buffer = io.BytesIO()
    np.save(buffer, array, allow_pickle=False)
    return buffer.getvalue()


def unpack(npy: bytes | memoryview) -> NDArray[Any]:
    array: NDArray[Any] = np.load(io.BytesIO(npy), allow_pickle=False)
    return array


def narrow(statistics: NDArray[Any]) -> NDArray[Any]:
    """Return counts in 16 bits if they fit, which halves a large board's memory.

    They nearly always fit, and their sums widen again.
    """
    fits = statistics.dtype.kind == "i" and np.abs(statistics).max() < 2**15
    return statistics.astype(np.int16) if fits else statistics


def to_table(pairs: Sequence[Pair], systems: Sequence[RankedSystem]) -> PairTable:
    """Return the pairs among `systems` as a table that holds no name."""
    pair_type = type(pairs[0]) if pairs else Pair
    numbers = [field.name for field in fields(pair_type) if field.name not in _NAMES_AND_IDS]
    columns = [(name, _COLUMN_TYPES.get(name, float)) for name in numbers]
    table = np.empty(len(pairs), [("a", "<i4"), ("b", "<i4"), *columns])
    place_of = {system.id: place for place, system in enumerate(systems)}
    table["a"] = [place_of[pair.a_id] for pair in pairs]
    table["b"] = [place_of[pair.b_id] for pair in pairs]
    for name in numbers:
        table[name] = [getattr(pair, name) for pair in pairs]
    return table


def to_pairs(table: PairTable, systems: Sequence[RankedSystem]) -> list[Pair]:
    """Return the table's rows as pairs, under the names that `systems` have."""
    pair_type = _pair_type(table)
    return [pair_type(*row) for row in _rows_with_names(table, systems)]


def to_json(table: PairTable, systems: Sequence[RankedSystem]) -> list[dict[str, object]]:
    """Return the table's rows as `Ranking.as_dict` gives them.

    Making a `Pair` of each row first would double the time of a large board's reply.
    """
    keys = [field.name for field in fields(_pair_type(table))]
    return [dict(zip(keys, row, strict=True)) for row in _rows_with_names(table, systems)]


def _pair_type(table: PairTable) -> type[Pair]:
    return RatedPair if "segments" in (table.dtype.names or ()) else Pair


def _rows_with_names(table: PairTable, systems: Sequence[RankedSystem]) -> Iterator[Sequence[Any]]:
    """Yield the values of each pair, in the order of its class's fields."""
    for a, b, *numbers in table.tolist():
        yield systems[a].name, systems[b].name, systems[a].id, systems[b].id, *numbers
