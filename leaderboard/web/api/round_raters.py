"""Watching a round of human rating, and managing its raters. All of it is for organizers."""

import json

from django.core.exceptions import ValidationError
from django.db import transaction
from django.http import HttpRequest
from django.shortcuts import get_object_or_404
from ninja import Router, Schema, Status
from pydantic import Field

from leaderboard.models import Rater, Round, RoundRater, Team
from leaderboard.organizing.rounds import rater_reports, raters, recounting
from leaderboard.organizing.rounds.raters import MOST_RATERS, NewLink
from leaderboard.rules import access
from leaderboard.rules.access import Role
from leaderboard.web.api.auth import with_token
from leaderboard.web.api.base import Change, Line, like
from leaderboard.web.api.round_info import ROUND, TAG
from leaderboard.web.api.round_rater_info import RaterInfo, WatchedRound
from leaderboard.web.presenters import addresses
from scoring.errors import InputError

router = Router(tags=[TAG])

RATER = ROUND + "/raters/{int:rater}"


class JoiningRaters(Change):
    names: list[Line] = Field(
        [], max_length=MOST_RATERS, description="The names of new raters, who each get a link."
    )
    earlier_raters: list[int] = Field(
        [], max_length=MOST_RATERS, description="The ids of raters who have a link to this task."
    )


class RaterChange(Change):
    name: Line = like(Rater, "name")
    team: int | None = Field(None, description="The id of the team to keep them from, or null.")
    left_out: bool = Field(False, description="None of their answers counts in this round.")


class RaterLink(Schema):
    id: int = Field(description="The rater's id.")
    name: str
    link: str = Field(description="The site keeps no copy.")


@router.get(ROUND, **with_token(WatchedRound))
def get_round(request: HttpRequest, task: str, test_set: str, round: int) -> WatchedRound:
    """For organizers. The round with its progress and its raters, and no system's score."""
    role = access.organizer(request.user, task)
    return WatchedRound.with_raters(_round(role, test_set, round))


@router.post(ROUND + "/raters", **with_token(list[RaterLink], 201))
def add_raters(
    request: HttpRequest, task: str, test_set: str, round: int, body: JoiningRaters
) -> Status[list[RaterLink]]:
    """For organizers. Adds raters to an open round, and replies with the new ones' links.

    If the reply is lost, the same request with the same token gets the same links.
    """
    role = access.organizer(request.user, task)
    found = _round(role, test_set, round)
    if not (body.names or body.earlier_raters):
        raise InputError("Give names or earlier_raters.")
    made = raters.add(
        role.user,
        found,
        earlier=_earlier_raters(role, body.earlier_raters),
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
    role, given = access.organizer(request.user, task), body.given()
    found = _round_rater(role, test_set, round, rater)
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
    role = access.organizer(request.user, task)
    raters.remove(role.user, _round_rater(role, test_set, round, rater))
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
    role = access.organizer(request.user, task)
    found = _round_rater(role, test_set, round, rater)
    link = raters.replace_link(role.user, found.rater, replaces, request.headers["Authorization"])
    return Status(201, _shown(request, link))


@router.delete(RATER + "/link", **with_token(None, 204))
def revoke_rater_link(
    request: HttpRequest, task: str, test_set: str, round: int, rater: int
) -> Status[None]:
    """For organizers. Ends the link in all of the rater's rounds. Their answers still count."""
    role = access.organizer(request.user, task)
    raters.revoke_link(role.user, _round_rater(role, test_set, round, rater).rater)
    return Status(204, None)


def _round(role: Role, test_set: str, pk: int) -> Round:
    return get_object_or_404(role.test_set(test_set).rounds, pk=pk)


def _round_rater(role: Role, test_set: str, round_id: int, rater_id: int) -> RoundRater:
    return get_object_or_404(_round(role, test_set, round_id).raters, rater__pk=rater_id)


def _earlier_raters(role: Role, ids: list[int]) -> list[Rater]:
    known = role.task.raters.in_bulk()
    for pk in ids:
        if pk not in known:
            raise ValidationError({"earlier_raters": f"The task has no rater with the id {pk}."})
    return [known[pk] for pk in ids]


def _team(role: Role, pk: int | None) -> Team | None:
    if pk is None:
        return None
    if team := role.teams.filter(pk=pk).first():
        return team
    raise ValidationError({"team": f"The task has no team with the id {pk}."})


def _shown(request: HttpRequest, link: NewLink) -> RaterLink:
    whole = addresses.absolute(request, link.path)
    return RaterLink(id=link.rater.pk, name=link.rater.name, link=whole)
