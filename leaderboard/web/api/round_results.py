"""Watching a round of human rating, closing it, editing it and deleting it."""

from typing import Any

from django.http import HttpRequest
from ninja import Router, Status
from pydantic import Field

from leaderboard.models import Round
from leaderboard.models.rounds import MOST_CRITERIA
from leaderboard.organizing.rounds import closing, deleting, editing
from leaderboard.web.api.auth import with_token
from leaderboard.web.api.base import Change, Line, Text, like
from leaderboard.web.api.round_info import ROUND, TAG, NewCriterion, RoundInfo, find_round
from leaderboard.web.api.round_rater_info import WatchedRound

router = Router(tags=[TAG])


class OfficialChoice(Change):
    official: bool = Field(
        default=False, description="Make it the official metric, in a new version."
    )
    criterion: int = Field(default=1, ge=1, description="Whose metric that is to be, from 1.")


class RoundChange(OfficialChoice):
    """Only the fields that are given change."""

    name: Line = like(Round, "name")
    instructions: Text = like(Round, "instructions")
    criteria: list[NewCriterion] = Field(
        [], max_length=MOST_CRITERIA, description="As many as it has, in the same order."
    )
    put_back: bool = Field(False, description="Give the test set its removed metrics again.")


@router.get(ROUND, **with_token(WatchedRound))
def read_round(request: HttpRequest, task: str, test_set: str, round: int) -> WatchedRound:
    """For organizers. The round with its progress and its raters, and no system's score."""
    _, found = find_round(request, task, test_set, round)
    return WatchedRound.with_raters(found)


@router.post(ROUND + "/close", **with_token(RoundInfo))
def close_round(
    request: HttpRequest, task: str, test_set: str, round: int, body: OfficialChoice | None = None
) -> RoundInfo:
    """For organizers. Ends the rating for good, and makes a metric of each criterion.

    All who may see the scores then see its results. A closed round stays as it is.
    """
    role, found = find_round(request, task, test_set, round)
    body = body or OfficialChoice()
    closing.close(role.user, found, official=body.official, criterion=body.criterion - 1)
    return RoundInfo.of(found)


@router.patch(ROUND, **with_token(RoundInfo))
def change_round(
    request: HttpRequest, task: str, test_set: str, round: int, body: RoundChange
) -> RoundInfo:
    """For organizers. The metrics of a closed round follow its names, in a new version."""
    role, found = find_round(request, task, test_set, round)
    given = body.given()
    values: dict[str, Any] = {
        name: value for name, value in given.items() if name in ("name", "instructions")
    }
    if "criteria" in given:
        values["criteria_fields"] = [criterion.model_dump() for criterion in body.criteria]
    official = body.criterion - 1 if body.official else None
    editing.change(role.user, found, values, official=official, puts_back=body.put_back)
    return RoundInfo.of(found)


@router.delete(ROUND, **with_token(None, 204))
def delete_round(request: HttpRequest, task: str, test_set: str, round: int) -> Status[None]:
    """For organizers. Deletes its ratings, its metrics, and the raters who are in no other round.

    Published findings stay. Once the phase is under way, a closed round's deletion is public.
    """
    role, found = find_round(request, task, test_set, round)
    deleting.delete(role.user, found)
    return Status(204, None)
