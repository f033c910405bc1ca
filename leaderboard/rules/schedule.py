"""A task's dates: what phase it is in, and until when a team may submit."""

from datetime import datetime, time, timedelta
from typing import Literal

from django.db.models import Max
from django.utils import timezone

from leaderboard.models import Task, Team

Phase = Literal["upcoming", "open", "closed", "results"]

ANYWHERE_ON_EARTH = "Etc/GMT+12"  # It is UTC-12: these names have their signs reversed.


def has_opened(task: Task, at: datetime | None = None) -> bool:
    return task.opens_at is None or task.opens_at <= (at or timezone.now())


def revealed(task: Task, at: datetime | None = None) -> bool:
    """Return whether the results date has come."""
    return task.results_at is not None and task.results_at <= (at or timezone.now())


def deadline(task: Task, team: Team | None) -> datetime | None:
    """Return the team's extension or the task's deadline, whichever is later."""
    if task.deadline and team and team.extension:
        return max(task.deadline, team.extension)
    return task.deadline


def last_deadline(task: Task) -> datetime:
    """Return when the last extension ends, or else the deadline. The task must have one."""
    extension = task.teams.aggregate(last=Max("extension"))["last"]
    last: datetime = max(filter(None, [task.deadline, extension]))
    return last


def has_ended(task: Task) -> bool:
    """Return whether no team can submit any more, even with an extension."""
    if revealed(task):
        return True
    return task.deadline is not None and last_deadline(task) < timezone.now()


def phase(task: Task) -> Phase:
    now = timezone.now()
    if revealed(task, now):
        return "results"
    if not has_opened(task, now):
        return "upcoming"
    return "closed" if task.deadline and task.deadline < now else "open"


def why_closed(task: Task, team: Team | None, at: datetime) -> str:
    """Return why a file received at `at` is too early or too late, or nothing if it is on time."""
    if task.opens_at and not has_opened(task, at):
        return f"Submissions open on {written(task.opens_at, task)}."
    if (last := deadline(task, team)) and last < at:
        return f"The deadline was {written(last, task)}."
    if revealed(task, at):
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
