"""A stored ranking with its names put back."""

from collections.abc import Mapping
from dataclasses import replace
from functools import cached_property
from typing import Any, Self

from leaderboard.evaluation import arrays
from leaderboard.evaluation.board_ranking import BoardRanking
from leaderboard.models import BaseRanking
from leaderboard.results import labels as labelling
from leaderboard.results.labels import Label
from scoring.inference import Pair, RankedSystem
from scoring.inference.ties import find_tied
from scoring.presentation.context import Credit

_REMOVED = Label("Removed")


class Result:
    """One metric's ranking, under the labels that one visitor may see.

    `ranking` has the names as they were entered, for programs. `systems`, and all that is
    returned from them, has the full names that people read.

    The pairs grow with the square of the systems, so `ranking` has none. They stay packed in the
    row until `pair_table` is read.
    """

    def __init__(
        self, ranking: BoardRanking, labels: Mapping[str, Label], row: BaseRanking | None = None
    ) -> None:
        self.row = row
        self.metric_label = ranking.label
        self.labels = {system.id: labels.get(system.id, _REMOVED) for system in ranking.systems}
        self._stored = ranking

    @classmethod
    def of_row(cls, row: BaseRanking, labels: Mapping[str, Label]) -> Self:
        return cls(BoardRanking.from_summary(row.summary), labels, row)

    @classmethod
    def published(cls, ranking: BoardRanking) -> Self:
        """Return a ranking of the findings, which shows its own names to everyone."""
        return cls(ranking, labelling.of_published(ranking))

    def with_answers(self, answers: Mapping[str, Mapping[str, object]]) -> "Result":
        """Return the same result, in whose JSON each system has these answers."""
        return Result(replace(self._stored, answers=answers), self.labels, self.row)

    @cached_property
    def ranking(self) -> BoardRanking:
        stored = self._stored
        named = [replace(system, name=self.labels[system.id].name) for system in stored.systems]
        entrants = {system_id: label.entrant for system_id, label in self.labels.items()}
        ranking = replace(stored, systems=named, entrants=entrants)
        if ranking.lacks_tied and self._has_stored_pairs:
            differing = self.pair_table[self.pair_table["significant"]]
            tied = find_tied(list(self.labels), differing["a"], differing["b"])
            return replace(ranking, tied=tied, lacks_tied=False)
        return ranking

    @cached_property
    def systems(self) -> list[RankedSystem]:
        """Return the systems under their full names, best first."""
        return [replace(one, name=self.labels[one.id].full_name) for one in self._stored.systems]

    @property
    def numbers(self) -> BoardRanking:
        """Return the ranking as it was stored, for a reader of its scores who needs no names."""
        return self._stored

    @property
    def credits(self) -> dict[str, Credit]:
        """Return what a table or a figure says about each system, by its id."""
        return {one: label.credit(self.is_primary(one)) for one, label in self.labels.items()}

    def is_primary(self, system_id: str) -> bool:
        # Findings and overall rankings do not tell, as they have none but primary systems.
        return self._stored.is_primary.get(system_id, True)

    @property
    def _has_stored_pairs(self) -> bool:
        return self.row is not None and "pairs" not in self.row.get_deferred_fields()

    @cached_property
    def pair_table(self) -> arrays.PairTable:
        if self.row is None:
            return arrays.to_table([], [])
        if not self._has_stored_pairs:  # A later read might be of a newer ranking.
            raise RuntimeError("This result was loaded without its pairs.")
        return arrays.unpack(self.row.pairs)

    def system(self, system_id: int | str) -> RankedSystem | None:
        """Return the line of the ranking that has this id, or None if it is not ranked here."""
        return next((one for one in self.systems if one.id == str(system_id)), None)

    def pair(self, one_id: int, other_id: int) -> Pair:
        """Return the test between two submissions that are ranked here."""
        table, ids = self.pair_table, list(self.labels)
        a, b = sorted([ids.index(str(one_id)), ids.index(str(other_id))])
        return arrays.to_pairs(table[(table["a"] == a) & (table["b"] == b)], self.systems)[0]

    def with_pairs(self) -> BoardRanking:
        """Return the whole ranking, as it is exported."""
        if self.row is None:  # It has all the pairs that there are.
            return self.ranking
        return replace(self.ranking, pairs=arrays.to_pairs(self.pair_table, self.ranking.systems))

    def as_json(self) -> dict[str, Any]:
        """Return the same as `with_pairs().as_dict()`, but faster."""
        pairs = arrays.to_json(self.pair_table, self.ranking.systems)
        return self.ranking.as_dict() | {"pairs": pairs}
