"""The overall table: a row for each system, a column for each test set, and then the mean."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from django.utils.safestring import SafeString

from leaderboard.evaluation.board_ranking import BoardRanking
from leaderboard.results.labelled_table import OverallResult
from leaderboard.web.presenters import boards, ranking_table, rendering
from leaderboard.web.presenters.boards import ShownBoard
from leaderboard.web.presenters.bylines import byline
from leaderboard.web.presenters.elements import Link
from leaderboard.web.presenters.picking import Picker
from leaderboard.web.presenters.ranking_table import BoardRow, TableContent
from leaderboard.web.presenters.tie_bars import TieColumn
from scoring.presentation import overall as wording
from scoring.presentation.context import Context
from scoring.wording import counted, listed

_MOST_NAMES = 3
_MOST_COLUMNS_IN_VIEW = 12  # on a wide screen
_MOST_COLUMNS_ON_A_PHONE = 2


@dataclass(frozen=True)
class ScoreCell:
    text: str
    unbeaten: bool
    missing: bool


@dataclass(frozen=True)
class OverallRow:
    board: BoardRow  # all that a row of any ranking has
    system_names: str
    cells: list[ScoreCell]
    lacks: str  # of one that is left out


@dataclass(frozen=True)
class ShownTable:
    ranking: BoardRanking
    ties: TieColumn | None
    has_verdicts: bool
    columns: list[Link]  # Each has its test set's title as its note.
    sections: list[list[OverallRow]]  # A rule is drawn between each two.
    left_out: list[OverallRow]

    @property
    def must_scroll(self) -> bool:
        return len(self.columns) > _MOST_COLUMNS_IN_VIEW

    @property
    def must_scroll_on_a_phone(self) -> bool:
        return len(self.columns) > _MOST_COLUMNS_ON_A_PHONE

    @property
    def width(self) -> int:
        """Return the number of all columns, which include the rank, the name and the mean."""
        return len(self.columns) + 3 + bool(self.ties) + self.has_verdicts


def board(
    result: OverallResult,
    urls: Mapping[str, str],
    picker: Picker | None = None,
    warnings: Sequence[str] = (),
    others: Sequence[OverallResult] = (),
) -> ShownBoard:
    """Return the table with its headline and its key. `urls` has each column's link, by its slug.

    A table that an early release stored has no columns, and shows the `others`' means instead.
    """
    table = result.table
    if not table.columns:
        content = TableContent(result, others, not_scored={}, link_query=None)
        return boards.present(content, picker, warnings)
    content = TableContent(result, (), not_scored={}, link_query=None)
    picked_id = picker.picked.id if picker and picker.picked else None
    choices = tuple(table.labels.items()), tuple(urls.items()), picked_id
    html: SafeString = rendering.kept(
        "rankings/overall_table.html", lambda: _present(result, urls, picker), [result], choices
    )
    caveats = [*_how_many_are_left_out(result), *wording.not_counted(table), *warnings]
    shown = boards.present(content, picker, caveats, table=html, has_unranked=bool(result.left_out))
    key = ["A test set's score in bold is unbeaten in that test set's own ranking."]
    if not shown.has_key:  # Without ranks there is no key under the table, but there are marks.
        return replace(shown, caveats=[*shown.caveats, *key])
    return replace(shown, remarks=[*key, *wording.key_to_gaps(table), *shown.remarks])


def _how_many_are_left_out(result: OverallResult) -> list[str]:
    count = len(result.left_out)
    if not result.systems:
        return ["No system has a score for every test set, so there is no mean to rank by."]
    if count == 0:
        return []
    verb = "is" if count == 1 else "are"
    return [f"{counted(count, 'system')} {verb} left out, for lack of a test set."]


def _present(result: OverallResult, urls: Mapping[str, str], picker: Picker | None) -> ShownTable:
    table = result.table
    means = ranking_table.present(TableContent(result, (), {}, link_query=None), picker)
    context = Context(credits=result.credits)
    left_out = [
        BoardRow(one, "", label.name, "", byline(label, context.mark(context.credits[one])), [])
        for one, label in result.left_out.items()
    ]
    places = wording.places(table)
    return ShownTable(
        ranking=result.ranking,
        ties=means.ties,
        has_verdicts=means.has_verdicts,
        columns=[Link(one.slug, urls.get(one.slug, ""), note=one.title) for one in table.columns],
        sections=[[_row(result, row, places) for row in rows] for rows in means.sections],
        left_out=[_row(result, row, places) for row in left_out],
    )


def _row(result: OverallResult, row: BoardRow, places: int) -> OverallRow:
    """Return the row under its team's name, which the names of its systems follow."""
    table = result.table
    label = table.labels[row.id]
    cells = [
        ScoreCell(wording.written(cell, column, places), cell.unbeaten, cell.missing)
        for column, cell in zip(table.columns, table.cells[row.id], strict=True)
    ]
    lacks = [column.slug for column in table.lacks(row.id)] if row.id in result.left_out else []
    return OverallRow(
        board=replace(row, name=label.team or label.name),
        system_names=listed(label.system_names, most=_MOST_NAMES),
        cells=cells,
        lacks=listed(lacks, most=_MOST_NAMES),
    )
