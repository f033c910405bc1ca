"""How the settings of a task, a phase or a question are checked and logged."""

from collections.abc import Iterator
from datetime import datetime
from typing import TypeVar

from django.core.exceptions import ValidationError

from leaderboard.models import Phase, Question, Task
from leaderboard.rules import schedule

# What is wrong with some values, by the name of their field.
Problems = dict[str, list[str]]
Settings = TypeVar("Settings", Task, Phase, Question)

_TOO_LONG_TO_LOG = ("description", "terms")


def problems_with_fields(row: Task | Phase | Question) -> Problems:
    """Check each value against the model alone. The row need not have its task yet."""
    try:
        row.clean_fields(exclude=["task"])
    except ValidationError as error:
        return error.message_dict
    return {}


def describe(
    before: Settings, after: Settings, task: Task, where: str = ""
) -> Iterator[tuple[str, str]]:
    """Yield the name of each setting that differs, with the log's sentence about it."""
    for name in after.SETTINGS:
        if getattr(after, name) == getattr(before, name):
            continue
        label = after._meta.get_field(name).verbose_name  # type: ignore[union-attr]
        if name in _TOO_LONG_TO_LOG:
            yield name, f"Changed “{label}”{where}."
        else:
            old, new = _in_words(before, name, task), _in_words(after, name, task)
            yield name, f"Changed “{label}”{where} from {old} to {new}."


def _in_words(row: Task | Phase | Question, name: str, task: Task) -> str:
    """Return the value of a setting as the log writes it."""
    if label_of_choice := getattr(row, f"get_{name}_display", None):
        return f"“{label_of_choice()}”"
    match getattr(row, name):
        case datetime() as moment:
            return schedule.written(moment, task)
        case bool() as flag:
            return "yes" if flag else "no"
        case None | "" | []:
            return "none"
        case list() as items:
            return ", ".join(items)
        case value:
            return str(value)
