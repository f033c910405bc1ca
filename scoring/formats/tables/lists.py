"""Lists of texts in records. A list may hold several texts, or the sentences of one."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any

from scoring.formats.tables.columns import Column


def with_lists(columns: Sequence[Column], sample: Sequence[Any]) -> list[Column]:
    """Return the columns, with one for each whole list put before those of its items.

    The items of the list `summary` are summary.1, summary.2 and so on. `sample` has the first rows.
    """
    by_field: dict[str, list[Column]] = defaultdict(list)
    for column in columns:
        by_field[column.field_name].append(column)
    result = []
    for name, group in by_field.items():
        if len(group) == 1:
            result += group
            continue
        # Some records may hold a single text where the others hold a list.
        items = sorted((column for column in group if column.name != name), key=_position)
        texts = [joined(row, name, items) or "" for row in sample]
        result += [Column(key=name, name=name, at=name, sample=texts, items=items), *items]
    return result


def _position(item: Column) -> list[int]:
    return [int(number) for number in item.name.removeprefix(item.field_name).split(".")[1:]]


def joined(row: Any, at: int | str, items: Sequence[Column]) -> str | None:
    """Return a row's list as one text with a line for each item, or None if it lacks the list."""
    texts = [row[place] for place in (at, *(item.at for item in items)) if row[place] is not None]
    return "\n".join(texts) if texts else None
