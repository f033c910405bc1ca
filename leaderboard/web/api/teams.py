"""Registration, and organizers' decisions about teams."""

from datetime import datetime

from django.db import transaction
from django.db.models import QuerySet
from django.http import HttpRequest
from django.shortcuts import get_object_or_404
from ninja import Router, Schema, Status
from ninja.pagination import paginate
from pydantic import AwareDatetime, Field

from leaderboard.models import Team
from leaderboard.participating import extensions, teams
from leaderboard.rules import access, phase_names, schedule
from leaderboard.web.api.auth import with_token
from leaderboard.web.api.base import TASK, Change, Line, Text, like
from leaderboard.web.api.paging import Paging

router = Router(tags=["Teams"])


class Registration(Change):
    name: Line = like(Team, "name", default=...)
    accepts_terms: bool = False
    anonymous: bool = like(Team, "anonymous")


class Decision(Change):
    approved: bool = True
    extension: AwareDatetime | None = Field(None, description="The team's own deadline.")
    phase: Text = Field("", description="The phase that `extension` is for, if there are several.")


class TeamInfo(Schema):
    id: int
    name: str
    state: Team.Approval
    members: list[str]
    anonymous: bool
    extension: AwareDatetime | None = Field(description="In the task's current phase.")
    extensions: dict[str, AwareDatetime] = Field(description="By phase.")

    @staticmethod
    def resolve_extension(team: Team) -> datetime | None:
        return TeamInfo.resolve_extensions(team).get(schedule.current_phase(team.task).slug)

    @staticmethod
    def resolve_extensions(team: Team) -> dict[str, datetime]:
        return {extension.phase.slug: extension.until for extension in team.extensions.all()}

    @staticmethod
    def resolve_members(team: Team) -> list[str]:
        return [membership.user.username for membership in team.memberships.all()]


@router.get(TASK + "/teams", **with_token(list[TeamInfo]))
@paginate(Paging)
def list_teams(request: HttpRequest, task: str) -> QuerySet[Team]:
    """All teams for organizers, and one's own for anyone else."""
    return access.role(request.user, task).teams.prefetch_related(
        "memberships__user", "extensions__phase", "task__phases", "task__test_sets"
    )


@router.post(TASK + "/teams", **with_token(TeamInfo, 201))
def register_team(request: HttpRequest, task: str, body: Registration) -> Status[Team]:
    return Status(201, teams.register(access.role(request.user, task), **body.given()))


@router.patch(TASK + "/teams/{id:team}", **with_token(TeamInfo))
def decide_on_team(request: HttpRequest, task: str, team: int, body: Decision) -> Team:
    """For organizers: approve or decline it, or extend its deadline."""
    role = access.organizer(request.user, task)
    found = get_object_or_404(role.teams, pk=team)
    given = body.given()
    with transaction.atomic():
        if "extension" in given:  # This comes first, as it takes the task's lock.
            phase = phase_names.named_or_only(role.task, body.phase)
            extensions.extend(role.user, found, phase, body.extension)
        if "approved" in given:
            teams.decide(role.user, found, body.approved)
    return found
