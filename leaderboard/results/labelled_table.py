"""An overall table with its names put back."""

from collections.abc import Mapping
from dataclasses import dataclass, field, fields, replace
from functools import cached_property
from typing import Any, Self

from leaderboard.evaluation.board_ranking import BoardRanking, Entrant
from leaderboard.models import BaseRanking
from leaderboard.results import labels as labelling
from leaderboard.results.labelled import Result
from leaderboard.results.labels import Label
from leaderboard.results.overall_labels import told_apart
from scoring.inference.overall import LeftOutSystem, OverallTable, read_table
from scoring.inference.pairs import PairTable
from scoring.presentation.context import Credit

_ENTRANT_KEYS = [key.name for key in fields(Entrant)]


@dataclass(frozen=True)
class NamedTable(OverallTable[BoardRanking]):
    """The library's table, whose JSON also says who is behind each row, ranked or left out."""

    labels: Mapping[str, Label] = field(default_factory=dict)

    def add_to(self, ranking: Mapping[str, Any]) -> dict[str, Any]:
        table = super().add_to(ranking)
        for row in (*table["systems"], *table["left_out"]):
            label = self.labels[row["id"]]
            row |= vars(label.entrant) | {"system_names": list(label.system_names)}
            if row["id"] in self.ranking.is_primary:
                row["primary"] = self.ranking.is_primary[row["id"]]
        return table


class OverallResult(Result):
    """One metric's overall table. As a `Result`, it is the ranking of the means."""

    def __init__(
        self,
        table: OverallTable[BoardRanking],
        labels: Mapping[str, Label],
        row: BaseRanking | None = None,
        pair_table: PairTable | None = None,
    ) -> None:
        super().__init__(table.ranking, labels, row, pair_table)
        self._nameless = table

        # The stored order could follow a team's id or its hidden name.
        def fewest_gaps_first(system_id: str) -> tuple[int, str]:
            return len(table.lacks(system_id)), labels[system_id].full_name.casefold()

        in_order = sorted((system.id for system in table.left_out), key=fewest_gaps_first)
        self.left_out = {system_id: labels[system_id] for system_id in in_order}

    @classmethod
    def from_json(cls, stored: Mapping[str, Any]) -> Self:
        """Read a table of the findings, which shows its own names to everyone."""
        table = read_table(stored, BoardRanking.from_summary(stored))
        if not table.columns:  # An early release published the means alone.
            return cls(table, labelling.of_published(table.ranking))
        labels = {
            row["id"]: Label(
                row["name"],
                system_names=tuple(row["system_names"]),
                **{key: row[key] for key in _ENTRANT_KEYS if key in row},
            )
            for row in (*stored["systems"], *stored["left_out"])
        }
        return cls(table, told_apart(labels))

    @cached_property
    def table(self) -> NamedTable:
        """Return the table under the names as they were entered. Its ranking has no pairs."""
        left_out = [LeftOutSystem(one, label.name) for one, label in self.left_out.items()]
        stored, labels = self._nameless, self.labels | self.left_out
        return NamedTable(
            stored.columns, self.ranking, stored.cells, left_out, stored.not_counted, labels
        )

    def ranked_only(self) -> "OverallResult":
        """Return this table without the systems that are left out, so every row has a score."""
        ranked = replace(self._nameless, left_out=[])
        return OverallResult(ranked, self.labels, self.row, self._pair_table)

    def exported_table(self, *, pairs: bool) -> NamedTable:
        return replace(self.table, ranking=self.exported(pairs=pairs))

    @property
    def credits(self) -> dict[str, Credit]:
        return {one: label.credit(self.is_primary(one)) for one, label in self.table.labels.items()}

    def for_json(self, *, pairs: bool) -> dict[str, Any]:
        return self.table.add_to(super().for_json(pairs=pairs))
