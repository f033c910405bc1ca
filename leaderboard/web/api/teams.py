"""Registration, and organizers' decisions about teams."""

from datetime import datetime
from typing import Any

from django.db import transaction
from django.http import HttpRequest
from django.shortcuts import get_object_or_404
from ninja import Query, Router, Schema, Status
from pydantic import AwareDatetime, Field

from leaderboard.models import Team
from leaderboard.participating import teams
from leaderboard.rules import access
from leaderboard.web.api.base import TASK, Change, Json, Line, Paging, with_token

router = Router(tags=["Teams"])


class Registration(Change):
    name: Line = Field(max_length=150)
    accepts_terms: bool = False
    anonymous: bool = Field(False, description="Where the task lets each team choose.")


class Decision(Change):
    approved: bool = True
    extension: AwareDatetime | None = Field(None, description="The team's own deadline.")


class TeamInfo(Schema):
    id: int
    name: str
    state: Team.Approval
    members: list[str]
    anonymous: bool
    extension: datetime | None


class TeamPage(Schema):
    items: list[TeamInfo]
    count: int


def _team(team: Team) -> Json:
    return vars(team) | {"members": [one.user.username for one in team.memberships.all()]}


@router.get(TASK + "/teams", **with_token(TeamPage))
def list_teams(request: HttpRequest, task: str, paging: Query[Paging]) -> Any:
    """All teams for organizers, and one's own for anyone else."""
    found = access.role(request.user, task).teams.prefetch_related("memberships__user")
    return paging.of(found, lambda rows: list(map(_team, rows)))


@router.post(TASK + "/teams", **with_token(TeamInfo, 201))
def register_team(request: HttpRequest, task: str, body: Registration) -> Any:
    return Status(201, _team(teams.register(access.role(request.user, task), **body.given())))


@router.patch(TASK + "/teams/{id:team}", **with_token(TeamInfo))
def decide_on_team(request: HttpRequest, task: str, team: int, body: Decision) -> Any:
    """For organizers: approve or decline it, or extend its deadline."""
    role, given = access.organizer(request.user, task), body.given()
    found = get_object_or_404(role.teams, pk=team)
    with transaction.atomic():
        if "approved" in given:
            teams.decide(role.user, found, body.approved)
        if "extension" in given:
            teams.extend(role.user, found, body.extension)
    return _team(found)
