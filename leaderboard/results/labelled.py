"""A stored ranking with its names put back."""

from collections.abc import Mapping
from dataclasses import replace
from functools import cached_property
from typing import Any, Self

from leaderboard.evaluation import arrays
from leaderboard.evaluation.board_ranking import BoardRanking, Entrant
from leaderboard.models import BaseRanking
from leaderboard.results.labels import Label
from scoring.inference import Pair, RankedSystem

_REMOVED = Label("Removed")


class Result:
    """One metric's ranking, under the labels that one visitor may see.

    Its pairs grow with the square of the systems, so `ranking` has none. They stay packed in the
    row until `pair_table` is read.
    """

    def __init__(
        self, ranking: BoardRanking, labels: Mapping[str, Label], row: BaseRanking | None = None
    ) -> None:
        self.row = row
        self.labels = {system.id: labels.get(system.id, _REMOVED) for system in ranking.systems}
        named = [replace(system, name=self.labels[system.id].name) for system in ranking.systems]
        entrants = {
            system_id: Entrant(label.team, label.track, label.baseline)
            for system_id, label in self.labels.items()
        }
        self.ranking = replace(ranking, systems=named, entrants=entrants)

    @classmethod
    def of_row(cls, row: BaseRanking, labels: Mapping[str, Label]) -> Self:
        return cls(BoardRanking.from_summary(row.summary), labels, row)

    @cached_property
    def pair_table(self) -> arrays.PairTable:
        if self.row is None:
            return arrays.to_table([], [])
        if "pairs" in self.row.get_deferred_fields():  # A later read might be of a newer ranking.
            raise RuntimeError("This result was loaded without its pairs.")
        return arrays.unpack(self.row.pairs)

    def system(self, submission_id: int) -> RankedSystem | None:
        """Return the submission's line of the ranking, or None if it is not ranked here."""
        return next((one for one in self.ranking.systems if one.id == str(submission_id)), None)

    def pair(self, one_id: int, other_id: int) -> Pair:
        """Return the test between two submissions that are ranked here."""
        systems, table = self.ranking.systems, self.pair_table
        ids = [system.id for system in systems]
        a, b = sorted([ids.index(str(one_id)), ids.index(str(other_id))])
        return arrays.to_pairs(table[(table["a"] == a) & (table["b"] == b)], systems)[0]

    def with_pairs(self) -> BoardRanking:
        """Return the whole ranking, as it is exported."""
        return replace(self.ranking, pairs=arrays.to_pairs(self.pair_table, self.ranking.systems))

    def as_json(self) -> dict[str, Any]:
        """Return the same as `with_pairs().as_dict()`, but faster."""
        pairs = arrays.to_json(self.pair_table, self.ranking.systems)
        return self.ranking.as_dict() | {"pairs": pairs}
