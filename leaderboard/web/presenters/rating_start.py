"""The page that a rater's link opens."""

from dataclasses import dataclass

from leaderboard.models import Rater
from leaderboard.web.presenters.rating_guide import RatingGuide


@dataclass(frozen=True)
class RaterStartPage:
    rater: Rater
    token: str

    @property
    def guides(self) -> list[RatingGuide]:
        return [
            RatingGuide(part.round) for part in self.rater.in_rounds.filter(round__closed_at=None)
        ]
