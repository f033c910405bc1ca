"""Which stored overall tables one visitor may see: the right part, under the right names."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Self

from leaderboard.evaluation import overall, stored_pairs
from leaderboard.models import Part
from leaderboard.results import overall_labels, visible
from leaderboard.results.labelled_table import OverallResult
from leaderboard.results.overall_labels import ShownRow
from leaderboard.rules import entries
from leaderboard.rules.access import PhaseRole
from scoring.inference.overall import LeftOutSystem
from scoring.inference.pairs import PairTable


@dataclass(frozen=True)
class OverallQuery:
    """Which of a phase's overall tables a visitor has asked for, and may see."""

    role: PhaseRole
    part: Part | None  # None while the phase shows no scores
    filter: entries.Filter  # One that is not for primary entries adds the contrastive systems.

    @classmethod
    def of(
        cls, role: PhaseRole, *, part: str = "", track: str = "", contrastive: bool = False
    ) -> Self:
        """Check what was asked for, and refuse what is not there or not open to the visitor."""
        visible.require_track(role.task, track)
        return cls(role, visible.choose_part(role, part), entries.Filter(not contrastive, track))

    @stored_pairs.from_one_run
    def results(self, *, pairs: bool = True, metric: str | None = None) -> list[OverallResult]:
        """Return the table of each metric, the official one first.

        With a `metric`, only the table that `by_metric` picks for it gets its pairs.
        """
        tables = self._stored(pairs)
        if not tables:
            return []
        picked = None if metric is None else _picked(tables, metric)
        pair_tables = [
            stored_pairs.table_of(one.row, wanted=pairs and (picked is None or one is picked))
            for one in tables
        ]
        rows = overall_labels.of_rows(self.role, tables)
        return [self._as_shown(*one, rows) for one in zip(tables, pair_tables, strict=True)]

    @stored_pairs.from_one_run
    def result(self, metric: str = "", *, pairs: bool) -> OverallResult | None:
        """Return what `by_metric` would pick from the `results`, without naming the others."""
        tables = self._stored(pairs)
        if not tables:
            return None
        picked = _picked(tables, metric)
        pair_table = stored_pairs.table_of(picked.row, wanted=pairs)
        return self._as_shown(picked, pair_table, overall_labels.of_rows(self.role, tables))

    def _stored(self, pairs: bool) -> list[overall.StoredTable]:
        if self.part is None:
            return []
        return overall.read(self.role.phase, self.part, self.filter, pairs=pairs)

    def _as_shown(
        self,
        stored: overall.StoredTable,
        pair_table: PairTable | None,
        rows: Mapping[str, ShownRow],
    ) -> OverallResult:
        """Return the table with every id as the visitor may see it."""
        table, ranking = stored.table, stored.table.ranking
        is_primary = {rows[one].id: overall.Contender.of_id(one).is_official for one in table.cells}
        shown_ranking = replace(
            ranking,
            systems=[replace(system, id=rows[system.id].id) for system in ranking.systems],
            tied=[[rows[one].id for one in run] for run in ranking.tied],
            is_primary={} if self.filter.primary else is_primary,
        )
        shown = replace(
            table,
            ranking=shown_ranking,
            cells={rows[one].id: cells for one, cells in table.cells.items()},
            left_out=[LeftOutSystem(rows[system.id].id, "") for system in table.left_out],
        )
        return OverallResult(shown, dict(rows.values()), stored.row, pair_table)


def by_metric(results: Sequence[OverallResult], metric: str) -> OverallResult | None:
    """Return the table by the metric of this name in any letter case, or else the first."""
    metrics = [result.metric for result in results]
    return results[_place_of(metric, metrics)] if results else None


def _picked(tables: Sequence[overall.StoredTable], metric: str) -> overall.StoredTable:
    return tables[_place_of(metric, [one.row.metric for one in tables])]


def _place_of(metric: str, metrics: Sequence[str]) -> int:
    return next((place for place, one in enumerate(metrics) if one.lower() == metric.lower()), 0)
