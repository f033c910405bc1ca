"""Rankings, in the JSON that `deadheat rank` prints."""

from typing import Any

from django.http import HttpRequest, JsonResponse
from ninja import Router, Schema
from pydantic import Field

from leaderboard.results import visible
from leaderboard.results.visible import RankingQuery, Result
from leaderboard.rules import access
from leaderboard.web.api.base import TASK, TEST_SET, for_anyone

router = Router(tags=["Rankings"])


class RankedSystem(Schema):
    id: str = Field(description="Unique, which a name need not be.")
    name: str
    team: str
    track: str
    baseline: bool
    score: float
    ci: list[float] = Field(description="The 95% interval.")
    group: int
    rank: list[int] = Field(description="The best and the worst place that the tests leave open.")


class Pair(Schema):
    a: str = Field(description="The higher placed.")
    b: str
    a_id: str
    b_id: str
    delta: float = Field(description="The lead of a, also where lower scores are better.")
    wins: float = Field(description="The share of the resamples in which a is better.")
    ties: float
    p: float
    significant: bool


class Ranking(Schema):
    metric: str
    label: str
    higher_is_better: bool
    signature: str
    segments: int
    method: dict[str, Any]
    description: list[str]
    warnings: list[str]
    systems: list[RankedSystem] = Field(description="Best first.")
    pairs: list[Pair]


class Rankings(Schema):
    rankings: list[Ranking] = Field(description="Official first; none while scores are hidden.")


def _send(found: list[Result]) -> JsonResponse:
    """Not through the schema, which would take seconds over a large board's pairs."""
    return JsonResponse({"rankings": [result.as_dict() for result in found]})


@router.get(TEST_SET + "/ranking", **for_anyone(Rankings))
def read_ranking(
    request: HttpRequest,
    task: str,
    test_set: str,
    metric: str = "",
    primary: bool = False,
    track: str = "",
    part: str = "",
    version: int | None = None,
    derived: bool = False,
) -> Any:
    """Groups are worked out anew among the entries that `primary` and `track` leave.

    `part` is public, hidden or all, as far as the task shows them. `derived` adds the consensus.
    """
    role = access.role(request.user, task)
    view = RankingQuery.of(
        role,
        role.test_set(test_set),
        version=version,
        part=part,
        track=track,
        primary=primary,
        derived=derived,
    )
    return _send(view.results(*([view.measure(metric)] if metric else [])))


@router.get(TASK + "/ranking", **for_anyone(Rankings))
def read_overall_ranking(request: HttpRequest, task: str, part: str = "") -> Any:
    """The mean score of the teams that entered every test set."""
    role = access.role(request.user, task)
    return _send(visible.overall_results(role, visible.choose_part(role, part)))
