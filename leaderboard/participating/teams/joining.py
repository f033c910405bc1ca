"""Following a team's invitation. One plan decides what the page says and what the click does."""

from dataclasses import dataclass, field

from django.db import transaction

from leaderboard.models import Membership, Team
from leaderboard.participating.teams import (
    confirmation,
    leaving,
    links,
    locking,
    merging,
    registration,
)
from leaderboard.participating.teams.confirmation import Confirmed
from leaderboard.participating.teams.merge_plan import MergePlan
from leaderboard.rules import audit
from leaderboard.rules.access import Role
from scoring.errors import InputError


@dataclass(frozen=True)
class JoinPlan:
    """Why the visitor cannot join, or else what joining does besides making them a member."""

    refusal: str = ""
    consequences: list[str] = field(default_factory=list)
    merge: MergePlan | None = None  # Their team of one comes along.


def plan(role: Role, team: Team) -> JoinPlan:
    """Return what joining would do for a visitor who is not in this team."""
    if reason := links.why_not_inviting(team):
        return JoinPlan(reason)
    if role.organizes:
        return JoinPlan(registration.NOT_FOR_ORGANIZERS)
    waiting = []
    if team.task.needs_approval and team.state == Team.Approval.PENDING:
        waiting.append(f"“{team}” awaits the organizers' approval, and cannot submit until then.")
    membership = role.membership
    if membership is None:
        return JoinPlan(consequences=waiting)
    reason = leaving.why_not(membership)
    if not reason:
        moving = f"Joining takes you out of “{membership.team}”."
        return JoinPlan(consequences=[moving, leaving.what_becomes_of_team(membership), *waiting])
    if not _can_bring_team(membership):
        return JoinPlan(reason)
    merge = MergePlan(membership.team, team)
    if reason := merge.why_only_organizers(role.user):
        return JoinPlan(f"{reason} Only an organizer can merge the two teams.")
    return JoinPlan(consequences=[*merge.consequences, *waiting], merge=merge)


def _can_bring_team(membership: Membership) -> bool:
    return leaving.is_alone(membership) and membership.team.state != Team.Approval.DECLINED


@transaction.atomic
def join(
    role: Role, team: Team, *, accepts_terms: bool = False, confirmed: Confirmed = False
) -> None:
    """Make the visitor a member, as `plan` says. A merge must be confirmed."""
    team = locking.lock(team)
    role.membership = leaving.lock_membership(role)
    if role.team == team:
        return
    planned = plan(role, team)
    if planned.refusal:
        raise InputError(planned.refusal)
    registration.require_terms(role.task, accepts_terms)
    if planned.merge:
        confirmation.require(planned.consequences, confirmed)
        merging.carry_out(role.user, planned.merge, by=role.user.username)
    elif role.membership:
        leaving.leave(role)
    registration.enrol(role, team)
    audit.record(role.user, role.task, f"Joined the team “{team}”.")
