"""A phase's dates: what stage it is at, and until when a team may submit."""

from datetime import datetime, time, timedelta
from typing import Literal

from django.db.models import Max
from django.utils import timezone

from leaderboard.models import Phase, Task, Team

Stage = Literal["upcoming", "open", "closed", "results"]

ANYWHERE_ON_EARTH = "Etc/GMT+12"  # It is UTC-12: these names have their signs reversed.


def current_phase(task: Task) -> Phase:
    """Return the phase that is meant where none is named: the last to have opened, or the first.

    A phase with no test set yet is passed over. This uses prefetched rows if there are any.
    """
    phases = list(task.phases.all())
    if len(phases) > 1:
        in_use = {test_set.phase_id for test_set in task.test_sets.all()}
        phases = [phase for phase in phases if phase.pk in in_use] or phases
    opened = [phase for phase in phases if has_opened(phase)]
    return opened[-1] if opened else phases[0]


def has_opened(phase: Phase, at: datetime | None = None) -> bool:
    return phase.opens_at is None or phase.opens_at <= (at or timezone.now())


def revealed(phase: Phase, at: datetime | None = None) -> bool:
    """Return whether the results date has come."""
    return phase.results_at is not None and phase.results_at <= (at or timezone.now())


def is_standing(phase: Phase, at: datetime | None = None) -> bool:
    """Return whether the phase is a standing board, which takes entries after its results."""
    return phase.stays_open and revealed(phase, at)


def deadline(phase: Phase, team: Team | None) -> datetime | None:
    """Return the team's extension or the phase's deadline, whichever is later."""
    if phase.deadline and team and (extension := phase.extensions.filter(team=team).first()):
        return max(phase.deadline, extension.until)
    return phase.deadline


def last_deadline(phase: Phase) -> datetime:
    """Return when the last extension ends, or else the deadline. The phase must have one."""
    extension = phase.extensions.aggregate(last=Max("until"))["last"]
    last: datetime = max(filter(None, [phase.deadline, extension]))
    return last


def has_ended(phase: Phase) -> bool:
    """Return whether no team can make an official entry any more, even with an extension."""
    if revealed(phase):
        return True
    return phase.deadline is not None and last_deadline(phase) < timezone.now()


def stage(phase: Phase) -> Stage:
    now = timezone.now()
    if revealed(phase, now):
        return "results"
    if not has_opened(phase, now):
        return "upcoming"
    return "closed" if phase.deadline and phase.deadline < now else "open"


def why_closed(phase: Phase, team: Team | None, at: datetime) -> str:
    """Return why a file received at `at` is too early or too late, or nothing if it is on time."""
    if is_standing(phase, at):
        return ""
    if phase.opens_at and not has_opened(phase, at):
        return f"Submissions open on {written(phase.opens_at, phase.task)}."
    if (last := deadline(phase, team)) and last < at:
        return f"The deadline was {written(last, phase.task)}."
    if revealed(phase, at):
        return "The results are out, so submissions are closed."
    return ""


def day_around(task: Task, at: datetime) -> tuple[datetime, datetime]:
    """Return the midnights before and after `at`, in the task's time zone."""
    date = at.astimezone(task.zone).date()
    return (
        datetime.combine(date, time(), task.zone),
        datetime.combine(date + timedelta(days=1), time(), task.zone),
    )


def zone_label(name: str) -> str:
    return "Anywhere on Earth" if name == ANYWHERE_ON_EARTH else name.replace("_", " ")


def written(moment: datetime, task: Task) -> str:
    """Return the moment in words, in the task's time zone."""
    local = moment.astimezone(task.zone)
    return f"{local.day} {local:%b %Y, %H:%M} ({zone_label(task.time_zone)})"
