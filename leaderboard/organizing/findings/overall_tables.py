"""Computing the overall tables of findings, for all tracks together or for one."""

from collections.abc import Sequence
from dataclasses import replace

from leaderboard.evaluation import overall
from leaderboard.evaluation.kinds import kind_of
from leaderboard.evaluation.overall.lineups import Leg, Lineup
from leaderboard.models.plans import FindingsPlan
from leaderboard.organizing.findings import contents
from leaderboard.organizing.findings.overall_reproduction import OverallReproduction
from leaderboard.organizing.findings.reproduction import Reproduction
from leaderboard.organizing.findings.results import PublishedOverall, PublishedTestSet
from leaderboard.results.labelled_table import OverallResult
from scoring.inference import Entry, Ranking


class OverallRanker:
    """It starts from the test sets' own rankings, and the files that reproduce those."""

    def __init__(
        self,
        plan: FindingsPlan,
        reproductions: Sequence[Reproduction],
        test_sets: Sequence[PublishedTestSet],
    ) -> None:
        self._plan = plan
        self._files = {files.planned.slug: files for files in reproductions}
        self._published = {
            (test_set.slug, ranking.metric): ranking
            for test_set in test_sets
            for ranking in test_set.rankings
        }

    def rank(self, track: str) -> tuple[PublishedOverall, OverallReproduction]:
        """Return the tables of this track, or with no track of all, and what reproduces them."""
        scored_parts = [files.scored_part for files in self._files.values()]
        lineups = contents.overall_lineups(self._plan, scored_parts, track)
        labels = contents.overall_labels(self._plan, track)
        methods = {slug: files.planned.method for slug, files in self._files.items()}
        tables = []
        for lineup in lineups:
            cells = {one.test_set.slug: overall.cells_of(self._own(one)) for one in lineup.legs}
            if table := overall.rank(lineup, methods, cells):
                ranking = replace(table.ranking, signature=self._signature(lineup))
                tables.append(OverallResult(replace(table, ranking=ranking), labels))
        reproduction = OverallReproduction(lineups, self._files)
        return PublishedOverall(track, tables, reproduction.command), reproduction

    def _signature(self, lineup: Lineup) -> str:
        """Join the signatures that the test sets are published with, as `deadheat overall` does."""
        own = (self._published[leg.test_set.slug, leg.measure.name] for leg in lineup.legs)
        return " + ".join(dict.fromkeys(ranking.signature for ranking in own))

    def _own(self, leg: Leg) -> Ranking:
        """Return the test set's ranking among the leg's entries, which a track has fewer of."""
        planned, ids = self._files[leg.test_set.slug].planned, set(leg.entry_ids.values())
        published = self._published[planned.slug, leg.measure.name]
        if {int(system.id) for system in published.systems} == ids:
            return published
        kind = kind_of(leg.measure)
        statistics = kind.statistics(leg.scored_part, only=ids)
        systems = [system for system in planned.systems if system.id in ids]
        field = [Entry(str(system.id), system.name, statistics[system.id]) for system in systems]
        return kind.rank(leg.scored_part, field, planned.method)
