"""Sharing a file's records among the test sets that have their ids."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TypeVar

from scoring.formats.matching.ids import ids_of_file, telling_ids
from scoring.formats.parsed import ParsedFile, TargetSide
from scoring.formats.routing.destinations import Destination

T = TypeVar("T")


@dataclass(frozen=True)
class Shares:
    """The rows of one file whose ids each test set has, and those whose ids none has."""

    rows: dict[Destination, set[int]]
    unclaimed: list[int]

    @property
    def overlap(self) -> bool:
        return sum(map(len, self.rows.values())) > len(set().union(*self.rows.values()))


class IdIndex:
    """Knows which of the open test sets have each id. It reads them when a file first has ids."""

    def __init__(self, destinations: Sequence[Destination]) -> None:
        self._destinations = [one for one in destinations if one.is_open]

    @cached_property
    def _owners(self) -> dict[str, list[Destination]]:
        owners = defaultdict(list)
        for destination in self._destinations:
            for id in {id for ids in telling_ids(destination.text) for id in ids}:
                owners[id].append(destination)
        return dict(owners)

    @cached_property
    def _document_owners(self) -> dict[str, list[Destination]]:
        """Return the test sets that take any number of records for a document, by its id."""
        owners = defaultdict(list)
        for destination in (one for one in self._destinations if one.takes_documents):
            for document in set(destination.text.documents or ()):
                owners[document].append(destination)
        return dict(owners)

    def share_out(self, parsed: ParsedFile) -> Shares:
        """Return which rows go where, by that way of naming the rows which finds the most."""
        ids: list[str] = max(ids_of_file(parsed), key=self._count_known, default=[])
        rows = defaultdict(set)
        for row, id in enumerate(ids):
            for destination in self._owners.get(id, ()):
                rows[destination].add(row)
        for row, document in enumerate(parsed.documents or parsed.ids or ()):
            for destination in self._document_owners.get(document, ()):
                rows[destination].add(row)
        claims = {one: rows[one] for one in self._destinations if one in rows}
        if Shares(claims, []).overlap:
            claims = _strongest(claims)
        claimed: set[int] = set().union(*claims.values())
        # Test suites that no test set hands out harm no score.
        scored = parsed.scored or [True] * parsed.size
        return Shares(
            claims, [row for row in range(len(ids)) if scored[row] and row not in claimed]
        )

    def _count_known(self, ids: list[str]) -> int:
        return len(self._owners.keys() & ids)


def _strongest(claims: dict[Destination, set[int]]) -> dict[Destination, set[int]]:
    """Drop the claims that another one on the same rows beats.

    Where dev has the ids 1 to 100 and test has 1 to 200, a file with either range has one reading.
    """

    def strength(one: Destination) -> tuple[bool, int]:
        needed = sum(one.text.scored) if one.text.scored else one.text.size
        return len(claims[one]) >= needed, len(claims[one])

    strengths = {one: strength(one) for one in claims}
    return {
        one: rows
        for one, rows in claims.items()
        if not any(
            strengths[other] > strengths[one] and not rows.isdisjoint(claims[other])
            for other in claims
        )
    }


def excerpt(parsed: ParsedFile, rows: Sequence[int]) -> ParsedFile:
    """Return the file as if it had only these rows. Messages still give their true lines."""

    def picked(column: Sequence[T] | None) -> list[T] | None:
        return None if column is None else [column[row] for row in rows]

    return replace(
        parsed,
        size=len(rows),
        alternatives=None,
        source=picked(parsed.source),
        sides=[TargetSide(side.name, picked(side.texts) or []) for side in parsed.sides],
        ids=picked(parsed.ids),
        documents=picked(parsed.documents),
        domains=picked(parsed.domains),
        keys={name: picked(key) or [] for name, key in parsed.keys.items()},
        scored=picked(parsed.scored),
        lines=picked(parsed.lines or range(1, parsed.size + 1)),
    )
