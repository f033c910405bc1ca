"""Closing a round, which makes its metrics. Nobody sees a system's score before that."""

from django.db import transaction
from django.utils import timezone

from leaderboard.evaluation import new_versions
from leaderboard.evaluation.kinds.by_round import ByRound
from leaderboard.models import Measure, Round, User
from leaderboard.organizing.outside_scores import naming
from leaderboard.organizing.rounds import results
from leaderboard.rules import audit, locks


@transaction.atomic
def close(user: User, round_: Round, *, official: bool = False) -> None:
    test_set = round_.test_set
    new_versions.lock([test_set])
    if not locks.lock(round_).is_open:
        return
    round_.closed_at = timezone.now()
    round_.save(update_fields=["closed_at"])
    test_set.reload_history()
    measures = [
        Measure(
            name=naming.free_name(round_.label_of(criterion), test_set.version),
            label=round_.label_of(criterion),
            signature="",  # It is signed once its scores are stored.
            higher_is_better=True,
            slow=False,
            kind=ByRound.name,
            by_people=True,
            scores_key=round_.scores_key(index),
        )
        for index, criterion in enumerate(round_.criteria)
    ]
    new_versions.add_measures(test_set.version, measures)
    results.store_scores(round_)
    audit.record(user, test_set, f"Closed the round of rating “{round_}”.")
