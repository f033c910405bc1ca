"""Storing a rater's answers."""

from collections.abc import Sequence
from dataclasses import dataclass

from django.db import transaction
from django.utils import timezone

from leaderboard.models import Assignment, AssignmentState
from leaderboard.rules import locks
from scoring.errors import InputError


class RoundClosedError(InputError):
    """The round takes no more answers, so it is no use to send this one again."""


@dataclass(frozen=True)
class ItemAnswer:
    """What a rater says about the item at one place of a screen. `Item` explains the fields."""

    place: int
    scores: Sequence[int | None]
    errors: Sequence[tuple[int | None, int | None, str]] | None = None  # None keeps those stored.
    revision: int | None = None  # None stands for the latest.


@transaction.atomic
def save(assignment: Assignment, screen: int, answers: Sequence[ItemAnswer]) -> None:
    """Store these answers in the place of any earlier ones. To send them again changes nothing."""
    if not locks.lock(assignment.round_rater.round).is_open:
        raise RoundClosedError("The organizers have closed this round.")
    assignment.refresh_from_db(fields=["state", "active_at"])
    now = timezone.now()
    for answer in answers:
        item = assignment.items.get(screen=screen, place=answer.place)
        revision = item.revision + 1 if answer.revision is None else answer.revision
        if revision <= item.revision:
            continue
        item.scores, item.revision = list(answer.scores), revision
        if answer.errors is not None:
            item.errors = list(answer.errors)
        if item.answered_at is None and None not in answer.scores:
            item.started_at, item.answered_at = assignment.active_at, now
        item.save()
    assignment.active_at = now
    if not assignment.finished_at and not assignment.items.filter(answered_at=None).exists():
        assignment.state, assignment.finished_at = AssignmentState.FINISHED, now
    assignment.save(update_fields=["state", "active_at", "finished_at"])
