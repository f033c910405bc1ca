"""The form in which an overall table is stored. It holds ids, and no name of a team or system."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace
from typing import Self

from leaderboard.evaluation import stored_pairs
from leaderboard.evaluation.board_ranking import BoardRanking
from leaderboard.evaluation.overall.lineups import Lineup
from leaderboard.models import OverallRanking, Phase, Version
from leaderboard.rules import entries
from scoring.inference.overall import LeftOutSystem, OverallTable, read_table

OFFICIAL = entries.Filter(primary=True)


@dataclass(frozen=True)
class StoredTable:
    """A table as the job last stored it.

    One that an earlier release stored has no columns and no entries, until the job has run again.
    """

    row: OverallRanking  # `stored_pairs` reads its pairs.
    table: OverallTable[BoardRanking]
    entry_ids: Mapping[str, Mapping[str, int]]  # by contender, and then by the test set's slug
    after_results: Collection[str]  # the contenders with an entry that came to a standing board

    @classmethod
    def of_row(cls, row: OverallRanking) -> Self:
        summary = row.summary
        table = read_table(summary, BoardRanking.from_summary(summary))
        return cls(row, table, summary.get("entry_ids", {}), summary.get("after_results", []))


def read(
    phase: Phase, part: str, among: entries.Filter = OFFICIAL, *, pairs: bool = False
) -> list[StoredTable]:
    """Return the table of each metric, in the order of the first test set that counts.

    A filter that is not for primary entries gives the tables with the contrastive systems.
    `pairs` says whether the pairs of any table will be read.
    """
    rows = phase.overall_rankings.filter(segments=part, systems=among.key)
    tables = {
        row.metric: StoredTable.of_row(row) for row in stored_pairs.rows_of(rows, pairs=pairs)
    }
    versions = Version.objects.filter(test_set__in=phase.test_sets.filter(counts_overall=True))
    if slugs := {column.slug for one in tables.values() for column in one.table.columns}:
        versions = versions.filter(test_set__slug__in=slugs)
    shown_first = versions.filter(ready=True).order_by("test_set", "-number").only("metrics")
    metrics = dict.fromkeys(one.name for version in shown_first for one in version.measures)
    return [tables[metric] for metric in metrics if metric in tables]


def write_to(
    row: OverallRanking,
    table: OverallTable[BoardRanking],
    lineup: Lineup,
    after_results: Collection[str],
) -> None:
    table.ranking.write_to(row)
    nameless = replace(table, left_out=[LeftOutSystem(one.id, "") for one in table.left_out])
    entry_ids: dict[str, dict[str, int]] = {contender: {} for contender in lineup.names}
    for leg in lineup.legs:
        slug = leg.test_set.slug
        for contender, entry_id in leg.entry_ids.items():
            entry_ids[contender][slug] = entry_id
    row.summary = nameless.add_to(row.summary) | {
        "entry_ids": entry_ids,
        "after_results": [one for one in after_results if one in lineup.names],
    }
