"""Listing a test set's rounds of human rating, opening one, and opening a tie-break."""

from typing import Any, Self

from django.http import HttpRequest
from ninja import Router, Schema, Status
from ninja.pagination import paginate
from pydantic import Field

from leaderboard.models import Round, TestSet
from leaderboard.models.rounds import MOST_CRITERIA, MOST_SPOILED_PERCENT
from leaderboard.organizing.rounds import (
    choosing,
    estimates,
    exposure,
    metric_labels,
    opening,
    planning,
    requests,
    tie_breaks,
)
from leaderboard.organizing.rounds.planning import RoundPlan
from leaderboard.organizing.rounds.raters import MOST_RATERS
from leaderboard.organizing.rounds.requests import RoundRequest
from leaderboard.rules import access
from leaderboard.web.api.auth import with_token
from leaderboard.web.api.base import Line, Text, like
from leaderboard.web.api.paging import ConvertedRows, Paging
from leaderboard.web.api.round_info import (
    ROUND,
    ROUNDS,
    TAG,
    NewCriterion,
    RoundInfo,
    WithEarlierRaters,
    find_round,
    rows_with,
)
from leaderboard.web.presenters import addresses

router = Router(tags=[TAG])


class NewRound(WithEarlierRaters):
    name: Line = like(Round, "name", default=metric_labels.USUAL_NAME)
    submissions: list[int] | None = Field(
        None,
        max_length=requests.MOST_SYSTEMS,
        description="The ids of the entries to rate. Without it, all primaries and baselines.",
    )
    segments: int = Field(
        requests.USUAL_SEGMENTS,
        ge=1,
        le=requests.MOST_SEGMENTS,
        description="About this many are drawn, by document.",
    )
    raters: int = Field(
        requests.USUAL_RATERS, ge=0, le=MOST_RATERS, description="How many new raters get a link."
    )
    reference: int | None = Field(
        None, description="The number of a reference to rate as well, from 1."
    )
    criteria: list[NewCriterion] = Field(
        [], max_length=MOST_CRITERIA, description="Each becomes a metric. None gives one score."
    )
    marks_errors: bool = like(Round, "marks_errors")
    spoiled_percent: int = like(Round, "spoiled_percent", ge=0, le=MOST_SPOILED_PERCENT)
    instructions: Text = like(Round, "instructions")
    preview: bool = Field(False, description="Open nothing, and reply with the estimate.")

    def request(self, test_set: TestSet, form_key: str) -> RoundRequest:
        settings = self.model_dump(include={"instructions", "marks_errors", "spoiled_percent"})
        criteria = [criterion.model_dump() for criterion in self.criteria]
        if self.submissions is None:
            submissions = choosing.primaries(test_set)
        else:
            entries, lack = test_set.submissions.all(), f"{test_set} has no entry"
            submissions = rows_with(self.submissions, entries, "submissions", lack)
        return RoundRequest(
            Round(test_set=test_set, name=self.name, criteria_fields=criteria, **settings),
            submissions,
            self.segments,
            new_raters=self.raters,
            earlier_raters=self.raters_in(test_set.task),
            reference=self.reference,
            form_key=form_key,
        )


class OpenedRound(RoundInfo):
    links: list[str] = Field(description="One for each new rater. The site keeps no copy.")


class RoundPreview(Schema):
    submissions: list[int] = Field(description="A reference is among them once it is an entry.")
    segments: int
    documents: int | None = Field(description="Null in a test set without document ids.")
    items: int = Field(description="The texts to score, with the spoiled copies.")
    hours: float = Field(description="For all raters together.")
    detectable_gap: float | None = Field(description="Null until there are ratings to go by.")
    notes: list[str] = Field(description="What the estimates rest on, and any warning.")
    secrets: list[str] = Field(description="What raters will see that is not public.")

    @classmethod
    def of(cls, plan: RoundPlan) -> Self:
        estimate = estimates.estimate(plan.request.round, plan.passages)
        return cls(
            submissions=sorted(entry.pk for entry in plan.submissions),
            segments=estimate.segments,
            documents=estimate.documents,
            items=estimate.items,
            hours=estimate.hours,
            detectable_gap=estimate.gap,
            notes=list(filter(None, [estimate.warning, estimate.about_hours, estimate.about_gap])),
            secrets=exposure.secrets_shown(plan),
        )


def _or_preview(reply: object) -> dict[str, Any]:
    options = with_token(reply, 201)
    options["response"][200] = RoundPreview
    return options


@router.get(ROUNDS, **with_token(list[RoundInfo]))
@paginate(Paging)
def list_rounds(request: HttpRequest, task: str, test_set: str) -> ConvertedRows[Round]:
    """For organizers. The earliest comes first."""
    rounds = access.organizer(request.user, task).test_set(test_set).rounds.all()
    return ConvertedRows(rounds, lambda page: [RoundInfo.of(one) for one in page])


@router.post(ROUNDS, **_or_preview(OpenedRound))
def open_round(
    request: HttpRequest, task: str, test_set: str, body: NewRound
) -> Status[OpenedRound | RoundPreview]:
    """For organizers. Opens a round, and replies with a personal link for each new rater.

    If the reply is lost, the same request with the same token gets the same round and links.
    """
    role = access.organizer(request.user, task)
    wanted = body.request(role.test_set(test_set), form_key=request.headers["Authorization"])
    if body.preview:
        return Status(200, RoundPreview.of(planning.prepare(wanted)))
    links = opening.open_round(role.user, wanted)
    whole = [addresses.absolute(request, link.path) for link in links]
    return Status(201, OpenedRound.of(wanted.round, links=whole))


@router.post(ROUND + "/tie-break", **with_token(RoundInfo, 201))
def open_tie_break(
    request: HttpRequest, task: str, test_set: str, round: int, criterion: int = 1
) -> Status[RoundInfo]:
    """For organizers. Opens a round among those whom a closed one left tied for first.

    It has the same settings and raters, who keep their links, and documents that no round has used.
    `criterion` says whose ranking counts, from 1. A repeat returns the same tie-break.
    """
    role, tied_round = find_round(request, task, test_set, round)
    opened = tie_breaks.open_tie_break(role.user, tied_round, criterion - 1)
    return Status(201, RoundInfo.of(opened))
