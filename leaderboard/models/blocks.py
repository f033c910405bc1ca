"""Columns of text, such as a test set's sources, stored in blocks of a few hundred segments.

A row for each segment would take seconds to write, and one value for a whole column could be more
than a database takes.
"""

import json
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from typing import Any, Self, TypeVar

from django.db import models

_SEGMENTS_A_BLOCK = 500
_CHARACTERS_A_BLOCK = 500_000
# This keeps a statement far below PostgreSQL's limit of 1 GB.
BLOCKS_A_STATEMENT = 20


class TextBlock(models.Model):
    """One column's values for the segments from `start`, counted from 0, to just before `stop`."""

    column = models.CharField(max_length=30)
    start = models.PositiveIntegerField()
    stop = models.PositiveIntegerField()
    # This is a JSON list in UTF-8.
    content = models.BinaryField()

    class Meta:
        abstract = True

    def __str__(self) -> str:
        return f"{self.column}, segments {self.start + 1} to {self.stop}"

    @classmethod
    def cut(cls, columns: Mapping[str, Sequence[Any]]) -> Iterator[Self]:
        """Yield blocks that hold the columns, and are not saved yet."""
        for column, values in columns.items():
            for start, stop in _spans(values):
                content = json.dumps(values[start:stop], ensure_ascii=False).encode()
                yield cls(column=column, start=start, stop=stop, content=content)


AnyBlock = TypeVar("AnyBlock", bound=TextBlock)


def read_columns(blocks: models.QuerySet[AnyBlock]) -> dict[str, list[Any]]:
    """Return the values of each column that the blocks hold."""
    columns: dict[str, list[Any]] = defaultdict(list)
    for column, content in blocks.order_by("column", "start").values_list("column", "content"):
        columns[column] += json.loads(content)
    return dict(columns)


def read_rows(
    blocks: models.QuerySet[AnyBlock], positions: Collection[int]
) -> dict[int, dict[str, Any]]:
    """Return the values at each of a few positions, by column. It loads only their blocks."""
    if not positions:
        return {}
    nearby = blocks.filter(start__lte=max(positions), stop__gt=min(positions))
    needed = [
        block_id
        for block_id, start, stop in nearby.values_list("pk", "start", "stop")
        if any(start <= position < stop for position in positions)
    ]
    rows: dict[int, dict[str, Any]] = defaultdict(dict)
    for block in blocks.model._default_manager.filter(pk__in=needed):
        values = json.loads(bytes(block.content))
        for position in positions:
            if block.start <= position < block.stop:
                rows[position][block.column] = values[position - block.start]
    return dict(sorted(rows.items()))


def _spans(values: Sequence[Any]) -> Iterator[tuple[int, int]]:
    """Yield the start and the stop of each block.

    A block starts at every multiple of `_SEGMENTS_A_BLOCK`, so a value that changes its length
    moves none of the blocks beyond the next one of those.
    """
    start, characters = 0, 0
    for stop, value in enumerate(values, 1):
        if isinstance(value, str):
            characters += len(value)
        is_full = stop % _SEGMENTS_A_BLOCK == 0 or characters >= _CHARACTERS_A_BLOCK
        if is_full or stop == len(values):
            yield start, stop
            start, characters = stop, 0
