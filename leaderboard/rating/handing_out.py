"""Giving a rater a passage when they ask for work."""

from django.db import transaction
from django.db.models import F
from django.utils import timezone

from leaderboard.models import Assignment, Passage, RoundRater
from leaderboard.rating import items
from leaderboard.rating.claims import Claims, is_among, is_paused
from leaderboard.rules import locks

# These are neighbouring Fibonacci numbers, so each passage's turn is a golden section of the
# circle after its neighbour's. However few turns are taken, they lie evenly over the round.
_STEP, _CIRCLE = 832_040, 1_346_269


@transaction.atomic
def next_assignment(round_rater: RoundRater) -> Assignment | None:
    """Return the rater's unfinished assignment, or a new one, or None if there is no work for them.

    To ask again changes only the time at which they were last active.
    """
    round_ = locks.lock(round_rater.round)
    claims = Claims(round_)
    if not round_.is_open or is_paused(round_):
        return None
    # This copy points to the round as it is now.
    current = claims.working_raters().filter(pk=round_rater.pk).first()
    if current is None:
        return None
    assignment = claims.held_by(current) or _take(current, claims)
    if assignment is not None:
        _start_clock(assignment)
    return assignment


def _take(round_rater: RoundRater, claims: Claims) -> Assignment | None:
    """Hand out a fresh passage, and only if there is none, one that another rater has abandoned."""
    was_handed_out = is_among(Assignment.objects.filter(round_rater__round=claims.round))
    in_turn = claims.free().alias(was_handed_out=was_handed_out)
    in_turn = in_turn.order_by("was_handed_out", F("pk") * _STEP % _CIRCLE)
    passage_id = in_turn.values_list("pk", flat=True).first()
    if passage_id is None:
        return None
    assignment = round_rater.assignments.create(passage=Passage.objects.get(pk=passage_id))
    items.make(assignment, claims.own_entries.open_to(round_rater.pk))
    return assignment


def _start_clock(assignment: Assignment) -> None:
    """Note that the rater takes it up now, so that the time before goes to none of its items."""
    assignment.active_at = timezone.now()
    assignment.save(update_fields=["active_at"])
    assignment.items.filter(answered_at=None).update(started_at=assignment.active_at)
