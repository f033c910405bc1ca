"""Closing a round, which makes its metrics. Nobody sees a system's score before that.

It is final. Ratings that were added after a look at the results would break the error rate.
"""

from django.core.exceptions import ValidationError
from django.utils import timezone

from leaderboard.evaluation import new_versions
from leaderboard.jobs.lease import Store
from leaderboard.models import Round, User, Version
from leaderboard.organizing.outside_scores.measures import MeasuresDraft
from leaderboard.organizing.rounds import metric_labels, results
from leaderboard.rating import counting, own_teams
from leaderboard.rules import audit, locks
from scoring.errors import InputError
from scoring.wording import counted

NO_RATINGS = (
    "No rating counts yet, so the round would rank nobody. Wait for its raters, or delete it."
)


def why_name_is_taken(round_: Round) -> str:
    """Return why the round must be renamed, if a metric has taken its name since it opened."""
    try:
        metric_labels.require_free(round_)
    except ValidationError as error:
        return f"The round needs another name before it can be closed. {error.messages[0]}"
    return ""


def close(user: User, round_: Round, *, official: bool = False, criterion: int = 0) -> None:
    """Close the round unless it is closed. `official` is for the criterion at this index."""
    results.require_criterion(round_, criterion)

    def prepare(latest: Version) -> Store:
        current = latest.test_set.rounds.get(pk=round_.pk)
        if not current.is_open:
            return lambda: None
        if reason := why_name_is_taken(current):
            raise InputError(reason)
        draft, measures = MeasuresDraft(latest), results.new_measures(current)
        for measure in measures:
            draft.add(measure)
        if official:
            draft.make_official(measures[criterion].name)
        store_measures = draft.prepare_version(user)

        def store() -> None:
            if results.new_measures(locks.lock(current)) != measures:
                raise InputError("Someone has just renamed the round. Check that, and try again.")
            _mark_as_closed(user, current)
            store_measures()
            results.store_scores(current)

        return store

    new_versions.build_on_latest(round_.test_set, prepare)
    round_.refresh_from_db(fields=["closed_at"])


def _mark_as_closed(user: User, round_: Round) -> None:
    """Close and log the round. The caller holds its lock, so no answer comes in between."""
    rated = counting.counted_items(round_).order_by().values("position").distinct().count()
    if not rated:
        raise InputError(NO_RATINGS)
    round_.closed_at = timezone.now()
    round_.save(update_fields=["closed_at"])
    own_teams.settle(round_)
    line = (
        f"Closed the round of human rating “{round_}”, with {rated:,} of its "
        f"{counted(round_.segment_count, 'segment')} rated."
    )
    audit.record(user, round_.test_set, line, public=audit.is_under_way(round_.test_set.phase))
