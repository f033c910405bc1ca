"""Deleting a test set or a task for good.

Where teams lose something, `confirm` must be the address, or a ValidationError says what would go.
"""

import logging

from django.db import transaction
from django.db.models import TextField, Value
from django.db.models.functions import Concat
from django.urls import reverse

from leaderboard.models import Membership, Task, TestSet, User
from leaderboard.organizing.removal import erasing, hiding, losses
from leaderboard.organizing.removal.losses import Loss
from leaderboard.rules import audit, emails, locks
from leaderboard.rules.removals import TEST_SET_WAS_DELETED
from scoring.errors import InputError
from scoring.wording import listed

logger = logging.getLogger(__name__)


@transaction.atomic
def delete_test_set(user: User, test_set: TestSet, confirm: str = "") -> None:
    test_set = locks.lock_with_its_task(test_set)
    task = test_set.task
    if reason := losses.why_test_set_stays(test_set):
        raise InputError(reason)
    loss = losses.of_test_set(test_set)
    loss.require_confirmation(confirm)
    recipients = _addresses_of_teams(loss)
    # Its lines of the log stay for the organizers, and must now say themselves what they are about.
    test_set.events.update(
        public=False, text=Concat(Value(f"{test_set}: "), "text", output_field=TextField())
    )
    erasing.erase_test_set(test_set)
    audit.record(user, task, f"{TEST_SET_WAS_DELETED} “{test_set}”, with {_in_words(loss)}.")
    if not test_set.hidden:
        hiding.take_out_of_overall(user, test_set)
    text = (
        f"The organizers have deleted the test set “{test_set}”, and with it your team's entries "
        "for that test set."
    )
    emails.send(recipients, task, "A test set is deleted", text, reverse("team", args=[task.slug]))


@transaction.atomic
def delete_task(user: User, task: Task, confirm: str = "") -> None:
    """Delete the task. Its log goes with it, so the server's log gets the line."""
    task = locks.lock_whole(task)
    if reason := losses.why_task_stays(task):
        raise InputError(reason)
    loss = losses.of_task(task)
    loss.require_confirmation(confirm)
    members = _addresses_of_teams(loss)
    other_organizers = list(task.organizers.exclude(pk=user.pk).values_list("email", flat=True))
    erasing.erase_task(task)
    to_members = f"The organizers have deleted “{task}”, and with it your team and its entries."
    to_organizers = f"{user} has deleted “{task}”, with {_in_words(loss)}."
    for recipients, text in ((members, to_members), (other_organizers, to_organizers)):
        emails.send(recipients, task, "The task is deleted", text, reverse("home"))
    transaction.on_commit(
        lambda: logger.warning("%s deleted the task %s, with %s.", user, task.slug, _in_words(loss))
    )


def _addresses_of_teams(loss: Loss) -> list[str]:
    members = Membership.objects.filter(team__in=loss.teams)
    return list(members.values_list("user__email", flat=True))


def _in_words(loss: Loss) -> str:
    return listed(loss.items, most=len(loss.items))
