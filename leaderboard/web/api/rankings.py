"""Rankings, in the JSON that `deadheat rank` prints."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from typing import Any

from django.http import HttpRequest, HttpResponseBase
from ninja import Router, Schema
from pydantic import Field

from leaderboard.models.questions import AnswerValue
from leaderboard.results.labelled import Result
from leaderboard.results.overall import OverallQuery
from leaderboard.results.public_answers import PublicAnswers
from leaderboard.results.visible import RankingQuery
from leaderboard.rules import access
from leaderboard.web import ranking_replies
from leaderboard.web.api.auth import for_anyone
from leaderboard.web.api.base import TASK, TEST_SET
from leaderboard.web.api.methods import MethodInfo
from scoring.tables.rankings_json import json_pieces

router = Router(tags=["Rankings"])


_IF_RATED_APART = "It is there only if the systems were rated on different segments."


def _sometimes(description: str) -> Any:
    """Return a field that a reply either has or lacks, but that is never null."""
    return Field(None, description=description, json_schema_extra=_drop_default)


def _drop_default(json_schema: dict[str, Any]) -> None:
    json_schema.pop("default", None)


class EntrantInfo(Schema):
    id: str = Field(description="Unique, which a name need not be.")
    name: str
    team: str
    track: str
    baseline: bool
    derived: bool = Field(description="Whether it was made from the other outputs.")
    after_results: bool = Field(description="Whether it came to a standing board.")
    rated_only: bool = Field(description="Whether only uploaded scores rank it, and no metric.")
    team_entries: int | None = Field(
        description="How many of its team's entries were scored, withdrawn ones too. "
        "It is null for a baseline and for an anonymous entry."
    )
    primary: bool = _sometimes("Whether it is official. Overall, it comes with `contrastive`.")


class RankedSystemInfo(EntrantInfo):
    score: float
    ci: list[float] = Field(description="The 95% interval.")
    group: int = Field(description="Between WMT's lines. Systems in one group need not be tied.")
    rank: list[int] = Field(description="The best and the worst place that the tests leave open.")
    answers: dict[str, AnswerValue] = _sometimes(
        "By the key of each public question, if the task has any. An anonymous entry has none, "
        "and the overall ranking lacks this."
    )
    parts: dict[str, float] = _sometimes("Its score by each metric that AutoRank combines.")
    segments: int = _sometimes(f"How many it was rated on. {_IF_RATED_APART}")
    untested: int = _sometimes(f"How many systems share no segment with it. {_IF_RATED_APART}")


class PairInfo(Schema):
    a: str = Field(description="The higher placed.")
    b: str
    a_id: str
    b_id: str
    delta: float = Field(description="The lead of a, also where lower scores are better.")
    wins: float = Field(description="The share of the resamples in which a is better.")
    ties: float
    p: float
    significant: bool
    segments: int = _sometimes(f"How many both were rated on. {_IF_RATED_APART}")
    disagrees: bool = _sometimes(f"Whether b is ahead on those. {_IF_RATED_APART}")


class UsedMethod(MethodInfo):
    units: int = Field(description="How many documents or segments were resampled.")


class PartInfo(Schema):
    metric: str
    label: str
    higher_is_better: bool


class RankingInfo(Schema):
    metric: str
    label: str
    higher_is_better: bool
    signature: str
    segments: int
    method: UsedMethod
    description: list[str]
    warnings: list[str]
    systems: list[RankedSystemInfo] = Field(description="Best first.")
    tied: list[list[str]] = Field(
        description="The ids in each longest run of neighbours of which no two differ, best first."
    )
    pairs: list[PairInfo] = _sometimes(
        "Every pair of systems, once. `pairs=false` leaves this out."
    )
    parts: list[PartInfo] = _sometimes("What AutoRank combines. The overall ranking lacks this.")
    about_round: str = _sometimes("For a round of human rating, what its scores rest on.")


class Rankings(Schema):
    rankings: list[RankingInfo] = Field(description="Official first; none while scores are hidden.")


class OverallRowInfo(Schema):
    scores: dict[str, float] = Field(description="By the slug of each test set that it entered.")
    unbeaten_in: list[str] = Field(description="The test sets whose rankings have none better.")
    lacks: list[str] = Field(description="The test sets that it has no score for.")
    system_names: list[str] = Field(description="Of its entries; `name` is that of its team.")


class OverallSystemInfo(OverallRowInfo, RankedSystemInfo):
    pass


class LeftOutInfo(OverallRowInfo, EntrantInfo):
    pass


class OverallColumnInfo(Schema):
    slug: str
    title: str
    worst_score: float | None = Field(description="What the ranked systems that lack it get.")


class NotCountedInfo(Schema):
    slug: str
    title: str
    reason: str = Field(description="Such as “no entries”.")


class OverallRankingInfo(RankingInfo):
    systems: list[OverallSystemInfo] = Field(description="Best first. `score` is the mean.")  # type: ignore[assignment]
    test_sets: list[OverallColumnInfo] = Field(description="Those that are in the mean.")
    left_out: list[LeftOutInfo] = Field(description="The systems that lack one of them.")
    not_counted: list[NotCountedInfo] = Field(description="The test sets that cannot count yet.")


class OverallRankings(Schema):
    rankings: list[OverallRankingInfo] = Field(description="Official first.")


_OTHER_REPLIES = {
    "responses": {
        304: {"description": "`If-None-Match` names the current `ETag`."},
        503: {"description": "Too many large downloads are under way. See `Retry-After`."},
    }
}


def _send(
    request: HttpRequest, results: Callable[[bool], Sequence[Result]], *, pairs: bool
) -> HttpResponseBase:
    """Reply without the schema, which would take seconds over a large board's pairs."""

    def read(with_pairs: bool) -> ranking_replies.RankingText:
        found = results(with_pairs)

        def pieces(writes_pairs: bool) -> Iterator[str]:
            return json_pieces(result.for_json(pairs=writes_pairs) for result in found)

        return ranking_replies.RankingText(found, pieces, {"Content-Type": "application/json"})

    return ranking_replies.send(request, read, pairs=pairs)


@router.get(TEST_SET + "/ranking", **for_anyone(Rankings, **_OTHER_REPLIES))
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
    pairs: bool = True,
) -> HttpResponseBase:
    """Ranks and ties are worked out anew among the entries that `primary` and `track` leave.

    `part` is public, hidden or all, as far as the task shows them. `derived` adds the consensus.
    The pairs grow with the square of the systems, and `pairs=false` leaves them out.
    """
    role = access.role(request.user, task)
    query = RankingQuery.of(
        role,
        role.test_set(test_set),
        version=version,
        part=part,
        track=track,
        primary=primary,
        derived=derived,
    )
    only = [query.measure(metric)] if metric else []

    def results(with_pairs: bool) -> list[Result]:
        anew = replace(query)  # It has kept no names from before a newer ranking.
        found = anew.results(*only, pairs=with_pairs)
        return list(map(PublicAnswers.of(anew).added_to, found))

    return _send(request, results, pairs=pairs)


@router.get(TASK + "/ranking", **for_anyone(OverallRankings, **_OTHER_REPLIES))
def read_overall_ranking(
    request: HttpRequest,
    task: str,
    part: str = "",
    phase: str = "",
    track: str = "",
    contrastive: bool = False,
    pairs: bool = True,
) -> HttpResponseBase:
    """Each system's scores on the test sets of a phase, and the ranking of their means.

    Ranks and ties are worked out anew within a `track`, and with the `contrastive` systems.
    The pairs grow with the square of the systems, and `pairs=false` leaves them out.
    """
    role = access.role(request.user, task)
    role = role.in_phase(role.phase_named(phase))
    query = OverallQuery.of(role, part=part, track=track, contrastive=contrastive)
    return _send(request, lambda with_pairs: query.results(pairs=with_pairs), pairs=pairs)
