"""Registration, and organizers' decisions about whole teams."""

from datetime import datetime

from django.db import transaction
from django.db.models import QuerySet
from django.http import HttpRequest
from django.shortcuts import get_object_or_404
from ninja import Router, Schema, Status
from ninja.pagination import paginate
from pydantic import AwareDatetime, Field

from leaderboard.models import Team
from leaderboard.organizing import organizers
from leaderboard.participating import extensions, teams
from leaderboard.rules import access, phase_names, schedule
from leaderboard.web.api.auth import with_token
from leaderboard.web.api.base import TASK, Change, Line, Text, like
from leaderboard.web.api.paging import Paging
from scoring.errors import InputError

router = Router(tags=["Teams"])

TEAM = TASK + "/teams/{id:team}"
CONFIRMS = "Needed for a grave change. The refusal without it states the consequences."


class Registration(Change):
    name: Line = like(Team, "name", default=...)
    accepts_terms: bool = False
    anonymous: bool = like(Team, "anonymous")


class NewMember(Change):
    account: Line = Field(description="A username, or a verified email address.")


class Latecomer(NewMember):
    name: Line = like(Team, "name", description="Otherwise the team gets their username.")


class TeamMerger(Change):
    into: int = Field(ge=0, lt=10**9, description="The id of the team that stays.")
    confirm: bool = Field(False, description=CONFIRMS)


class TeamSettings(Change):
    name: Line = like(Team, "name")
    anonymous: bool = like(Team, "anonymous")


class Decision(TeamSettings):
    approved: bool = True
    reason: Text = like(Team, "declined_for", description="Why it is declined. The team sees it.")
    confirm: bool = Field(False, description="Needed to rename a team in a final ranking.")
    extension: AwareDatetime | None = Field(None, description="The team's own deadline.")
    phase: Text = Field("", description="The phase that `extension` is for, if there are several.")


class TeamInfo(Schema):
    id: int
    name: str
    state: Team.Approval
    declined_for: str
    members: list[str]
    invitation: str = Field(description="The token with which others can join.")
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


@router.post(TASK + "/latecomers", **with_token(TeamInfo, 201))
def register_latecomer(request: HttpRequest, task: str, body: Latecomer) -> Status[Team]:
    """For organizers: register an approved team for someone else, who still accepts the terms."""
    role = access.organizer(request.user, task)
    person = organizers.find_user(body.account)
    return Status(201, teams.register_for(role.user, role.task, person, body.name))


@router.patch(TEAM, **with_token(TeamInfo))
def decide_on_team(request: HttpRequest, task: str, team: int, body: Decision) -> Team:
    """For organizers: approve, decline or rename it, or extend its deadline.

    A declined team's entries are left out of the rankings until it is approved again.
    """
    role = access.organizer(request.user, task)
    found = get_object_or_404(role.teams, pk=team)
    given = body.given()
    with transaction.atomic():
        if "extension" in given:
            phase = phase_names.named_or_only(role.task, body.phase)
            extensions.extend(role.user, found, phase, body.extension)
        if "approved" in given:
            teams.decide(role.user, found, body.approved, given.get("reason"))
        elif "reason" in given:
            raise InputError("A reason goes with “approved” as false.")
        teams.rename(role, found, given.get("name"), given.get("anonymous"), confirmed=body.confirm)
    return get_object_or_404(role.teams, pk=team)


@router.delete(TEAM, **with_token(None, 204))
def delete_team(request: HttpRequest, task: str, team: int, confirm: bool = False) -> Status[None]:
    """For organizers: delete a team that has no entries. This needs `confirm`."""
    role = access.organizer(request.user, task)
    teams.delete(role.user, get_object_or_404(role.teams, pk=team), confirmed=confirm)
    return Status(204, None)


@router.post(TEAM + "/merge", **with_token(TeamInfo))
def merge_team(request: HttpRequest, task: str, team: int, body: TeamMerger) -> Team:
    """For organizers: move its members, entries and used quota into another team, for good."""
    role = access.organizer(request.user, task)
    source = get_object_or_404(role.teams, pk=team)
    target = role.teams.filter(pk=body.into).first()
    if target is None:
        raise InputError(f"into: This task has no team with the id {body.into}.")
    teams.merge(role.user, source, target, confirmed=body.confirm)
    return target
