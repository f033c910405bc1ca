"""Who is in which team, and who is let in by invitation."""

from django.db import transaction
from django.db.models import QuerySet
from django.http import Http404, HttpRequest
from django.shortcuts import get_object_or_404
from ninja import Router, Schema, Status
from ninja.pagination import paginate
from pydantic import Field

from leaderboard.models import Task, Team, User
from leaderboard.organizing import invited, organizers
from leaderboard.participating import teams
from leaderboard.participating.teams import links
from leaderboard.rules import access
from leaderboard.rules.access import Role
from leaderboard.web.api.auth import with_token
from leaderboard.web.api.base import TASK, Change, Text
from leaderboard.web.api.paging import Paging
from leaderboard.web.api.teams import CONFIRMS, TEAM, NewMember, TeamInfo, TeamSettings
from scoring.errors import InputError

router = Router(tags=["Teams"])


class Joining(Change):
    accepts_terms: bool = False
    confirm: bool = Field(False, description=CONFIRMS)


class OwnTeamChange(TeamSettings):
    accepts_terms: bool = Field(False, description="Accepts the task's terms as they now are.")
    replace_invitation: Text = Field("", description="The token that is to stop working.")


class InvitedPerson(Schema):
    username: str


@router.post("/join/{slug:token}", **with_token(TeamInfo))
def join_team(request: HttpRequest, token: str, body: Joining) -> Team:
    """Join by the token at the end of a team's link. An old link is not found.

    If you are alone in a team that has entries, it is merged into this one, which needs `confirm`.
    """
    team = links.team_of(token)
    if team is None or team.task.visibility == Task.Visibility.DRAFT:
        raise Http404
    role = Role(request.user, team.task)
    teams.join(role, team, accepts_terms=body.accepts_terms, confirmed=body.confirm)
    return team


@router.patch(TASK + "/team", **with_token(TeamInfo))
def change_own_team(request: HttpRequest, task: str, body: OwnTeamChange) -> Team:
    """Rename your team, choose its anonymity, replace its link, or accept the terms."""
    role, given = access.role(request.user, task), body.given()
    if role.team is None:
        raise InputError("You are in no team of this task.")
    with transaction.atomic():
        teams.rename(role, role.team, given.get("name"), given.get("anonymous"))
        links.replace(role.user, role.team, body.replace_invitation)
        if body.accepts_terms:
            teams.accept_terms(role)
    return get_object_or_404(role.teams)


@router.post(TASK + "/team/leave", **with_token(None, 204))
def leave_team(request: HttpRequest, task: str) -> Status[None]:
    """Leave a team for which you have not submitted. One that is left empty is deleted."""
    teams.leave(access.role(request.user, task))
    return Status(204, None)


@router.post(TEAM + "/members", **with_token(TeamInfo))
def add_member(request: HttpRequest, task: str, team: int, body: NewMember) -> Team:
    """For organizers. The new member still has to accept the terms."""
    role = access.organizer(request.user, task)
    found = get_object_or_404(role.teams, pk=team)
    teams.add_member(role.user, found, organizers.find_user(body.account))
    return found


@router.delete(TEAM + "/members/{username}", **with_token(None, 204))
def remove_member(
    request: HttpRequest, task: str, team: int, username: str, confirm: bool = False
) -> Status[None]:
    """For organizers. The team gets a new link. Removing its last member needs `confirm`."""
    role = access.organizer(request.user, task)
    found = get_object_or_404(role.teams, pk=team)
    membership = get_object_or_404(found.memberships, user=_account(username))
    teams.remove_member(role.user, membership, confirmed=confirm)
    return Status(204, None)


@router.get(TASK + "/invited", **with_token(list[InvitedPerson]))
@paginate(Paging)
def list_invited(request: HttpRequest, task: str) -> QuerySet[User]:
    """For organizers: those who have accepted the task's invitation."""
    return access.organizer(request.user, task).task.invited.order_by("pk")


@router.delete(TASK + "/invited/{username}", **with_token(None, 204))
def take_back_invitation(request: HttpRequest, task: str, username: str) -> Status[None]:
    """For organizers. The person can accept the same link again until it is replaced."""
    role = access.organizer(request.user, task)
    invited.take_back(role.user, role.task, _account(username))
    return Status(204, None)


def _account(username: str) -> User:
    if "\0" in username:  # PostgreSQL would refuse it.
        raise Http404
    return get_object_or_404(User, username=username)
