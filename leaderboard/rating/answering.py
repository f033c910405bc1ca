"""Storing a rater's answers."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Self

from django.db import transaction
from django.db.models import Max
from django.utils import timezone

from leaderboard.models import Assignment, AssignmentState, Item, Round
from leaderboard.rating import answer_checks
from leaderboard.rating.answer_checks import HIGHEST_REVISION, ErrorSpan
from leaderboard.rules import locks
from scoring.errors import InputError

_ANSWER_FIELDS = ["scores", "errors", "revision", "started_at", "answered_at"]


class RoundClosedError(InputError):
    """The round takes no more answers, so it is no use to send this one again."""


@dataclass(frozen=True)
class ItemAnswer:
    """What a rater says about the item at one place of a screen. `Item` explains the fields."""

    place: int
    scores: Sequence[int | None]  # There is one for each criterion. None clears it.
    errors: Sequence[ErrorSpan] | None = None  # None keeps those stored.
    revision: int | None = None  # None stands for the latest.

    @classmethod
    def stored_in(cls, item: Item, criteria: int) -> Self:
        return cls(item.place, item.scores or [None] * criteria, item.errors, item.revision)


@transaction.atomic
def save(assignment: Assignment, screen: int, answers: Sequence[ItemAnswer]) -> list[ItemAnswer]:
    """Store these answers in the place of earlier ones, and return what is stored for each.

    If one is refused, none is stored. One whose revision is no higher than the stored one changes
    nothing, so the sender can tell from the reply that another tab has overtaken it.

    Closing takes the same lock, so an answer is either stored before the count or refused. One that
    was stored is confirmed even after the close. A paused round, a lapsed assignment and a rater
    who is left out lose no answer.
    """
    round_ = locks.lock(assignment.round_rater.round)
    on_screen = {item.place: item for item in assignment.items.filter(screen=screen)}
    _check_places(answers, on_screen, screen)
    changed = []
    for answer in answers:
        try:
            if _revise(on_screen[answer.place], answer, round_):
                changed.append(on_screen[answer.place])
        except InputError as error:
            raise InputError(f"Text {answer.place} was not saved. {error}") from error
    if changed:
        if not round_.is_open:
            raise RoundClosedError("The organizers have closed this round.")
        now = timezone.now()
        _set_times(changed, assignment, now)
        for item in changed:
            item.save(update_fields=_ANSWER_FIELDS)
        _follow_answers(assignment, now)
    criteria = len(round_.criteria)
    return [ItemAnswer.stored_in(on_screen[answer.place], criteria) for answer in answers]


def _check_places(answers: Sequence[ItemAnswer], on_screen: dict[int, Item], screen: int) -> None:
    places = [answer.place for answer in answers]
    if not all(type(place) is int and place in on_screen for place in places):
        raise InputError(f"Screen {screen} of this passage has no such text.")
    if len(set(places)) < len(places):
        raise InputError("There are two answers for one text.")


def _revise(item: Item, answer: ItemAnswer, round_: Round) -> bool:
    """Put the answer on the item without saving it, and return whether that changed anything."""
    answer_checks.check_revision(answer.revision)
    scores = answer_checks.checked_scores(answer.scores, len(round_.criteria))
    errors = item.errors
    if answer.errors is not None:
        errors = answer_checks.checked_errors(
            answer.errors, item.text, are_marked=round_.marks_errors
        )
    if answer.revision is None:
        is_new = (scores, errors) != (item.scores, item.errors)
        revision = min(item.revision + 1, HIGHEST_REVISION)
    else:
        is_new, revision = answer.revision > item.revision, answer.revision
    if is_new:
        item.scores, item.errors, item.revision = scores, errors, revision
    return is_new


def _set_times(changed: Sequence[Item], assignment: Assignment, now: datetime) -> None:
    """Share the time since the rater's last step evenly among the items that are complete now.

    That step was to complete another item, or to take the passage up. So the items' times follow
    each other and add up to the time worked. To revise a complete answer changes none of them.
    """
    completed = []
    for item in changed:
        if not item.scores or None in item.scores:
            item.answered_at = None
        elif item.answered_at is None:
            completed.append(item)
    if not completed:
        return
    last_completed = assignment.items.aggregate(at=Max("answered_at"))["at"]
    steps = [last_completed, *(item.started_at for item in completed)]
    start = min(max(filter(None, steps), default=now), now)
    for index, item in enumerate(completed):
        item.started_at = start + (now - start) * index / len(completed)
        item.answered_at = start + (now - start) * (index + 1) / len(completed)


def _follow_answers(assignment: Assignment, now: datetime) -> None:
    """Finish the assignment with its last answer, and open it again if a score is cleared."""
    assignment.refresh_from_db(fields=["state", "finished_at"])
    is_complete = not assignment.items.filter(answered_at=None).exists()
    if is_complete and assignment.finished_at is None:
        assignment.state, assignment.finished_at = AssignmentState.FINISHED, now
    elif not is_complete and assignment.finished_at is not None:
        assignment.state, assignment.finished_at = AssignmentState.HELD, None
    assignment.active_at = now
    assignment.save(update_fields=["state", "active_at", "finished_at"])
