"""Giving up an address that a task has had, so that another task can have it."""

from django.db import transaction

from leaderboard.models import Task, User
from leaderboard.rules import audit, locks
from scoring.errors import InputError


def of(task: Task) -> list[str]:
    """Return the addresses that lead to the task besides its own."""
    former = task.addresses.exclude(slug__iexact=task.slug)
    return list(former.order_by("slug").values_list("slug", flat=True))


def why_kept(task: Task) -> str:
    """Return why the task cannot give up an old address, or nothing if it can."""
    if task.publications.exists():
        return "Published findings have a permanent address, so the task keeps all of its own."
    return ""


@transaction.atomic
def give_up(user: User, task: Task, slug: str) -> None:
    task = locks.lock(task)
    matching = [one for one in of(task) if one.lower() == slug.lower()]
    if not matching:
        raise InputError(f"“{slug}” is not an old address of this task.")
    if reason := why_kept(task):
        raise InputError(reason)
    task.addresses.filter(slug__in=matching).delete()
    audit.record(user, task, f"Gave up the old address {slug}.")
