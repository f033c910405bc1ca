"""Giving a test set its split into a public and a hidden part, and drawing that again.

Test sets of one task that have the same sources share a split. Those of different tasks do not,
or whoever may create a task could copy another's sources to learn its split.
"""

from django.db import transaction
from django.db.models import QuerySet

from leaderboard.evaluation import rankings, versions
from leaderboard.models import Split, Task, TestSet, User
from leaderboard.rules import audit, locks, schedule, splits
from scoring.errors import InputError


def share_or_save(new: Split) -> Split:
    """Return the split that the task has for these sources, or else save the new one.

    It takes the task's lock, so two test sets that are made at once also share a split.
    """
    locks.lock(new.task)
    if sibling := _with_same_sources(new).first():
        return sibling.split
    new.save()
    return new


def sharing(test_set: TestSet) -> list[TestSet]:
    """Return the other test sets that a new draw of this one's split would divide too."""
    return list(_with_same_sources(test_set.split).exclude(pk=test_set.pk))


def can_draw_again(task: Task) -> bool:
    """Return whether the task keeps a part hidden now. After that, a draw only changes results."""
    return task.board == Task.Board.PART and not schedule.revealed(task)


def guessable(task: Task) -> QuerySet[TestSet]:
    """Return the test sets whose public part should be a secret, but can be worked out."""
    if not can_draw_again(task):
        return task.test_sets.none()
    return task.test_sets.filter(split__secret="")


def draw_again(user: User, test_set: TestSet) -> None:
    """Give a new secret split to the test set, and to all of the task's with the same sources."""
    texts = (versions.handed_out(one) for one in _with_same_sources(test_set.split))
    with_documents = next(filter(splits.is_split_by_document, texts), None)
    new = splits.new_split(test_set.task, with_documents or versions.handed_out(test_set))
    with transaction.atomic():
        task = locks.lock(test_set.task)
        if not can_draw_again(task):
            raise InputError("The task keeps no part hidden now, so there is nothing to draw.")
        new.save()
        is_under_way = audit.is_under_way(task)
        for one in _with_same_sources(new):
            one.split = new
            one.save(update_fields=["split"])
            audit.record(user, one, "Drew the public part again.", public=is_under_way)
            rankings.request(one)


def _with_same_sources(split: Split) -> QuerySet[TestSet]:
    return split.task.test_sets.filter(split__sources_digest=split.sources_digest)
