"""What the routes for rounds of human rating share: finding a round, and describing it."""

from collections.abc import Sequence
from datetime import datetime
from typing import Any, Self, TypeVar

from django.core.exceptions import ValidationError
from django.db.models import Model, QuerySet
from django.http import HttpRequest
from django.shortcuts import get_object_or_404
from ninja import Schema
from pydantic import Field

from leaderboard.models import Rater, Round, Task
from leaderboard.organizing.rounds.raters import MOST_RATERS
from leaderboard.rules import access
from leaderboard.web.api.base import TEST_SET, Change, Line, OptionalLine

ROUNDS = TEST_SET + "/rounds"
ROUND = ROUNDS + "/{id:round}"
TAG = "Human rating"

Row = TypeVar("Row", bound=Model)


def find_round(
    request: HttpRequest, task: str, test_set: str, pk: int
) -> tuple[access.Role, Round]:
    """Return the sender's role and the round, or refuse one who does not organize the task."""
    role = access.organizer(request.user, task)
    return role, get_object_or_404(role.test_set(test_set).rounds, pk=pk)


def rows_with(ids: Sequence[int], among: QuerySet[Row], field: str, lack: str) -> list[Row]:
    """Return the rows with these ids, in their order. `lack` starts the refusal of any other id."""
    found = among.in_bulk([pk for pk in ids if 0 < pk < 2**63])
    for pk in ids:
        if pk not in found:
            raise ValidationError({field: f"{lack} with the id {pk}."})
    return [found[pk] for pk in ids]


class WithEarlierRaters(Change):
    earlier_raters: list[int] = Field(
        [], max_length=MOST_RATERS, description="The ids of raters who have a link to this task."
    )

    def raters_in(self, task: Task) -> list[Rater]:
        ids = list(dict.fromkeys(self.earlier_raters))
        return rows_with(ids, task.raters.all(), "earlier_raters", "The task has no rater")


class NewCriterion(Change):
    name: Line
    description: OptionalLine = ""


class CriterionInfo(Schema):
    name: str
    description: str


class RoundInfo(Schema):
    id: int
    name: str
    open: bool = Field(description="While it is open, nobody sees a system's score.")
    opened_at: datetime
    closed_at: datetime | None
    submissions: list[int] = Field(description="The ids of the entries that it rates.")
    segments: int = Field(description="How many were drawn.")
    raters: int = Field(description="How many it has.")
    criteria: list[CriterionInfo] = Field(description="Without any, there is one score.")
    marks_errors: bool
    spoiled_percent: int
    instructions: str
    breaks_tie_of: int | None = Field(description="For a tie-break, the id of the earlier round.")

    @classmethod
    def of(cls, round_: Round, **more: Any) -> Self:
        """Describe the round. `more` has the fields that a subclass adds."""
        return cls(
            id=round_.pk,
            name=round_.name,
            open=round_.is_open,
            opened_at=round_.opened_at,
            closed_at=round_.closed_at,
            submissions=sorted(round_.submissions.values_list("pk", flat=True)),
            segments=round_.segment_count,
            raters=round_.raters.count(),
            criteria=round_.criteria_fields,
            marks_errors=round_.marks_errors,
            spoiled_percent=round_.spoiled_percent,
            instructions=round_.instructions,
            breaks_tie_of=round_.breaks_tie_of_id,
            **more,
        )
