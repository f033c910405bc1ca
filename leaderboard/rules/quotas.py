"""How many more times a team may submit to a test set."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime

from django.db.models import Count, Q

from leaderboard.models import Phase, Team, TestSet
from leaderboard.rules import entries, schedule


@dataclass(frozen=True)
class Allowance:
    """What is left of the quotas, where None means no limit, and the refusal if one is used up."""

    left_in_total: int | None
    left_today: int | None
    refusal: str

    @property
    def in_words(self) -> str:
        """Return a phrase such as "3 in total, 1 today", or nothing if there is no limit."""
        left = []
        if self.left_in_total is not None:
            left.append(f"{self.left_in_total} in total")
        if self.left_today is not None:
            left.append(f"{self.left_today} today")
        return ", ".join(left)


def has_quota(phase: Phase) -> bool:
    return bool(phase.quota_total or phase.quota_daily)


def allowance(test_set: TestSet, team: Team | None, at: datetime) -> Allowance:
    """Return what the team has left at the moment `at`.

    Withdrawn and disqualified submissions count. Those that we failed to score do not, nor do those
    whose slot was given back. A standing board starts the count afresh.
    """
    phase = test_set.phase
    if not has_quota(phase) or (team and team.of_organizers):
        return Allowance(None, None, "")
    own = test_set.submissions.filter(team=team, after_results=schedule.is_standing(phase, at))
    counted = own.filter(slot_given_back=False).exclude(pk__in=entries.failed(test_set))
    times = list(counted.values_list("received_at", flat=True)) if team else []
    return left_after(phase, times, at)


def left_after(phase: Phase, times: Sequence[datetime], at: datetime) -> Allowance:
    """Return what is left for one test set, given when the entries that count were received."""
    task = phase.task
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


def refusals(test_sets: Sequence[TestSet], team: Team, at: datetime) -> dict[TestSet, str]:
    """Return the refusal for each test set in which the team has no quota left at `at`.

    One query finds the few in which it has sent enough for that to be possible.
    """
    limited = [one for one in test_sets if has_quota(one.phase)]
    if not limited:
        return {}
    start, end = schedule.day_around(limited[0].task, at)
    that_day = Q(received_at__gte=start, received_at__lt=end)
    sent = team.submissions.filter(test_set__in=limited).order_by().values_list("test_set")
    counts = sent.annotate(total=Count("pk"), today=Count("pk", filter=that_day))
    by_id = {test_set.pk: test_set for test_set in limited}
    found = {}
    for test_set_id, total, today in counts:
        test_set = by_id[test_set_id]
        phase = test_set.phase
        may_be_used_up = 0 in (_left(phase.quota_total, total), _left(phase.quota_daily, today))
        if may_be_used_up and (refusal := allowance(test_set, team, at).refusal):
            found[test_set] = refusal
    return found


def _left(quota: int | None, used: int) -> int | None:
    return None if quota is None else max(quota - used, 0)
