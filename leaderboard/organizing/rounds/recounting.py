"""Changes to a rater that decide which of their answers count. A closed round is counted anew."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from django.db import transaction
from django.db.models import F
from django.shortcuts import get_object_or_404

from leaderboard.evaluation import new_versions
from leaderboard.models import Rater, Round, RoundRater, Team, User
from leaderboard.organizing import findings_under_way
from leaderboard.organizing.rounds import raters, results
from leaderboard.participating.teams import locking
from leaderboard.rating import counting
from leaderboard.rules import audit, locks
from scoring.errors import InputError


@transaction.atomic
def set_left_out(user: User, round_rater: RoundRater, left_out: bool) -> None:
    """Leave all of the rater's answers out of this round, or count them again."""
    round_ = round_rater.round
    new_versions.lock([round_.test_set])
    found = get_object_or_404(round_.raters.select_related("rater"), pk=round_rater.pk)
    if found.left_out == left_out:
        return
    if left_out:
        line = f"Left the rater “{found.rater}” out of “{round_}”."
        in_public = "Left a rater out"
    else:
        line = f"Counted the rater “{found.rater}” in “{round_}” again."
        in_public = "Took back a rater who was left out"
    with _recounting(user, [round_], in_public):
        found.left_out = left_out
        found.save(update_fields=["left_out"])
        audit.record(user, round_.test_set, line)


@transaction.atomic
def set_team(user: User, rater: Rater, team: Team | None) -> None:
    """Keep the rater from this team's entries in all of their rounds, or from nobody's."""
    rater = raters.locked(rater)
    if rater.team == team:
        return
    rounds = list(Round.objects.filter(raters__rater=rater).select_related("test_set"))
    for round_ in rounds:
        locks.lock(round_.test_set)
    if team is None:
        line = f"Stopped keeping the rater “{rater}” from the team “{rater.team}”."
    else:
        team = locking.lock(team)
        line = f"Kept the rater “{rater}” from the team “{team}”."
    with _recounting(user, rounds, "Changed the team that a rater is kept from"):
        rater.team = team
        rater.save(update_fields=["team"])
        for settled in rater.in_rounds.exclude(round__closed_at=None):
            own = settled.round.submissions.filter(team=team)
            settled.kept_from = sorted(own.values_list("pk", flat=True))
            settled.save(update_fields=["kept_from"])
        audit.record(user, rater.task, line)


@contextmanager
def _recounting(user: User, rounds: Sequence[Round], what_was_done: str) -> Iterator[None]:
    """Count each closed round anew if the block changes what counts in it, and say so in public.

    The caller holds the locks of the task and the test sets, and this takes those of the rounds.
    A refusal comes after the block, so the caller's transaction must undo that.
    """
    locked = [locks.lock(round_) for round_ in rounds]
    before = {round_: _what_counts(round_) for round_ in locked if not round_.is_open}
    yield
    for round_, counted in before.items():
        after = _what_counts(round_)
        if after == counted:
            continue
        if not after:
            raise InputError(
                f"That would leave the closed round “{round_}” without ratings. "
                "You can delete the round instead."
            )
        if findings_under_way.in_task(round_.test_set.task):
            raise InputError(findings_under_way.ADVICE)
        results.store_scores(round_)
        line = (
            f"{what_was_done} after the round “{round_}” had closed. Its scores were counted anew."
        )
        audit.record(user, round_.test_set, line, public=True)


def _what_counts(round_: Round) -> dict[int, list[int]]:
    """Return the ids of the submissions that each item counts for, by the item's id."""
    return dict(counting.counted_items(round_).values_list("pk", F("counted_ids")))
