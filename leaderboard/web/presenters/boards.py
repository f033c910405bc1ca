"""A ranking as every page shows it: the result, the table with its key, and the pairs."""

from collections.abc import Sequence
from dataclasses import dataclass

from leaderboard.evaluation.board_ranking import BoardRanking
from leaderboard.results.caveats import about_rounds
from leaderboard.web.presenters import head_to_head, headlines, table_markup, wording
from leaderboard.web.presenters.picking import Picker
from leaderboard.web.presenters.ranking_table import TableContent
from scoring.presentation.autorank import about_the_field
from scoring.presentation.bars import WHAT_A_LINE_MEANS, WHAT_A_TIE_MEANS

_ABOUT_WILCOXON = (
    "These verdicts come from WMT24's Wilcoxon test, which often calls equal systems different. "
    "It is for comparing with published tables."
)


@dataclass(frozen=True)
class ShownBoard:
    ranking: BoardRanking
    headline: str  # markup
    caveats: list[str]  # to the headline
    warnings: list[str]
    picker: Picker | None
    table: str  # markup
    remarks: list[str]  # on how to read the table, after the key to its marks
    matrix: str  # markup, or nothing without pairs

    @property
    def has_key(self) -> bool:
        return len(self.ranking.systems) > 1

    @property
    def method_is_open(self) -> bool:
        """Say whether the fold on the method starts open. In the findings, many would repeat it."""
        return bool(self.matrix) or not self.has_key


def present(
    content: TableContent,
    picker: Picker | None = None,
    warnings: Sequence[str] = (),
    *,
    table: str = "",
    has_unranked: bool = False,
) -> ShownBoard:
    """Return the board. `warnings` stand under its headline.

    A page that lays out its own `table` also says whether that has rows without a rank.
    """
    result = content.result
    has_pairs = len(result.pair_table) > 0
    return ShownBoard(
        ranking=result.ranking,
        headline=headlines.html(result, has_unranked=has_unranked or _has_unranked(content)),
        caveats=[
            *about_rounds([result.ranking]),
            *about_the_field(result.ranking),
            *_not_scored(content),
            *warnings,
        ],
        warnings=warnings_about(result.ranking),
        picker=picker,
        table=table or table_markup.html(content, picker),
        remarks=_remarks(content),
        matrix=head_to_head.html(result, content.link_query) if has_pairs else "",
    )


def warnings_about(ranking: BoardRanking) -> list[str]:
    """Return why the ranking's verdicts may be too confident."""
    if ranking.method.test == "wilcoxon" and len(ranking.systems) > 1:
        return [_ABOUT_WILCOXON, *ranking.warnings]
    return list(ranking.warnings)


def _has_unranked(content: TableContent) -> bool:
    """Say whether some entry lacks this score. In findings, only the other metrics can tell."""
    labels = (item for other in content.others for item in other.labels.items())
    scored = {one for one, label in labels if not label.rated_only}
    return bool(content.not_scored or scored - content.result.labels.keys())


def _not_scored(content: TableContent) -> list[str]:
    count = len(content.not_scored)
    if count == 0:
        return []
    entries_are = f"{wording.entries(count)} {'is' if count == 1 else 'are'}"
    ranking = content.result.ranking
    if content.is_scoring:
        return [f"{entries_are} not ranked by {ranking.label} yet."]
    return [f"{entries_are} {ranking.not_scored_by_it}, and so not ranked."]


def _remarks(content: TableContent) -> list[str]:
    ranking = content.result.ranking
    remarks = [WHAT_A_TIE_MEANS]
    if ranking.lacks_tied:
        remarks = ["These findings were published without bars for the tied systems."]
    remarks.append("A rank such as 2–4 is the range of places that the tests leave open.")
    if ranking.group_breaks():
        remarks.append(WHAT_A_LINE_MEANS)
    others = [other.numbers for other in content.others]
    remarks += about_rounds(one for one in others if one.about_round != ranking.about_round)
    rounds = {one.about_round for one in [ranking, *others] if one.about_round}
    if len(rounds) > 1:
        remarks.append("Scores from different rounds cannot be compared.")
    if rounds:
        if any(label.rated_only for label in content.result.labels.values()):
            remarks.append("No automatic metric scores an entry that is only rated.")
    elif content.is_all_rated_only:
        remarks.append("All entries are only rated: the organizers uploaded their scores.")
    elif any(label.rated_only for label in content.result.labels.values()):
        remarks.append("An entry that is only rated has just the scores that organizers uploaded.")
    if any(label.team_entries for label in content.result.labels.values()):
        remarks.append("A team's entries are all those that were scored, withdrawn ones too.")
    return remarks
