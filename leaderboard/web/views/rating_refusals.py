"""What a rater is told when asking again would be of no use."""

from dataclasses import dataclass
from typing import Literal, Self

from scoring.errors import InputError


@dataclass(frozen=True)
class RaterRefusal:
    # The script keeps an answer that was refused for its link, as a new link can still deliver it.
    kind: Literal["link", "work", "closed", "paused", "answer"]
    status: int
    title: str
    reason: str


NO_SUCH_LINK = RaterRefusal(
    "link",
    404,
    "This link does not work",
    "The organizers have revoked or replaced this link, or a part of it is missing. "
    "Ask them for a new one.",
)
NOT_YOURS = RaterRefusal(
    "work", 404, "Not found", "This is not part of your work, or the organizers have deleted it."
)
ROUND_CLOSED = RaterRefusal(
    "closed",
    409,
    "This round is closed",
    "The organizers have closed this round, so it takes no more answers. Thank you for your work.",
)
ROUND_PAUSED = RaterRefusal(
    "paused",
    409,
    "The rating is paused",
    "The organizers have paused this round. Your earlier answers are kept. Look in again later.",
)


class RaterRefusalError(Exception):
    def __init__(self, refusal: RaterRefusal) -> None:
        super().__init__(refusal.reason)
        self.refusal = refusal

    @classmethod
    def of_answer(cls, error: InputError) -> Self:
        return cls(RaterRefusal("answer", 400, "Not saved", str(error)))
