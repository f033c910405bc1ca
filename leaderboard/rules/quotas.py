"""How many more times a team may submit to a test set."""

from dataclasses import dataclass
from datetime import datetime

from leaderboard.models import Team, TestSet
from leaderboard.rules import entries, schedule


@dataclass(frozen=True)
class Allowance:
    """What is left of the quotas, where None means no limit, and the refusal if one is used up."""

    left_in_total: int | None
    left_today: int | None
    refusal: str


def allowance(test_set: TestSet, team: Team | None, at: datetime) -> Allowance:
    """Return what the team has left at the moment `at`.

    Withdrawn and disqualified submissions count. Those that we failed to score do not. A standing
    board starts the count afresh.
    """
    phase, task = test_set.phase, test_set.task
    has_quota = phase.quota_total or phase.quota_daily
    if not has_quota or (team and team.of_organizers):
        return Allowance(None, None, "")
    own = test_set.submissions.filter(team=team, after_results=schedule.is_standing(phase, at))
    counted = own.exclude(pk__in=entries.failed(test_set))
    times = list(counted.values_list("received_at", flat=True)) if team else []
    start, end = schedule.day_around(task, at)
    total = _left(phase.quota_total, len(times))
    today = _left(phase.quota_daily, sum(start <= time < end for time in times))
    refusal = ""
    if total == 0:
        refusal = f"Your team has used its quota of {phase.quota_total} for this test set."
    elif today == 0:
        refusal = (
            f"Your team has used today's quota of {phase.quota_daily} for this test set. "
            f"The next day starts on {schedule.written(end, task)}."
        )
    return Allowance(total, today, refusal)


def _left(quota: int | None, used: int) -> int | None:
    return None if quota is None else max(quota - used, 0)
