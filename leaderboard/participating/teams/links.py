"""A team's invitation link."""

from django.db import transaction

from leaderboard.models import Team, User
from leaderboard.models.tasks import new_invitation
from leaderboard.participating.teams import locking
from leaderboard.rules import access, audit

IS_OLD = (
    "This invitation link is an old one, or was not copied whole. "
    "Ask whoever sent it for the current link."
)


def team_of(token: str) -> Team | None:
    """Return the team whose link has this token now."""
    teams = Team.objects.filter(of_organizers=False).select_related("task")
    return teams.filter(invitation=token).first()


def why_not_inviting(team: Team) -> str:
    """Return why the link lets nobody join now, or nothing if it does."""
    if team.task.archived:
        return access.NO_REGISTRATION
    if team.state == Team.Approval.DECLINED:
        return "The organizers have declined this team's registration, so nobody can join it."
    return ""


@transaction.atomic
def replace(user: User, team: Team, old_token: str) -> None:
    """Give the team a new link, unless the one with this token has been replaced already."""
    team = locking.lock(team)
    if team.invitation == old_token:
        renew(team)
        audit.record(user, team.task, f"Replaced the invitation link of the team “{team}”.")


def renew(team: Team) -> None:
    team.invitation = new_invitation()
    team.save(update_fields=["invitation"])
