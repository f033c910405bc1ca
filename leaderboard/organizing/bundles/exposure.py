"""Who can get a test set's text once it is imported, and whether the bundle meant that."""

from collections.abc import Mapping
from copy import copy
from typing import Any

from leaderboard.models import Phase, Task
from leaderboard.organizing.bundles.manifest import Manifest
from leaderboard.rules import disclosure, phase_names, schedule
from scoring.errors import InputError

_LEAST_OPEN_FIRST = [Task.Visibility.DRAFT, Task.Visibility.INVITATION, Task.Visibility.PUBLIC]


def is_more_open(task: Task, given: Mapping[str, Any]) -> bool:
    """Return whether more people can see the task than the given settings would let."""
    rank = [str(visibility) for visibility in _LEAST_OPEN_FIRST].index
    return rank(task.visibility) > rank(given.get("visibility", task.visibility))


def require_no_wider_audience(task: Task, manifest: Manifest) -> None:
    if is_more_open(task, manifest.task_settings):
        raise InputError(
            f"The bundle says “{manifest.task_settings['visibility']}”, but the task is "
            f"“{task.visibility}”, so more people would see what it adds. Import it as a new task, "
            "or remove this key if that is meant."
        )


def require_no_surprise(
    phase: Phase, manifest: Manifest, *, adds_source: bool, adds_references: bool
) -> None:
    """Refuse new text if the phase would at once give out what the bundle keeps back."""
    if phase.task.visibility == Task.Visibility.DRAFT:
        return
    as_in_bundle = copy(phase)
    for key, value in ({"releases_data": False} | manifest.settings_of_phase(phase.slug)).items():
        setattr(as_in_bundle, key, value)
    subject = f"The {phase_names.subject(phase)}"
    if adds_source and schedule.has_opened(phase) and not schedule.has_opened(as_in_bundle):
        raise InputError(
            f"{subject} has opened already, so this source would come out before the bundle's "
            "opens_at. Put the test set into a new phase, or remove that date."
        )
    if adds_references and _gives_out_data(phase) and not _gives_out_data(as_in_bundle):
        raise InputError(
            f"{subject} has released its data, so these references would come out at once, as "
            "would any text that is only rated. Put the test set into a new phase, or say "
            "releases_data = true if that is meant."
        )


def in_words(phase: Phase, has_references: bool) -> str:
    """Return what participants can download of a test set in this phase now."""
    if phase.task.visibility == Task.Visibility.DRAFT:
        return "nothing while the task is a draft"
    if phase.opens_at and not schedule.has_opened(phase):
        return f"nothing until {schedule.written(phase.opens_at, phase.task)}"
    if disclosure.data_is_released(phase):
        return "source, references and outputs" if has_references else "source and outputs"
    return "the source"


def _gives_out_data(phase: Phase) -> bool:
    return schedule.has_opened(phase) and disclosure.data_is_released(phase)
