"""The markup of a ranking's table, put together from rows that its readers share.

A team sees its own rows with a mark, and every row with a verdict against its own system. So only
those few rows are rendered for it, and each verdict is set into a row that is there already.
"""

from functools import cached_property

from django.template.loader import render_to_string
from django.utils.safestring import SafeString

from leaderboard.web.presenters import ranking_table, rendering
from leaderboard.web.presenters.picking import Picker
from leaderboard.web.presenters.ranking_table import (
    RankingTable,
    RowMaker,
    RowSubject,
    TableContent,
)
from leaderboard.web.presenters.rendering import Pieces

# No name can hold this, as a name's angle brackets are escaped.
_PLACE_OF_THE_VERDICT = SafeString("<!-- verdict -->")


def html(content: TableContent, picker: Picker | None) -> SafeString:
    results = [content.result, *content.others]
    choices = (
        [result.metric_label for result in results],
        content.answers,
        content.link_query,
        content.is_scoring,
        content.is_all_rated_only,
    )
    with rendering.pieces("ranking", results, choices) as pieces:
        return _Assembly(content, picker, pieces).table()


class _Assembly:
    """One reader's table. Nothing is worked out for a piece that has been rendered before."""

    def __init__(self, content: TableContent, picker: Picker | None, pieces: Pieces) -> None:
        self._content, self._picker, self._pieces = content, picker, pieces
        self._has_verdicts = bool(picker and picker.picked)

    def table(self) -> SafeString:
        head = self._pieces.get(("head", self._has_verdicts), self._render_head)
        sections = [
            SafeString("\n".join(map(self._row, section)))
            for section in ranking_table.subjects(self._content)
        ]
        return render_to_string("rankings/table.html", {"head": head, "sections": sections})

    def _row(self, subject: RowSubject) -> str:
        row = self._pieces.get(subject, lambda: self._render_row(subject))
        cell = ""
        if self._has_verdicts:
            verdict = ranking_table.verdict(subject, self._picker, self._content.link_query)
            cell = rendering.by_value("rankings/verdict_cell.html", verdict=verdict)
        return row.replace(_PLACE_OF_THE_VERDICT, cell)

    def _render_head(self) -> SafeString:
        table = self._maker.without_rows(has_verdicts=self._has_verdicts)
        return rendering.render("rankings/table_head.html", table=table)

    def _render_row(self, subject: RowSubject) -> SafeString:
        return rendering.render(
            "rankings/row.html",
            table=self._around_the_rows,
            row=self._maker.row(subject),
            verdict_cell=_PLACE_OF_THE_VERDICT,
        )

    @cached_property
    def _maker(self) -> RowMaker:
        return RowMaker(self._content)

    @cached_property
    def _around_the_rows(self) -> RankingTable:
        return self._maker.without_rows(has_verdicts=False)
