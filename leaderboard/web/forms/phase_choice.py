"""Choosing the phase of a test set, in words that say what the choice gives away."""

from django import forms

from leaderboard.models import Phase, Task
from leaderboard.rules import disclosure, schedule


def with_consequence(phase: Phase) -> str:
    return f"{phase}: {consequence(phase)}"


def consequence(phase: Phase) -> str:
    """Return when a test set that is put into the phase comes out."""
    if phase.opens_at and not schedule.has_opened(phase):
        when = f"on {schedule.written(phase.opens_at, phase.task)}"
    elif phase.task.visibility == Task.Visibility.DRAFT:
        when = "once the task is no longer a draft"
    else:
        when = "at once"
    what = (
        "source and references come" if disclosure.data_is_released(phase) else "the source comes"
    )
    return f"{what} out {when}"


class PhaseField(forms.ModelChoiceField):  # type: ignore[type-arg]
    """One of a task's phases. None is chosen for the organizer, unless `initial` names one."""

    def __init__(self, task: Task) -> None:
        super().__init__(
            task.phases.all(),
            to_field_name="slug",
            widget=forms.RadioSelect,
            error_messages={"required": "Choose the phase that the test set belongs to."},
        )

    def label_from_instance(self, obj: Phase) -> str:
        return with_consequence(obj)
