"""Whether a page leads to submitting, or gives the reason why that could only be refused."""

from collections.abc import Sequence
from datetime import datetime

from leaderboard.models import Team, TestSet
from leaderboard.rules import access, quotas, schedule
from leaderboard.rules.access import PhaseRole


def why_phase_is_shut(role: PhaseRole, at: datetime) -> str:
    """Return why the visitor cannot submit, unless they only lack registration or approval."""
    if role.organizes:
        return ""
    if role.task.archived:
        return access.ARCHIVED
    if role.team and role.team.state == Team.Approval.DECLINED:
        return role.why_unregistered
    return schedule.why_closed(role.phase, role.team, at)


def refusals(role: PhaseRole, test_sets: Sequence[TestSet], at: datetime) -> dict[TestSet, str]:
    """Return the reason for each of these test sets of the phase that takes no further entry."""
    if reason := why_phase_is_shut(role, at):
        return dict.fromkeys(test_sets, reason)
    for test_set in test_sets:
        test_set.phase, test_set.task = role.phase, role.task
    return quotas.refusals(test_sets, role.team, at) if role.team else {}


def why_not(role: PhaseRole, test_set: TestSet, at: datetime) -> str:
    return refusals(role, [test_set], at).get(test_set, "")


def why_none(role: PhaseRole, test_sets: Sequence[TestSet], at: datetime) -> str:
    """Return why none of these test sets of the phase takes an entry, or nothing if one does."""
    refused = refusals(role, test_sets, at)
    if not test_sets or len(refused) < len(test_sets):
        return ""
    if reason := why_phase_is_shut(role, at):
        return reason
    if len(test_sets) == 1:
        return refused[test_sets[0]]
    _, next_day = schedule.day_around(role.task, at)
    on_days = f" The next day starts on {schedule.written(next_day, role.task)}."
    used_up = "Your team has no quota left for any of the test sets."
    return used_up + on_days if role.phase.quota_daily else used_up
