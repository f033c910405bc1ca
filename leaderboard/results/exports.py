"""A stored ranking as a file to download, which says all that its page says."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Self

from leaderboard.models.questions import answer_in_words
from leaderboard.results import caveats
from leaderboard.results.labelled import Result
from leaderboard.results.labelled_table import OverallResult
from leaderboard.results.overall import OverallQuery
from leaderboard.results.public_answers import PublicAnswers
from leaderboard.results.scopes import DownloadScope
from leaderboard.results.visible import RankingQuery
from leaderboard.rules import phase_names
from scoring import plots
from scoring.presentation.context import Context
from scoring.tables.overall import overall_pieces
from scoring.tables.rankings import ranking_pieces

FORMAT_OF_SUFFIX = {"csv": "csv", "json": "json", "tex": "latex", "md": "markdown"}
SUFFIXES = (*FORMAT_OF_SUFFIX, "svg")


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
            *caveats.about_rounds([result.ranking]),
            *caveats.not_scored(result.ranking, names),
            *caveats.trying_often(query.role.phase.board, result),
        ]
        unranked = {entry_id: label.credit(is_primary=True) for entry_id, label in unscored.items()}
        answers = PublicAnswers.of(query)
        context = Context(scope.caption, result.credits | unranked, notes, _as_columns(answers))
        return cls(answers.added_to(result), context, scope, f"{task.slug}-{query.test_set.slug}")

    @classmethod
    def of_overall(cls, query: OverallQuery, result: OverallResult) -> Self:
        phase = query.role.phase
        test_sets = list(phase.test_sets.prefetch_related("versions"))
        versions = {one.slug: one.shown_version.number for one in test_sets if one.counts_overall}
        scope = DownloadScope.of_overall(phase, query.filter, str(query.part), versions)
        notes = [
            *caveats.not_counting([one.title for one in test_sets if not one.counts_overall]),
            *caveats.trying_often(phase.board, result),
        ]
        context = Context(scope.caption, result.credits, notes)
        return cls(result, context, scope, f"{phase_names.in_a_file_name(phase)}-overall")

    def file_name(self, suffix: str, *, pairs: bool) -> str:
        stem = f"{self.subject}-{self.result.ranking.metric}"
        return self.scope.file_name(f"{stem}-pairs" if pairs else stem, suffix)

    def pieces(self, suffix: str, pairs: bool) -> Iterator[str]:
        """Write the ranking in the format of one of the `SUFFIXES`, with or without its pairs."""
        if suffix == "svg":
            return iter([plots.ranking_svg(self.result.ranking, self.context)])
        return result_pieces([self.result], FORMAT_OF_SUFFIX[suffix], self.context, pairs=pairs)


def format_results(results: Sequence[Result], format: str, context: Context) -> str:
    """Write rankings, or overall tables, without their pairs."""
    return "".join(result_pieces(results, format, context, pairs=False))


def result_pieces(
    results: Sequence[Result], format: str, context: Context, *, pairs: bool
) -> Iterator[str]:
    """Write rankings, or overall tables. One that an early release stored is only a ranking."""
    tables = [one.exported_table(pairs=pairs) for one in results if isinstance(one, OverallResult)]
    if tables and tables[0].columns:
        return overall_pieces(tables, format, pairs=pairs, context=context)
    rankings = [result.exported(pairs=pairs) for result in results]
    return ranking_pieces(rankings, format, pairs=pairs, context=context)


def _as_columns(answers: PublicAnswers) -> dict[str, dict[str, str | float]]:
    """Return a CSV's column for each question. Only a list of options is written out as text."""
    return {
        f"answer_{question.key}": {
            entry_id: answer_in_words(value) if isinstance(value, list) else value
            for entry_id, value in answers.column(question).items()
        }
        for question in answers.questions
    }
