"""Creating a task, changing its settings, and its organizers."""

from datetime import datetime
from typing import Any
from zoneinfo import available_timezones

from django.core.exceptions import ValidationError
from django.db import IntegrityError, transaction
from django.db.models import Q
from django.utils import timezone

from leaderboard.evaluation import rankings
from leaderboard.models import Submission, Task, User
from leaderboard.models.tasks import new_invitation
from leaderboard.rules import access, audit, emails, schedule
from scoring.errors import InputError

MOST_TRACKS = 8
SETTINGS = (
    *("title", "description", "visibility", "needs_approval", "terms", "time_zone", "opens_at"),
    *("deadline", "results_at", "quota_total", "quota_daily", "tracks", "anonymity", "board"),
    *("public_percent", "final_on_whole", "releases_data"),
)
_DECIDE_THE_RANKING = ("board", "public_percent", "final_on_whole")


def create(user: User | None, task: Task) -> Task:
    """Raises ValidationError by field, as `change` does."""
    _validate(task)
    try:
        with transaction.atomic():
            task.save()
            task.organizers.add(*filter(None, [user]))
            audit.record(user, task, "Created the task.")
    except IntegrityError:
        raise ValidationError({"slug": "Another task has this address."}) from None
    return task


@transaction.atomic
def change(user: User, task: Task, values: dict[str, Any]) -> Task:
    """Set some of `SETTINGS`, log each change, and return the task as it now is."""
    task = Task.objects.select_for_update(no_key=True).get(pk=task.pk)
    under_way = audit.is_under_way(task)
    before = {name: (getattr(task, name), _shown(task, name)) for name in SETTINGS}
    for name, value in values.items():
        setattr(task, name, value)
    _validate(task)
    task.results_announced = task.results_announced and schedule.revealed(task)
    task.save()
    for name, (value, shown) in before.items():
        if getattr(task, name) != value:
            label = Task._meta.get_field(name).verbose_name  # type: ignore[union-attr]
            long = name in ("description", "terms")
            text = f"Changed “{label}”" + ("" if long else f" from {shown} to {_shown(task, name)}")
            audit.record(user, task, f"{text}.", public=under_way and name in _DECIDE_THE_RANKING)
    for test_set in task.test_sets.all():
        rankings.request(test_set)
    return task


@transaction.atomic
def reveal_now(user: User, task: Task) -> Task:
    """Bring the results date forward to this moment, which also ends submissions."""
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


@transaction.atomic
def add_organizer(user: User | None, task: Task, name_or_email: str) -> User:
    found = find_user(name_or_email)
    if task.memberships.filter(user=found).exists():
        raise InputError(
            f"{found} is in a team of this task, and organizers see the references. "
            "Remove them from the team first."
        )
    task.organizers.add(found)
    audit.record(user, task, f"Made {found} an organizer.")
    emails.made_organizer(found, task)
    return found


@transaction.atomic
def remove_organizer(user: User, task: Task, leaving: User) -> None:
    Task.objects.select_for_update(no_key=True).get(pk=task.pk)
    if not task.organizers.exclude(pk=leaving.pk).exists():
        raise InputError("A task needs an organizer. Add another one first.")
    task.organizers.remove(leaving)
    audit.record(user, task, f"Removed {leaving} as an organizer.")


def find_user(name_or_email: str) -> User:
    """Anyone can sign up with any address, so only a verified one names an account."""
    by_email = Q(emailaddress__email__iexact=name_or_email, emailaddress__verified=True)
    users = User.objects.filter(is_active=True)
    wanted = by_email if "@" in name_or_email else Q(username__iexact=name_or_email)
    if user := users.filter(wanted).first():
        return user
    what = "verified email address" if "@" in name_or_email else "username"
    raise InputError(f"No account has the {what} “{name_or_email}”.")


def _validate(task: Task) -> None:
    task.clean_fields()
    if task.time_zone not in available_timezones():
        raise ValidationError({"time_zone": f"“{task.time_zone}” is not a known time zone."})
    problems = {}
    for name in ("opens_at", "deadline", "results_at"):
        if (moment := getattr(task, name)) and not 1970 <= moment.year <= 9000:
            raise ValidationError({name: f"The year {moment.year} is out of range."})
    if task.opens_at and task.deadline and task.deadline <= task.opens_at:
        problems["deadline"] = "The deadline must come after the opening."
    if task.results_at and any(task.results_at < d for d in (task.opens_at, task.deadline) if d):
        problems["results_at"] = "The results date must come after the opening and the deadline."
    if task.pk and task.results_at:
        extended = task.teams.filter(extension__gt=task.results_at).first()
        if extended:
            problems["results_at"] = f"The team “{extended}” has an extension beyond that date."
    if problem := _about_tracks(task):
        problems["tracks"] = problem
    if task.pk and task.publications.exists():
        if task.visibility == Task.Visibility.DRAFT:
            problems["visibility"] = "The findings are published, so the task cannot be a draft."
        if not access.keeps_no_results_back(task):
            problems["results_at"] = "The published findings already show all scores and names."
    if problems:
        raise ValidationError(problems)


def _about_tracks(task: Task) -> str:
    tracks = task.tracks
    if len(tracks) > MOST_TRACKS:
        return f"A task can have {MOST_TRACKS} tracks at most."
    if any(not track.strip() or len(track) > 60 or not track.isprintable() for track in tracks):
        return "A track's name is one line of 1 to 60 characters."
    if len({track.casefold() for track in tracks}) < len(tracks):
        return "Two tracks have the same name."
    entered = Submission.objects.filter(test_set__task=task.pk, withdrawn=False)
    if lost := entered.exclude(track__in=["", *tracks]).first():
        return f"The track “{lost.track}” has entries, so it must stay."
    return ""


def _shown(task: Task, name: str) -> str:
    value = getattr(task, name)
    if display := getattr(task, f"get_{name}_display", None):
        return f"“{display()}”"
    if isinstance(value, datetime):
        return schedule.written(value, task)
    if isinstance(value, bool):
        return "yes" if value else "no"
    return (", ".join(value) if isinstance(value, list) else str(value or "")) or "none"
