"""Creating a task and changing its settings."""

from collections.abc import Mapping
from copy import copy
from datetime import datetime

from django.core.exceptions import ValidationError
from django.db import IntegrityError, transaction
from django.utils import timezone

from leaderboard.evaluation import rankings
from leaderboard.models import Submission, Task, User
from leaderboard.models.tasks import ADDRESS_IS_TAKEN, new_invitation
from leaderboard.rules import access, audit, locks, schedule
from scoring.errors import InputError

# Once the task is under way, a change to one of these is shown to everyone.
_DECIDE_THE_RANKING = ("board", "public_percent", "final_on_whole")
_TOO_LONG_TO_LOG = ("description", "terms")


def create(user: User | None, task: Task) -> Task:
    """Save a new task, with `user` as its organizer. Bad values raise ValidationError by field."""
    _validate(task)
    try:
        with transaction.atomic():
            task.save()
            if user:
                task.organizers.add(user)
            audit.record(user, task, "Created the task.")
    except IntegrityError:
        raise ValidationError({"slug": ADDRESS_IS_TAKEN}) from None
    return task


@transaction.atomic
def change(
    user: User, task: Task, values: Mapping[str, object], *, reopen_after_release: bool = False
) -> Task:
    """Set some of `Task.SETTINGS`, log each change, and return the task as it now is.

    Bad values raise ValidationError by field. So do dates that let teams submit again after the
    references were released, unless `reopen_after_release` says that this is meant.
    """
    before = locks.lock(task)
    was_under_way = audit.is_under_way(before)
    task = copy(before)
    for name, value in values.items():
        setattr(task, name, value)
    _validate(task)
    _guard_the_references(user, before, task, reopen_after_release)
    if not schedule.revealed(task):
        task.results_announced = False
    task.save()
    for name in Task.SETTINGS:
        if getattr(task, name) != getattr(before, name):
            public = was_under_way and name in _DECIDE_THE_RANKING
            audit.record(user, task, _describe_change(name, before, task), public=public)
    rankings.request_all(task)
    return task


@transaction.atomic
def reveal_now(user: User, task: Task) -> Task:
    """Bring the results date forward to this moment, which also ends submissions."""
    task = locks.lock(task)
    now = timezone.now()
    if schedule.revealed(task):
        return task
    if not schedule.has_opened(task):
        raise InputError("The task has not opened yet.")
    task.teams.filter(extension__gt=now).update(extension=now)
    return change(user, task, {"results_at": now, "deadline": min(task.deadline or now, now)})


def renew_invitation(user: User, task: Task) -> None:
    task.invitation = new_invitation()
    task.save(update_fields=["invitation"])
    audit.record(user, task, "Replaced the task's invitation link.")


def _guard_the_references(user: User, before: Task, task: Task, means_to_reopen: bool) -> None:
    """Let no team submit with the references in hand, unless that is meant and all are told."""
    released_earlier = access.data_came_out_at_the_end(before)
    if schedule.has_ended(task):
        task.data_was_released = released_earlier
        return
    task.data_was_released = False
    released_by_change = access.references_are_out(task) and not access.references_are_out(before)
    reopens = released_earlier or (released_by_change and schedule.has_ended(before))
    if reopens and not means_to_reopen:
        problem = (
            "These dates let teams submit again although the references are released, so a team "
            "could submit them. If you mean that, set “reopen after release” as well."
        )
        raise ValidationError({"deadline": problem})
    if reopens:
        audit.record(user, task, "Opened submissions again, with the references out.", public=True)
    elif released_by_change and audit.has_entries_of_teams(task):
        audit.record(user, task, "Released the references while teams can submit.", public=True)


def _validate(task: Task) -> None:
    """Check each value by itself, then against the others and against what the task holds."""
    task.clean_fields()
    problems = _problems_with_dates(task)
    if task.pk:
        problems |= _problems_with_participants(task) | _problems_with_findings(task)
    if problems:
        raise ValidationError(problems)


def _problems_with_dates(task: Task) -> dict[str, str]:
    problems = {}
    if task.opens_at and task.deadline and task.deadline <= task.opens_at:
        problems["deadline"] = "The deadline must come after the opening."
    earlier_dates = [date for date in (task.opens_at, task.deadline) if date]
    if task.results_at and any(task.results_at < date for date in earlier_dates):
        problems["results_at"] = "The results date must come after the opening and the deadline."
    return problems


def _problems_with_participants(task: Task) -> dict[str, str]:
    problems = {}
    if task.results_at and (team := task.teams.filter(extension__gt=task.results_at).first()):
        problems["results_at"] = f"The team “{team}” has an extension beyond that date."
    entered = Submission.objects.filter(test_set__task=task, withdrawn=False)
    if orphan := entered.exclude(track__in=["", *task.tracks]).first():
        problems["tracks"] = f"The track “{orphan.track}” has entries, so it must stay."
    return problems


def _problems_with_findings(task: Task) -> dict[str, str]:
    problems = {}
    if task.publications.exists():
        if task.visibility == Task.Visibility.DRAFT:
            problems["visibility"] = "The findings are published, so the task cannot be a draft."
        if not access.keeps_no_results_back(task):
            problems["results_at"] = "The published findings already show all scores and names."
    return problems


def _describe_change(name: str, before: Task, after: Task) -> str:
    label = Task._meta.get_field(name).verbose_name  # type: ignore[union-attr]
    if name in _TOO_LONG_TO_LOG:
        return f"Changed “{label}”."
    return f"Changed “{label}” from {_in_words(before, name)} to {_in_words(after, name)}."


def _in_words(task: Task, name: str) -> str:
    """Return the value of one of the task's settings as the log writes it."""
    if label_of_choice := getattr(task, f"get_{name}_display", None):
        return f"“{label_of_choice()}”"
    match getattr(task, name):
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
