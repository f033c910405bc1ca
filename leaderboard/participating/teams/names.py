"""Keeping the names of a task's teams apart, and those of a team's systems."""

from collections.abc import Iterable

from leaderboard.models import Task
from leaderboard.models.names import fold_name
from scoring.errors import InputError

ORGANIZERS = "Organizers"

_LONGEST_STEM = 140  # This leaves room for the number.


def numbered_if_taken(wanted: str, taken: Iterable[str]) -> str:
    """Return the name, with a number after it if it is taken in any spelling."""
    folded = set(map(fold_name, taken))
    stem = wanted[:_LONGEST_STEM]
    name, number = stem, 1
    while fold_name(name) in folded:
        number += 1
        name = f"{stem} {number}"
    return name


def free(task: Task, username: str) -> str:
    """Return a name for the team of one that this person makes."""
    return numbered_if_taken(username, _taken(task))


def require_free(task: Task, name: str, advice: str) -> None:
    if fold_name(name) in map(fold_name, _taken(task)):
        raise InputError(f"The name “{name}” is taken. {advice}")


def _taken(task: Task) -> list[str]:
    return [ORGANIZERS, *task.teams.values_list("name", flat=True)]
