"""Which metric to trust: how often each orders two systems as human ratings do."""

from typing import Any

from django.http import HttpRequest
from ninja import Router, Schema
from pydantic import Field

from leaderboard.results import agreement
from leaderboard.results.visible import RankingQuery
from leaderboard.rules import access
from leaderboard.web.api.auth import for_anyone
from leaderboard.web.api.base import TEST_SET

router = Router(tags=["Rankings"])


class AccuracyInfo(Schema):
    metric: str
    label: str
    systems: int = Field(description="How many both the metric and the ratings rank.")
    pairs: int
    agreeing: int
    accuracy: float = Field(description="The share of the pairs that agree, from 0 to 1.")
    ci: list[float] = Field(description="The 95% interval, over systems.")


class AgreementInfo(Schema):
    people: str = Field(description="The metric that holds the human ratings.")
    label: str
    summary: str
    description: list[str]
    warnings: list[str]
    metrics: list[AccuracyInfo] = Field(description="The most accurate first.")


class Agreements(Schema):
    agreement: list[AgreementInfo] = Field(
        description="One for each kind of human rating; none while scores are hidden."
    )


@router.get(TEST_SET + "/agreement", **for_anyone(Agreements))
def read_agreement(
    request: HttpRequest,
    task: str,
    test_set: str,
    primary: bool = False,
    track: str = "",
    part: str = "",
    version: int | None = None,
) -> dict[str, Any]:
    """For each metric, the share of system pairs that it orders as human ratings do.

    The parameters choose the entries and the segments, as they do for the ranking.
    """
    role = access.role(request.user, task)
    query = RankingQuery.of(
        role, role.test_set(test_set), version=version, part=part, track=track, primary=primary
    )
    found = agreement.with_people(query.version, query.results(pairs=False))
    return {"agreement": [one.as_dict() for one in found]}
