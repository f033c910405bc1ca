"""Hiding a test set from all but the organizers, and showing it again."""

from django.db import transaction

from leaderboard.evaluation import rankings
from leaderboard.jobs import queue
from leaderboard.models import Job, TestSet, User
from leaderboard.rules import audit, locks


@transaction.atomic
def set_hidden(user: User, test_set: TestSet, hidden: bool) -> bool:
    """Hide or show the test set, and return whether that has changed anything."""
    stored = locks.lock_with_its_task(test_set)
    test_set.hidden = hidden
    if stored.hidden == hidden:
        return False
    stored.hidden = hidden
    stored.save(update_fields=["hidden"])
    if hidden:
        audit.record(user, stored, "Hid the test set from all but the organizers.")
        stored.submissions.filter(team__of_organizers=False).update(mail_result=False)
        take_out_of_overall(user, stored)
    else:
        audit.record(user, stored, "Showed the test set again.")
        _tell_of_overall(user, stored, f"Added “{stored}” to the overall ranking.")
        rankings.request(stored)
        queue.request(Job.Kind.OVERALL, stored.task_id)
    return True


def take_out_of_overall(user: User, test_set: TestSet) -> None:
    """Drop the tables of a phase whose test set was just hidden or deleted, and ask for new ones.

    Even one that does not count can be in them, if it counted a moment ago.
    The request waits for a worker that is storing tables, so those are dropped too.
    """
    queue.request(Job.Kind.OVERALL, test_set.task_id)
    test_set.phase.overall_rankings.all().delete()
    _tell_of_overall(user, test_set, "Took a test set out of the overall ranking.")


def changes_overall_in_public(test_set: TestSet) -> bool:
    """Return whether everyone is told when the test set leaves or joins the overall ranking."""
    others = test_set.phase.test_sets.filter(counts_overall=True).exclude(pk=test_set.pk)
    return test_set.counts_overall and others.exists() and audit.is_under_way(test_set.phase)


def _tell_of_overall(user: User, test_set: TestSet, text: str) -> None:
    if changes_overall_in_public(test_set):
        audit.record(user, test_set.phase, text, public=True)
