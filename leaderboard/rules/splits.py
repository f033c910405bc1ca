"""Which segments the live board uses, and which decide the final ranking."""

import numpy as np
from numpy.typing import NDArray

from leaderboard.models import Part, Segment, Task, Version
from scoring.testsets.positions import stride


def live_part(task: Task) -> Part | None:
    if task.board == Task.Board.NONE:
        return None
    return Part.PUBLIC if task.board == Task.Board.PART else Part.ALL


def final_part(task: Task) -> Part:
    return Part.HIDDEN if task.board == Task.Board.PART and not task.final_on_whole else Part.ALL


def parts(task: Task) -> list[Part]:
    return list(dict.fromkeys(filter(None, [live_part(task), final_part(task)])))


def mask(version: Version, part: str, public_percent: int) -> NDArray[np.bool_]:
    """Which of the version's scored segments are in `part`."""
    if part == Part.ALL:
        return np.ones(version.scored_count, bool)
    numbers = list(version.segments.filter(scored=True).values_list("number", flat=True))
    public = np.isin(numbers, _public_numbers(version.test_set_id, public_percent))
    return public if part == Part.PUBLIC else ~public


def _public_numbers(test_set_id: int, percent: int) -> list[int]:
    """A stride over the first version's documents, so that no correction moves a segment."""
    first = Segment.objects.filter(version__test_set=test_set_id, version__number=1, scored=True)
    rows = list(first.values_list("number", "document"))
    by_document: dict[str, list[int]] = {}
    for number, document in rows:
        by_document.setdefault(document, []).append(number)
    units = list(by_document.values()) if len(by_document) > 1 else [[n] for n, _ in rows]
    if len(units) < 2:
        return []
    size = min(max(round(len(units) * percent / 100), 1), len(units) - 1)
    return [number for at in stride(len(units), size) for number in units[at]]
