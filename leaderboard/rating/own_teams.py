"""Keeping raters from the entries of their own teams."""

from dataclasses import dataclass
from typing import Self

from leaderboard.models import Round

# One system alone would get a rater's harshness, and none of its rivals would.
FEWEST_SYSTEMS = 2


@dataclass(frozen=True)
class RoundEntries:
    """The submissions of a round, by the teams that they belong to now."""

    team_by_submission: dict[int, int]

    @classmethod
    def of(cls, round_: Round) -> Self:
        return cls(dict(round_.submissions.order_by().values_list("pk", "team")))

    def open_to(self, team_id: int | None) -> set[int]:
        """Return the ids of those that a rater of this team, or of none, may score."""
        return {pk for pk, team in self.team_by_submission.items() if team != team_id}

    def has_work_for(self, team_id: int | None) -> bool:
        return team_id not in self.teams_without_work()

    def teams_without_work(self) -> list[int]:
        """Return the teams whose raters would be left with too few systems to compare."""
        teams = set(self.team_by_submission.values())
        return [team for team in teams if len(self.open_to(team)) < FEWEST_SYSTEMS]
