"""Keeping raters from the entries of their own teams."""

from dataclasses import dataclass
from typing import Self

from leaderboard.models import Round, RoundRater

# One system alone would get a rater's harshness, and none of its rivals would.
FEWEST_SYSTEMS = 2


@dataclass(frozen=True)
class OwnEntries:
    """The submissions of a round that its raters are kept from. Raters go by `RoundRater` ids."""

    all_ids: set[int]
    ids_by_rater: dict[int, set[int]]  # This has only the raters who are kept from any.

    @classmethod
    def of(cls, round_: Round) -> Self:
        """Go by the teams as they are now, unless `settle` has fixed them."""
        team_by_id = dict(round_.submissions.order_by().values_list("pk", "team"))
        ids_by_rater = {}
        for pk, team, settled in round_.raters.values_list("pk", "rater__team", "kept_from"):
            if settled is None:
                own = {id_ for id_, its_team in team_by_id.items() if its_team == team}
            else:
                own = set(settled)
            if own:
                ids_by_rater[pk] = own
        return cls(set(team_by_id), ids_by_rater)

    def open_to(self, round_rater_id: int) -> set[int]:
        """Return the ids of the submissions that this rater may score."""
        return self.all_ids - self.ids_by_rater.get(round_rater_id, set())

    def raters_without_work(self) -> list[int]:
        """Return those who are left with too few systems to compare."""
        return [pk for pk in self.ids_by_rater if len(self.open_to(pk)) < FEWEST_SYSTEMS]


def settle(round_: Round) -> None:
    """Fix what each rater is kept from, as the round closes.

    Its export then agrees with its scores, even if teams are merged afterwards.
    """
    round_.raters.update(kept_from=None)
    ids_by_rater = OwnEntries.of(round_).ids_by_rater
    round_.raters.update(kept_from=[])
    settled = [RoundRater(pk=pk, kept_from=sorted(ids)) for pk, ids in ids_by_rater.items()]
    RoundRater.objects.bulk_update(settled, ["kept_from"])
