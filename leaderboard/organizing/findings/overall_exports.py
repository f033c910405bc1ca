"""The findings' overall tables as files, for their page and for their archive."""

from dataclasses import dataclass
from functools import cached_property

from leaderboard.models import Publication
from leaderboard.organizing.findings.results import PublishedOverall
from leaderboard.results import caveats, exports
from leaderboard.results.scopes import DownloadScope
from leaderboard.rules import phase_names
from leaderboard.rules.entries import Filter
from scoring.presentation.context import Context, Credit


@dataclass(frozen=True)
class OverallExport:
    publication: Publication
    overall: PublishedOverall

    @cached_property
    def caveats(self) -> list[str]:
        """Return the sentences that qualify the tables wherever they stand."""
        plan = self.publication.plan
        return [
            *caveats.not_counting([one.title for one in plan.test_sets if not one.counts_overall]),
            *caveats.trying_often(plan.live_board, self.overall.tables[0]),
        ]

    @cached_property
    def context(self) -> Context:
        omissions = caveats.without_entries(self.publication.plan.without_entries)
        credits: dict[str, Credit] = {}
        for table in self.overall.tables:
            credits |= table.credits
        return Context(self._scope.caption, credits, [*omissions, *self.caveats])

    def text(self, format: str) -> str:
        return exports.format_results(self.overall.tables, format, self.context)

    def file_name(self, suffix: str) -> str:
        subject = phase_names.in_a_file_name(self.publication.phase)
        return self._scope.file_name(
            f"{subject}-findings-{self.publication.number}-overall", suffix
        )

    @cached_property
    def _scope(self) -> DownloadScope:
        plan, among = self.publication.plan, Filter(primary=True, track=self.overall.track)
        versions = {planned.slug: planned.version_number for planned in plan.counting}
        return DownloadScope.of_overall(self.publication.phase, among, plan.part, versions)
