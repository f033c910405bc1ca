"""Leaving a team, which is no way to a new quota or around a refusal, and strands no entry."""

from django.db import transaction

from leaderboard.models import Membership, Task, Team, User
from leaderboard.participating.teams import links, locking
from leaderboard.rules import audit, emails, locks
from leaderboard.rules.access import Role
from scoring.errors import InputError


def why_not(membership: Membership) -> str:
    """Return why the member cannot leave by themselves, or nothing if they can."""
    team = membership.team
    if team.state == Team.Approval.DECLINED and membership == team.memberships.first():
        # Whoever has only joined it may have followed the wrong link.
        cause = f"The organizers have declined the team “{team}”."
    elif team.submissions.filter(submitted_by=membership.user_id).exists():
        cause = f"You have submitted for the team “{team}”."
    elif is_alone(membership) and team.submissions.exists():
        cause = f"You are the last member of the team “{team}”, which has entries."
    else:
        return ""
    return f"{cause} Only an organizer can take you out of it."


def is_alone(membership: Membership) -> bool:
    return not membership.team.memberships.exclude(pk=membership.pk).exists()


def what_becomes_of_team(membership: Membership) -> str:
    """Return what happens to a team that this member may leave, once they do."""
    team = membership.team
    if not is_alone(membership):
        return f"The team “{team}” goes on without you."
    lost = ", and its extension ends with it" if team.extensions.exists() else ""
    return f"The team “{team}” has no other member and no entry, so it is deleted{lost}."


def is_only_way_in(task: Task, user: User) -> bool:
    """Return whether this person sees the task only because they are in one of its teams."""
    return task.visibility == Task.Visibility.INVITATION and not task.invited.contains(user)


@transaction.atomic
def leave(role: Role) -> Team | None:
    """Take the visitor out of their team, and return it. Return None if they are in none."""
    membership = lock_membership(role)
    if membership is None:
        return None
    if reason := why_not(membership):
        raise InputError(reason)
    team = membership.team
    audit.record(role.user, role.task, f"Left the team “{team}”.")
    team.former_members.add(role.user)
    membership.delete()
    role.membership = None
    again = "" if links.why_not_inviting(team) else "Its link lets them back until you replace it."
    emails.tell_team(team, "A member has left", f"{role.user} has left “{team}”. {again}".strip())
    team.delete_if_unused()
    return team


def lock_membership(role: Role) -> Membership | None:
    """Lock the task and the visitor's team, and return their membership as it now is."""
    locks.lock(role.task)
    membership = role.task.memberships.filter(user=role.user).first()
    if membership:
        membership.team = locking.lock(membership.team)
    return membership
