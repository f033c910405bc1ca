"""How the API describes a round of human rating. It never holds a score or a link."""

from datetime import datetime
from typing import Any, Self

from ninja import Schema
from pydantic import Field

from leaderboard.models import Round
from leaderboard.web.api.base import TEST_SET

ROUNDS = TEST_SET + "/rounds"
ROUND = ROUNDS + "/{int:round}"
TAG = "Human rating"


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
