"""Storing a rater's answers."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime

from django.db import transaction
from django.db.models import Max
from django.utils import timezone

from leaderboard.models import Assignment, Item, Round
from leaderboard.rating import answer_checks
from leaderboard.rules import locks
from scoring.errors import InputError
from scoring.marked_errors import MarkedError

_ANSWER_FIELDS = ["scores", "errors", "revision", "started_at", "answered_at"]


class RoundClosedError(InputError):
    """The round takes no more answers, so it is no use to send this one again."""


@dataclass(frozen=True)
class ItemAnswer:
    """What a rater says about the item at one place of a screen. `Item` explains the fields."""

    place: int
    scores: Sequence[int | None]  # There is one for each criterion. None clears it.
    errors: Sequence[MarkedError] | None = None  # None keeps those stored.
    revision: int | None = None  # None stands for now.


def revision_now() -> int:
    """Return the site's time in milliseconds. It orders answers, as a browser's may be wrong."""
    return int(timezone.now().timestamp() * 1000)


@transaction.atomic
def save(assignment: Assignment, screen: int, answers: Sequence[ItemAnswer]) -> bool:
    """Store these answers in the place of earlier ones. If one is refused, none is stored.

    Return False if any was overtaken: the stored answer differs from it, and is not earlier.

    Closing takes the same lock, so an answer is either stored before the count or refused. One that
    was stored is confirmed even after the close. A paused round, a lapsed assignment and a rater
    who is left out lose no answer.
    """
    round_ = locks.lock(assignment.round_rater.round)
    on_screen = {item.place: item for item in assignment.items.filter(screen=screen)}
    changed, are_all_stored = [], True
    for answer in answers:
        if answer.place not in on_screen:
            raise InputError(f"Screen {screen} of this passage has no such text.")
        item = on_screen[answer.place]
        given = _checked(answer, item, round_)
        differs = given != (item.scores, item.errors)
        revision = answer.revision
        if revision is None:
            revision = max(revision_now(), item.revision + 1) if differs else item.revision
        if revision > item.revision:
            (item.scores, item.errors), item.revision = given, revision
            changed.append(item)
        elif differs:
            are_all_stored = False
    if changed:
        _store(changed, assignment, round_)
    return are_all_stored


def _checked(
    answer: ItemAnswer, item: Item, round_: Round
) -> tuple[list[int | None], list[list[object]]]:
    """Return the scores and the errors that the answer gives the item."""
    try:
        scores = answer_checks.checked_scores(answer.scores, len(round_.criteria))
        if answer.errors is None:
            return scores, item.errors
        are_marked = round_.marks_errors
        return scores, answer_checks.checked_errors(answer.errors, item.text, are_marked=are_marked)
    except InputError as error:
        raise InputError(f"{item.name}: {error}") from error


def _store(changed: Sequence[Item], assignment: Assignment, round_: Round) -> None:
    if not round_.is_open:
        raise RoundClosedError("The organizers have closed this round.")
    now = timezone.now()
    _set_times(changed, assignment, now)
    for item in changed:
        item.save(update_fields=_ANSWER_FIELDS)
    _follow_answers(assignment, now)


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
    assignment.refresh_from_db(fields=["finished_at"])
    is_complete = not assignment.items.filter(answered_at=None).exists()
    assignment.finished_at = (assignment.finished_at or now) if is_complete else None
    assignment.active_at = now
    assignment.save(update_fields=["active_at", "finished_at"])
