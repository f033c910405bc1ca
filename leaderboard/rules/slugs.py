"""The addresses of tasks and test sets, and the short names of phases.

Letter case makes no difference to one, and one that was changed keeps leading to its row. An exact
spelling wins, as a site's older rows may have addresses that differ only in case.
"""

from collections.abc import Iterable
from typing import TypeVar

from django.core.exceptions import ValidationError

from leaderboard.models import Phase, Task, TaskAddress, TestSet
from leaderboard.models.tasks import ADDRESS_IS_TAKEN

Row = TypeVar("Row", Phase, TestSet)

_LEADS_ELSEWHERE = (
    "Another task has had this address, and its old links still lead there. Its organizers can "
    "give the address up under “Archive or delete”."
)


def task_at(slug: str) -> Task | None:
    """Return the task that the address leads to, whoever may see it."""
    for spelling in dict.fromkeys([slug, slug.lower()]):
        exactly = Task.objects.filter(slug=spelling).first()
        if found := exactly or Task.objects.filter(addresses__slug=spelling).first():
            return found
    return Task.objects.filter(slug__iexact=slug).first()


def require_free(task: Task) -> None:
    """Refuse the task's new address if it leads to another task."""
    others = Task.objects.exclude(pk=task.pk)
    if others.filter(slug__iexact=task.slug).exists():
        raise ValidationError({"slug": ADDRESS_IS_TAKEN})
    if others.filter(addresses__slug__iexact=task.slug).exists():
        raise ValidationError({"slug": _LEADS_ELSEWHERE})


def claim(task: Task, former_slug: str = "") -> None:
    """Have the saved task's new address lead to it, and the one that it had until now as well.

    Of two tasks that claim an address at once, the second meets an IntegrityError.
    """
    require_free(task)
    task.addresses.get_or_create(slug=task.slug.lower())
    if former_slug and task_at(former_slug) != task:  # Another task has it in another case.
        TaskAddress.objects.update_or_create(slug=former_slug, defaults={"task": task})


def find(rows: Iterable[Row], slug: str) -> Row | None:
    """Return that one of a task's phases or test sets to which the slug leads."""
    candidates, folded = list(rows), slug.lower()
    exactly = [row for row in candidates if row.slug == slug]
    in_another_case = [row for row in candidates if row.slug.lower() == folded]
    formerly = [row for row in candidates if folded in row.former_slugs]
    return next(iter(exactly + in_another_case + formerly), None)


def is_taken(row: Row) -> bool:
    """Return whether another row of its task has its slug now. Former ones are free to take."""
    others = type(row)._base_manager.filter(task=row.task_id).exclude(pk=row.pk)
    return others.filter(slug__iexact=row.slug).exists()


def take_over(row: Row, former_slug: str = "") -> None:
    """Have the saved row's new slug lead to it alone, and the one that it had until now as well.

    The caller holds the task's lock.
    """
    folded = row.slug.lower()
    others = type(row)._base_manager.filter(task=row.task_id).exclude(pk=row.pk)
    for other in others.only("former_slugs"):
        if folded in other.former_slugs:
            other.former_slugs.remove(folded)
            other.save(update_fields=["former_slugs"])
    if former_slug:
        row.refresh_from_db(fields=["former_slugs"])
        row.former_slugs = sorted({*row.former_slugs, former_slug.lower()} - {folded})
        row.save(update_fields=["former_slugs"])
