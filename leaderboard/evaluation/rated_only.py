"""Which measures rank the entries that are only rated, for code that has no entry at hand."""

from leaderboard.evaluation.kinds import kind_of
from leaderboard.models import Measure, Submission


def ranks_rated_entries(measure: Measure) -> bool:
    return kind_of(measure).is_for(Submission(rated_only=True))
