"""A stored ranking as a file to download, which says all that its page says."""

from dataclasses import dataclass
from typing import Self

from leaderboard.models import Part, Phase
from leaderboard.results import caveats, visible
from leaderboard.results.labelled import Result
from leaderboard.results.scopes import DownloadScope
from leaderboard.results.visible import RankingQuery
from scoring import plots
from scoring.presentation.context import Context
from scoring.tables.rankings import format_rankings

_FORMAT_OF_SUFFIX = {"csv": "csv", "json": "json", "tex": "latex", "md": "markdown"}
SUFFIXES = (*_FORMAT_OF_SUFFIX, "svg")


@dataclass(frozen=True)
class RankingExport:
    result: Result
    context: Context
    scope: DownloadScope
    subject: str  # starts the file's name

    @classmethod
    def of_test_set(cls, query: RankingQuery, result: Result) -> Self:
        task, scope = query.role.task, DownloadScope.of_query(query)
        unscored = query.not_scored(result)
        names = [label.full_name for label in unscored.values()]
        notes = [
            *caveats.not_scored(result.ranking.label, names),
            *caveats.trying_often(query.role.phase.board, result),
        ]
        unranked = {entry_id: label.credit(is_primary=True) for entry_id, label in unscored.items()}
        context = Context(scope.caption, result.credits | unranked, notes)
        return cls(result, context, scope, f"{task.slug}-{query.test_set.slug}")

    @classmethod
    def of_overall(cls, phase: Phase, part: Part, result: Result) -> Self:
        task = phase.task
        scope = DownloadScope.of_overall(task, part, visible.shown_versions(phase))
        context = Context(scope.caption, result.credits, caveats.trying_often(phase.board, result))
        return cls(result, context, scope, f"{task.slug}-overall")

    def file_name(self, suffix: str, *, pairs: bool) -> str:
        stem = f"{self.subject}-{self.result.ranking.metric}"
        return self.scope.file_name(f"{stem}-pairs" if pairs else stem, suffix)

    def text(self, suffix: str, *, pairs: bool) -> str:
        """Write the ranking in the format of one of the `SUFFIXES`. `pairs` adds their table."""
        if suffix == "svg":
            return plots.ranking_svg(self.result.ranking, self.context)
        rankings, format = [self.result.with_pairs()], _FORMAT_OF_SUFFIX[suffix]
        return format_rankings(rankings, format, pairs=pairs, context=self.context)
