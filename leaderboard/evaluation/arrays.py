"""Arrays and pair tables as `.npy` bytes for the database. Nothing is ever pickled."""

import io
from typing import Any

import numpy as np
from numpy.typing import NDArray

_NAMES = ("a", "b", "a_id", "b_id")
_NO_PAIRS = {"delta": 0.0, "wins": 0.0, "ties": 0.0, "p": 0.0, "significant": False}


def pack(array: NDArray[Any]) -> bytes:
    buffer = io.BytesIO()
    np.save(buffer, array, allow_pickle=False)
    return buffer.getvalue()


def narrow(statistics: NDArray[Any]) -> NDArray[Any]:
    """Counts nearly always fit 16 bits, which halves a large board's memory. Sums widen again."""
    fits = statistics.dtype.kind == "i" and np.abs(statistics).max() < 2**15
    return statistics.astype(np.int16) if fits else statistics


def unpack(npy: bytes | memoryview) -> NDArray[Any]:
    array: NDArray[Any] = np.load(io.BytesIO(npy), allow_pickle=False)
    return array


def pair_table(ranking: dict[str, Any]) -> NDArray[Any]:
    """A record for each pair, in which `a` and `b` are places in the ranking, from 0."""
    pairs = ranking["pairs"]
    place = {system["id"]: at for at, system in enumerate(ranking["systems"])}
    columns = {
        side: np.array([place[pair[f"{side}_id"]] for pair in pairs], "<i4") for side in "ab"
    }
    for key, example in (pairs[0] if pairs else _NO_PAIRS).items():
        if key not in _NAMES:
            columns[key] = np.array([pair[key] for pair in pairs], type(example))
    table = np.empty(len(pairs), [(key, column.dtype) for key, column in columns.items()])
    for key, column in columns.items():
        table[key] = column
    return table


def pair_dicts(table: NDArray[Any], systems: list[dict[str, Any]]) -> list[dict[str, Any]]:
    keys = (table.dtype.names or ())[2:]
    return [
        {
            "a": systems[a]["name"],
            "b": systems[b]["name"],
            "a_id": systems[a]["id"],
            "b_id": systems[b]["id"],
            **dict(zip(keys, values, strict=True)),
        }
        for a, b, *values in table.tolist()
    ]
