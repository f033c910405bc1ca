"""A stored ranking with its names put back."""

from collections.abc import Mapping
from dataclasses import replace
from functools import cached_property
from typing import Any, Self

from leaderboard.evaluation.board_ranking import BoardRanking
from leaderboard.models import BaseRanking
from leaderboard.results import labels as labelling
from leaderboard.results.labels import Label
from scoring.inference import Pair, RankedSystem
from scoring.inference.pairs import PairList, PairTable, row_of
from scoring.inference.ranking import tied_runs
from scoring.presentation.context import Credit
from scoring.tables.rankings_json import with_packed_pairs

_REMOVED = Label("Removed")


class Result:
    """One metric's ranking, under the labels that one visitor may see.

    `ranking` has the names as they were entered, for programs. `systems`, and all that is
    returned from them, has the full names that people read.

    The pairs grow with the square of the systems, so `ranking` has none. Those of a stored row are
    in `pair_table`, if they were loaded with it.
    """

    def __init__(
        self,
        ranking: BoardRanking,
        labels: Mapping[str, Label],
        row: BaseRanking | None = None,
        pair_table: PairTable | None = None,
    ) -> None:
        self.row = row
        self.metric = ranking.metric
        self.metric_label = ranking.label
        self.labels = {system.id: labels.get(system.id, _REMOVED) for system in ranking.systems}
        self._stored = ranking
        self._pair_table = pair_table

    @classmethod
    def of_row(
        cls, row: BaseRanking, labels: Mapping[str, Label], pair_table: PairTable | None = None
    ) -> Self:
        return cls(BoardRanking.from_summary(row.summary), labels, row, pair_table)

    @classmethod
    def published(cls, ranking: BoardRanking) -> Self:
        """Return a ranking of the findings, which shows its own names to everyone."""
        return cls(ranking, labelling.of_published(ranking))

    def with_answers(self, answers: Mapping[str, Mapping[str, object]]) -> "Result":
        """Return the same result, in whose JSON each system has these answers."""
        answered = replace(self._stored, answers=answers)
        return Result(answered, self.labels, self.row, self._pair_table)

    @cached_property
    def ranking(self) -> BoardRanking:
        stored = self._stored
        named = [replace(system, name=self.labels[system.id].name) for system in stored.systems]
        entrants = {system_id: label.entrant for system_id, label in self.labels.items()}
        ranking = replace(stored, systems=named, entrants=entrants)
        if ranking.lacks_tied and self._pair_table is not None:
            tied = tied_runs(PairList(self._pair_table, named))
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
    def pair_table(self) -> PairTable:
        if self.row is None:
            return PairList.of([], []).table
        if self._pair_table is None:  # A later read might be of a newer ranking.
            raise RuntimeError("This result was loaded without its pairs.")
        return self._pair_table

    def system(self, system_id: int | str) -> RankedSystem | None:
        """Return the line of the ranking that has this id, or None if it is not ranked here."""
        return next((one for one in self.systems if one.id == str(system_id)), None)

    def pair(self, one_id: int, other_id: int) -> Pair:
        """Return the test between two submissions that are ranked here."""
        ids = list(self.labels)
        a, b = sorted([ids.index(str(one_id)), ids.index(str(other_id))])
        return PairList(self.pair_table, self.systems)[row_of(a, b, len(ids))]

    def exported(self, *, pairs: bool) -> BoardRanking:
        """Return the ranking as it is exported, with its pairs if those are to be written."""
        if self.row is None or not pairs:  # Without a row, it has all the pairs that there are.
            return self.ranking
        return replace(self.ranking, pairs=PairList(self.pair_table, self.ranking.systems))

    def for_json(self, *, pairs: bool) -> dict[str, Any]:
        """Return the ranking as `json_pieces` takes it."""
        return with_packed_pairs(self.exported(pairs=pairs), pairs=pairs)
