"""Rankings as JSON, in pieces, so that the pairs of a large board are never held as one text."""

import json
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from functools import partial
from typing import Any

from scoring.inference import Ranking
from scoring.inference.pairs import PairList

# Indenting would take Python's slow encoder.
_dumps = partial(json.dumps, allow_nan=False)


def with_packed_pairs(ranking: Ranking, *, pairs: bool = True) -> dict[str, Any]:
    """Return what `as_dict` does, but with the pairs as a `PairList`, or without their key."""
    packed = replace(ranking, pairs=[]).as_dict()
    if pairs:
        packed["pairs"] = PairList.of(ranking.pairs, ranking.systems)
    else:
        del packed["pairs"]
    return packed


def json_pieces(
    rankings: Iterable[Mapping[str, Any]], beside: Mapping[str, object] | None = None
) -> Iterator[str]:
    """Yield an object that has these `rankings`, from `with_packed_pairs`, and the keys `beside`.

    Joined, the pieces are what `json.dumps` would write.
    """
    yield '{"rankings": ['
    for number, ranking in enumerate(rankings):
        yield ", {" if number else "{"
        yield from _members(ranking)
        yield "}"
    yield "], " if beside else "]"
    yield from _members(beside or {})
    yield "}"


def _members(members: Mapping[str, Any]) -> Iterator[str]:
    for number, (key, value) in enumerate(members.items()):
        yield f"{', ' if number else ''}{_dumps(key)}: "
        if isinstance(value, PairList):
            yield from _pairs(value)
        else:
            yield _dumps(value)


def _pairs(pairs: PairList) -> Iterator[str]:
    """Yield the list of the pairs. Filling in a pattern is faster than encoding a dict for each."""
    names = [_dumps(system.name) for system in pairs.systems]
    ids = [_dumps(system.id) for system in pairs.systems]
    keys = ["a", "b", "a_id", "b_id", *pairs.numbers]
    pattern = "{" + ", ".join(f'"{key}": %s' for key in keys) + "}"
    yield "["
    for number, block in enumerate(pairs.blocks()):
        sides = block["a"].tolist(), block["b"].tolist()
        who = [[texts[place] for place in side] for texts in (names, ids) for side in sides]
        numbers = [_dumps(block[key].tolist())[1:-1].split(", ") for key in pairs.numbers]
        written = ", ".join([pattern % row for row in zip(*who, *numbers, strict=True)])
        yield f", {written}" if number else written
    yield "]"
