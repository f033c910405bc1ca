"""Which segments the live board uses, and which decide the final ranking."""

import numpy as np
from numpy.typing import NDArray

from leaderboard.models import Part, Segment, Task, Version
from scoring.testsets.positions import stride


def live_part(task: Task) -> Part | None:
    """Return the part whose scores show until the results date, or None if no scores do."""
    if task.board == Task.Board.NONE:
        return None
    return Part.PUBLIC if task.board == Task.Board.PART else Part.ALL


def final_part(task: Task) -> Part:
    """Return the part that the official ranking rests on."""
    has_hidden_part = task.board == Task.Board.PART
    return Part.HIDDEN if has_hidden_part and not task.final_on_whole else Part.ALL


def parts(task: Task) -> list[Part]:
    """Return the parts that the task's test sets are ranked on, the live one first."""
    live, final = live_part(task), final_part(task)
    return [live, final] if live and live != final else [final]


def mask(version: Version, part: str, public_percent: int) -> NDArray[np.bool_]:
    """Return whether each of the version's scored segments is in `part`."""
    if part == Part.ALL:
        return np.ones(version.scored_count, bool)
    numbers = list(version.segments.filter(scored=True).values_list("number", flat=True))
    public = np.isin(numbers, _public_numbers(version.test_set_id, public_percent))
    return public if part == Part.PUBLIC else ~public


def _public_numbers(test_set_id: int, percent: int) -> list[int]:
    """Return the numbers of the public segments, which a stride takes. Neither part is empty."""
    units = _units(test_set_id)
    if len(units) < 2:
        return []
    wanted = round(len(units) * percent / 100)
    size = min(max(wanted, 1), len(units) - 1)
    return [number for position in stride(len(units), size) for number in units[position]]


def _units(test_set_id: int) -> list[list[int]]:
    """Return the segments' numbers by document, or each by itself if there are no documents.

    They are those of the first version, so that no correction moves a segment to the other part.
    """
    first = Segment.objects.filter(version__test_set=test_set_id, version__number=1, scored=True)
    rows = list(first.values_list("number", "document"))
    by_document: dict[str, list[int]] = {}
    for number, document in rows:
        by_document.setdefault(document, []).append(number)
    if len(by_document) > 1:
        return list(by_document.values())
    return [[number] for number, _ in rows]
