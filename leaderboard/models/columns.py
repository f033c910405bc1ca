"""A column of text that stays in the database, but for the one block that is being read."""

import json
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from functools import cached_property
from operator import eq
from typing import Any

from django.db.models import QuerySet


class StoredColumn(Sequence[str]):
    """The values that the `TextBlock`s of one column have at some positions, counted from 0.

    It is quick to read in order. Each jump to another block takes a query.
    """

    def __init__(self, blocks: QuerySet[Any], positions: Sequence[int]) -> None:
        self._blocks = blocks
        self._positions = positions
        # This is the start and the values of the block that was read last.
        self._loaded: tuple[int, list[str]] = 0, []

    def __len__(self) -> int:
        return len(self._positions)

    def __getitem__(self, index: Any) -> Any:
        if isinstance(index, slice):
            return list(map(self._value_at, self._positions[index]))
        return self._value_at(self._positions[index])

    def __iter__(self) -> Iterator[str]:
        return map(self._value_at, self._positions)

    def __eq__(self, other: object) -> bool:
        """Compare the values, as a list does."""
        if not isinstance(other, Sequence):
            return NotImplemented
        return len(self) == len(other) and all(map(eq, self, other))

    def _value_at(self, position: int) -> str:
        start, values = self._loaded
        if not start <= position < start + len(values):
            start, values = self._loaded = self._load(position)
        return values[position - start]

    def _load(self, position: int) -> tuple[int, list[str]]:
        start = self._starts[bisect_right(self._starts, position) - 1]
        content = self._blocks.values_list("content", flat=True).get(start=start)
        return start, json.loads(bytes(content))

    @cached_property
    def _starts(self) -> list[int]:
        return list(self._blocks.order_by("start").values_list("start", flat=True))
