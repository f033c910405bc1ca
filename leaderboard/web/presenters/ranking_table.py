"""The table of a ranking: a row for each system, with its bars and its interval on one axis."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from urllib.parse import quote

from leaderboard.evaluation.board_ranking import BoardRanking
from leaderboard.results.labelled import Result
from leaderboard.results.labels import Label
from leaderboard.web.presenters import tie_bars, wording
from leaderboard.web.presenters.answer_columns import AnswerColumn
from leaderboard.web.presenters.axis import Axis, Tick
from leaderboard.web.presenters.bylines import Byline, byline
from leaderboard.web.presenters.duels import MARKS
from leaderboard.web.presenters.picking import Picker
from leaderboard.web.presenters.tie_bars import BarPiece, TieColumn
from scoring.inference import RankedSystem, RatedSystem
from scoring.inference.part_scores import PartScores
from scoring.presentation.context import Context
from scoring.presentation.headline import highlighted_rows
from scoring.wording import decimals

# No screen has room for more. "Side by side" has them all.
_MOST_OTHER_METRICS = 7


@dataclass(frozen=True)
class TableContent:
    """What a table is made from."""

    result: Result
    others: Sequence[Result]  # the rankings by the other metrics
    not_scored: Mapping[str, Label]
    link_query: str | None  # With one, which may be empty, systems and pairs link to their pages.
    is_scoring: bool = False  # Workers are busy, so a missing score may be on its way.
    answers: tuple[AnswerColumn, ...] = ()

    @property
    def is_all_rated_only(self) -> bool:
        """Say whether every entry is only rated. One sentence then stands for all their tags."""
        labels = [*self.result.labels.values(), *self.not_scored.values()]
        return all(label.rated_only for label in labels)


@dataclass(frozen=True)
class RowVerdict:
    """How a row's system does against the picked one."""

    style: str
    text: str
    url: str  # of their pair's page, if it has one


@dataclass(frozen=True)
class RowNumbers:
    rank: str
    score: str
    low: str
    high: str
    x: str  # where the score is drawn
    x_left: str
    x_right: str
    segments: int | None  # that it was rated on, where that is not all


@dataclass(frozen=True)
class BoardRow:
    """One system, with its numbers written out."""

    id: str
    anchor: str  # empty where a page has several tables of the same systems
    name: str
    url: str  # empty where systems have no pages
    byline: Byline
    other_scores: list[tuple[str, str]]  # each is a score, or else nothing and the reason
    parts: Sequence[tuple[str, str]] = ()  # the combined scores, each after its label
    answers: Sequence[tuple[str, str]] = ()  # each after its heading, and empty if there is none
    numbers: RowNumbers | None = None  # None if it is not scored
    unbeaten: bool = False
    bars: BarPiece | None = None
    verdict: RowVerdict | None = None


@dataclass(frozen=True)
class RankingTable:
    ranking: BoardRanking
    ties: TieColumn | None
    has_verdicts: bool
    is_scoring: bool
    ticks: list[Tick]
    other_rankings: list[BoardRanking]
    answer_headings: list[str]
    sections: list[list[BoardRow]]  # A rule is drawn between each two.


@dataclass(frozen=True)
class RowSubject:
    """All that tells one row from another, or one reader's from another's, but for its verdict."""

    id: str
    place: int | None  # in the ranking, from 0, or None if it is not scored
    label: Label
    kind: str  # such as "baseline"


def present(content: TableContent, picker: Picker | None) -> RankingTable:
    maker = RowMaker(content)

    def row(subject: RowSubject) -> BoardRow:
        return replace(maker.row(subject), verdict=verdict(subject, picker, content.link_query))

    sections = [[row(subject) for subject in section] for section in subjects(content)]
    table = maker.without_rows(has_verdicts=bool(picker and picker.picked))
    return replace(table, sections=sections)


def subjects(content: TableContent) -> list[list[RowSubject]]:
    """Return the subject of each row, with a list for each section."""
    result = content.result
    context = Context(credits=result.credits)
    by_group: dict[int, list[RowSubject]] = {}
    for place, system in enumerate(result.systems):
        kind = context.mark(context.credit(system))
        subject = RowSubject(system.id, place, result.labels[system.id], kind)
        by_group.setdefault(system.group, []).append(subject)
    sections = list(by_group.values())
    if not_scored := content.not_scored:
        sections.append([RowSubject(one, None, label, "") for one, label in not_scored.items()])
    return sections


def verdict(
    subject: RowSubject, picker: Picker | None, link_query: str | None
) -> RowVerdict | None:
    if picker is None or picker.picked is None or subject.place is None:
        return None
    standing = picker.standings[subject.id]
    has_page = link_query is not None and standing != "picked"
    url = f"pairs/{subject.id}/{picker.picked.id}/{link_query}" if has_page else ""
    return RowVerdict(standing, f"{MARKS.get(standing, '')} {standing}".strip(), url)


class RowMaker:
    """Writes out the rows of one table, with the axis, bars and scores that they share."""

    def __init__(self, content: TableContent) -> None:
        self._content = content
        self._ranking = content.result.ranking
        self._is_all_rated_only = content.is_all_rated_only
        self._axis = Axis.of(self._ranking)
        self._highlighted = highlighted_rows(self._ranking.systems)
        self._ties = tie_bars.present(self._ranking)
        others = [other.numbers for other in content.others]
        # Beside the metrics that a ranking combines, any other would seem to be one of them.
        self._others = [] if self._ranking.parts else others[:_MOST_OTHER_METRICS]
        self._parts = [(part.label, _part_scores(part, others)) for part in self._ranking.parts]
        self._other_scores = [_written_scores(other) for other in self._others]
        self._answers = [(column.heading, dict(column.cells)) for column in content.answers]

    def without_rows(self, *, has_verdicts: bool) -> RankingTable:
        return RankingTable(
            ranking=self._ranking,
            ties=self._ties,
            has_verdicts=has_verdicts,
            is_scoring=self._content.is_scoring,
            ticks=self._axis.ticks(),
            other_rankings=self._others,
            answer_headings=[heading for heading, _ in self._answers],
            sections=[],
        )

    def row(self, subject: RowSubject) -> BoardRow:
        """Return the row, which has no verdict yet."""
        row = self._unranked_row(subject.id, subject.label, subject.kind)
        if subject.place is None:
            return row
        return replace(
            row,
            numbers=self._numbers(self._ranking.systems[subject.place]),
            unbeaten=subject.place in self._highlighted,
            bars=self._ties.pieces[subject.place] if self._ties else None,
        )

    def _unranked_row(self, system_id: str, label: Label, kind: str) -> BoardRow:
        """Return the row of a system without the numbers of this ranking."""
        link_query = self._content.link_query
        no_score = "–" if label.rated_only else ""
        is_live = self._content.result.row is not None
        if self._is_all_rated_only:
            label, kind = replace(label, rated_only=False), ""
        return BoardRow(
            id=system_id,
            anchor=f"system-{quote(system_id)}" if is_live else "",
            name=label.name,
            url="" if link_query is None else f"systems/{system_id}/{link_query}",
            byline=byline(label, kind),
            other_scores=[
                (
                    scores.get(system_id, no_score),
                    "not rated" if other.about_round else "not scored",
                )
                for other, scores in zip(self._others, self._other_scores, strict=True)
            ],
            parts=[(heading, scores.get(system_id, "")) for heading, scores in self._parts],
            answers=[(heading, cells.get(system_id, "")) for heading, cells in self._answers],
        )

    def _numbers(self, system: RankedSystem) -> RowNumbers:
        axis = self._axis
        low, high = system.ci
        x_left, x_right = sorted([axis.at(low), axis.at(high)])
        segments = system.segments if isinstance(system, RatedSystem) else None
        return RowNumbers(
            rank=system.rank_label,
            score=wording.fixed(system.score, axis.decimals),
            low=wording.fixed(low, axis.decimals),
            high=wording.fixed(high, axis.decimals),
            x=f"{axis.at(system.score)}%",
            x_left=f"{x_left}%",
            x_right=f"{x_right}%",
            segments=None if segments == self._ranking.segments else segments,
        )


def _part_scores(part: PartScores, others: Sequence[BoardRanking]) -> dict[str, str]:
    """Return a part's scores. Those of entries that lack another part are from its own ranking."""
    own = [other for other in others if other.metric == part.metric]
    scores = {system.id: system.score for other in own for system in other.systems}
    scores |= part.scores
    places = decimals(scores.values())
    return {system_id: wording.fixed(score, places) for system_id, score in scores.items()}


def _written_scores(ranking: BoardRanking) -> dict[str, str]:
    places = ranking.decimals
    return {system.id: wording.fixed(system.score, places) for system in ranking.systems}
