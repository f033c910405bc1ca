"""Giving a rater a passage when they ask for work."""

from django.db import transaction

from leaderboard.models import Assignment, AssignmentState, RoundRater
from leaderboard.rating import items
from leaderboard.rules import locks


@transaction.atomic
def next_assignment(round_rater: RoundRater) -> Assignment | None:
    """Return the assignment that the rater holds, or a new one, or None if no work is left."""
    round_ = locks.lock(round_rater.round)
    if not round_.is_open:
        return None
    if held := round_rater.assignments.filter(state=AssignmentState.HELD).first():
        return held
    passage = round_.passages.filter(assignments=None).first()
    if passage is None:
        return None
    assignment = round_rater.assignments.create(passage=passage)
    items.make(assignment)
    return assignment
