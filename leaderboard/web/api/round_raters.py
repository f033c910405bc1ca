"""Managing the raters of a round of human rating. All of it is for organizers."""

import json

from django.db import transaction
from django.http import HttpRequest
from django.shortcuts import get_object_or_404
from ninja import Router, Schema, Status
from pydantic import Field

from leaderboard.models import Rater, RoundRater, Team
from leaderboard.organizing.rounds import rater_reports, raters, recounting
from leaderboard.organizing.rounds.raters import MOST_RATERS, NewLink
from leaderboard.rules.access import Role
from leaderboard.web.api.auth import with_token
from leaderboard.web.api.base import Change, Line, like
from leaderboard.web.api.round_info import ROUND, TAG, WithEarlierRaters, find_round, rows_with
from leaderboard.web.api.round_rater_info import RaterInfo
from leaderboard.web.presenters import addresses
from scoring.errors import InputError

router = Router(tags=[TAG])

RATER = ROUND + "/raters/{id:rater}"


class JoiningRaters(WithEarlierRaters):
    names: list[Line] = Field(
        [], max_length=MOST_RATERS, description="The names of new raters, who each get a link."
    )


class RaterChange(Change):
    name: Line = like(Rater, "name")
    team: int | None = Field(None, description="The id of the team to keep them from, or null.")
    left_out: bool = Field(False, description="None of their answers counts in this round.")


class RaterLink(Schema):
    id: int = Field(description="The rater's id.")
    name: str
    link: str = Field(description="The site keeps no copy.")


@router.post(ROUND + "/raters", **with_token(list[RaterLink], 201))
def add_raters(
    request: HttpRequest, task: str, test_set: str, round: int, body: JoiningRaters
) -> Status[list[RaterLink]]:
    """For organizers. Adds raters to an open round, and replies with the new ones' links.

    If the reply is lost, the same request with the same token gets the same links.
    """
    role, found = find_round(request, task, test_set, round)
    if not (body.names or body.earlier_raters):
        raise InputError("Give names or earlier_raters.")
    made = raters.add(
        role.user,
        found,
        earlier=body.raters_in(role.task),
        names=body.names,
        form_key=json.dumps([request.headers["Authorization"], found.pk, body.model_dump()]),
    )
    return Status(201, [_shown(request, link) for link in made])


@router.patch(RATER, **with_token(RaterInfo))
def change_rater(
    request: HttpRequest, task: str, test_set: str, round: int, rater: int, body: RaterChange
) -> RaterInfo:
    """For organizers. The name and the team hold in all of the rater's rounds.

    If this changes which ratings count in a closed round, its scores are counted anew, and a note
    beside its rankings says so without the rater's name.
    """
    role, found = _find_rater(request, task, test_set, round, rater)
    given = body.given()
    with transaction.atomic():
        if "name" in given:
            raters.rename(role.user, found.rater, body.name)
        if "team" in given:
            recounting.set_team(role.user, found.rater, _team(role, body.team))
        if "left_out" in given:
            recounting.set_left_out(role.user, found, body.left_out)
        return RaterInfo.of(rater_reports.of_one(found))


@router.delete(RATER, **with_token(None, 204))
def remove_rater(
    request: HttpRequest, task: str, test_set: str, round: int, rater: int
) -> Status[None]:
    """For organizers. Removes one who has answered nothing. One in no other round is deleted."""
    role, found = _find_rater(request, task, test_set, round, rater)
    raters.remove(role.user, found)
    return Status(204, None)


@router.post(RATER + "/link", **with_token(RaterLink, 201))
def replace_rater_link(
    request: HttpRequest,
    task: str,
    test_set: str,
    round: int,
    rater: int,
    replaces: int | None = None,
) -> Status[RaterLink]:
    """For organizers. Makes a new link for all of the rater's rounds, and ends the old one.

    With the rater's `link_number` as `replaces`, a repeat gets the same link and not yet another.
    """
    role, found = _find_rater(request, task, test_set, round, rater)
    link = raters.replace_link(role.user, found.rater, replaces, request.headers["Authorization"])
    return Status(201, _shown(request, link))


@router.delete(RATER + "/link", **with_token(None, 204))
def revoke_rater_link(
    request: HttpRequest, task: str, test_set: str, round: int, rater: int
) -> Status[None]:
    """For organizers. Ends the link in all of the rater's rounds. Their answers still count."""
    role, found = _find_rater(request, task, test_set, round, rater)
    raters.revoke_link(role.user, found.rater)
    return Status(204, None)


def _find_rater(
    request: HttpRequest, task: str, test_set: str, round_id: int, rater_id: int
) -> tuple[Role, RoundRater]:
    role, round_ = find_round(request, task, test_set, round_id)
    return role, get_object_or_404(round_.raters, rater=rater_id)


def _team(role: Role, pk: int | None) -> Team | None:
    return None if pk is None else rows_with([pk], role.teams, "team", "The task has no team")[0]


def _shown(request: HttpRequest, link: NewLink) -> RaterLink:
    whole = addresses.absolute(request, link.path)
    return RaterLink(id=link.rater.pk, name=link.rater.name, link=whole)
