"""Giving a rater a passage when they ask for work."""

from django.db import transaction
from django.db.models import Case, F, When
from django.utils import timezone

from leaderboard.models import Assignment, AssignmentState, Passage, RoundRater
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
    assignment = held_by(current) or _take(current, claims)
    if assignment is not None:
        _start_clock(assignment)
    return assignment


def held_by(round_rater: RoundRater) -> Assignment | None:
    """Return the unfinished assignment that has not gone to another rater. This writes nothing."""
    return round_rater.assignments.filter(state=AssignmentState.HELD).first()


def _take(round_rater: RoundRater, claims: Claims) -> Assignment | None:
    passage_id = _choose_passage(round_rater, claims)
    if passage_id is None:
        return None
    abandoned = Assignment.objects.filter(passage=passage_id, state=AssignmentState.HELD)
    abandoned.update(state=AssignmentState.LAPSED)
    if resumed := round_rater.assignments.filter(passage=passage_id).first():
        return resumed
    assignment = round_rater.assignments.create(passage=Passage.objects.get(pk=passage_id))
    items.make(assignment, claims.own_entries.open_to(round_rater.pk))
    return assignment


def _choose_passage(round_rater: RoundRater, claims: Claims) -> int | None:
    """Prefer one that the rater has begun, then a fresh one, and only then another rater's."""
    handed_out = Assignment.objects.filter(round_rater__round=claims.round)
    preference = Case(
        When(is_among(round_rater.assignments.all()), then=0),
        When(is_among(handed_out), then=2),
        default=1,
    )
    in_turn = claims.free_for(round_rater).order_by(preference, F("pk") * _STEP % _CIRCLE)
    return in_turn.values_list("pk", flat=True).first()


def _start_clock(assignment: Assignment) -> None:
    """Note that the rater takes it up now, so that the time before goes to none of its items."""
    assignment.state, assignment.active_at = AssignmentState.HELD, timezone.now()
    assignment.save(update_fields=["state", "active_at"])
    assignment.items.filter(answered_at=None).update(started_at=assignment.active_at)
