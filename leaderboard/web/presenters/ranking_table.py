"""Lays a ranking out for the page: its groups, and its intervals on one axis."""

from dataclasses import dataclass
from itertools import groupby

from django.template.loader import render_to_string
from django.utils.safestring import SafeString

from leaderboard.config.lru import LruCache
from leaderboard.evaluation.board_ranking import BoardRanking
from leaderboard.results.labelled import Result
from leaderboard.web.presenters import head_to_head, wording
from leaderboard.web.presenters.axis import Axis, Tick
from leaderboard.web.presenters.bylines import Byline, byline
from leaderboard.web.presenters.head_to_head import HeadToHead
from scoring.inference import RankedSystem, RatedSystem

# More columns than this can't be read, and would make the page grow with the systems squared.
MATRIX_SYSTEMS = 30

_rendered: LruCache[SafeString] = LruCache(40)


@dataclass(frozen=True)
class BoardRow:
    """One system, with its numbers written out."""

    name: str
    url: str  # empty where systems have no pages
    byline: Byline
    own: bool
    segments: int | None  # that it was rated on, where that is not all
    rank: str
    score: str
    low: str
    high: str
    x: str  # where the score is drawn
    x_left: str
    x_right: str


@dataclass(frozen=True)
class BoardGroup:
    number: int
    rows: list[BoardRow]


@dataclass(frozen=True)
class RankingTable:
    ranking: BoardRanking
    lead: str
    ticks: list[Tick]
    groups: list[BoardGroup]
    note_on_ranks: str
    matrix: HeadToHead | None
    method_is_open: bool  # the fold that says how it was tested


def html(result: Result, link_query: str | None = None) -> SafeString:
    """Return the tables. Rendering them is most of a page's work, so a process keeps the last few.

    With a `link_query`, which may be empty, systems and pairs link to their pages.
    """

    def render() -> SafeString:
        board = _present(result, link_query)
        return _without_indentation(render_to_string("rankings/board.html", {"board": board}))

    row = result.row
    if row is None:
        return render()
    key = type(row), row.pk, row.fingerprint, tuple(result.labels.items()), link_query
    return _rendered.get(key, render)


def _without_indentation(markup: SafeString) -> SafeString:
    """Drop the templates' indentation, which would be most of the bytes of a large board."""
    lines = (line.lstrip(" ") for line in markup.split("\n"))
    return SafeString("\n".join(line for line in lines if line))


def _present(result: Result, link_query: str | None) -> RankingTable:
    ranking = result.ranking
    axis = Axis.of(ranking)
    # Where the organizers entered everything, "baseline" on every row would say nothing.
    tells_kinds = not all(label.baseline for label in result.labels.values())
    groups = []
    for number, systems in groupby(ranking.systems, lambda system: system.group):
        rows = [_row(result, system, axis, link_query, tells_kinds) for system in systems]
        groups.append(BoardGroup(number, rows))
    has_pairs = len(result.pair_table) > 0
    matrix = head_to_head.present(result, axis, MATRIX_SYSTEMS, link_query) if has_pairs else None
    is_alone = len(ranking.systems) == 1
    return RankingTable(
        ranking=ranking,
        lead=_lead(len(ranking.systems), len(groups)),
        ticks=axis.ticks(),
        groups=groups,
        note_on_ranks=_note_on_ranks(has_pairs) if len(ranking.systems) > 1 else "",
        matrix=matrix,
        method_is_open=has_pairs or is_alone,
    )


def _row(
    result: Result, system: RankedSystem, axis: Axis, link_query: str | None, tells_kinds: bool
) -> BoardRow:
    label = result.labels[system.id]
    low, high = system.ci
    x_left, x_right = sorted([axis.at(low), axis.at(high)])
    return BoardRow(
        name=label.name,
        url="" if link_query is None else f"systems/{system.id}/{link_query}",
        byline=byline(label, _kind(result, system) if tells_kinds else ""),
        own=label.own,
        segments=_segments_if_fewer(result.ranking, system),
        rank=system.rank_label,
        score=wording.fixed(system.score, axis.decimals),
        low=wording.fixed(low, axis.decimals),
        high=wording.fixed(high, axis.decimals),
        x=f"{axis.at(system.score)}%",
        x_left=f"{x_left}%",
        x_right=f"{x_right}%",
    )


def _kind(result: Result, system: RankedSystem) -> str:
    if result.labels[system.id].baseline:
        return "baseline"
    # An overall ranking does not tell, as it has none but primary systems.
    is_primary = result.ranking.is_primary.get(system.id, True)
    return "" if is_primary else "contrastive"


def _segments_if_fewer(ranking: BoardRanking, system: RankedSystem) -> int | None:
    if isinstance(system, RatedSystem) and system.segments < ranking.segments:
        return system.segments
    return None


def _lead(system_count: int, group_count: int) -> str:
    if system_count == 1:
        return "One system so far. Groups appear once there is another to compare it with."
    if group_count == 1:
        return (
            "All systems are in one group: no line can be drawn with every system above it "
            "significantly better than every system below."
        )
    return "Every system in a group is significantly better than every system in the groups below."


def _note_on_ranks(has_pairs: bool) -> str:
    note = (
        "A rank such as 2–4 is the range of places that the tests leave open. "
        "Two systems in one group can still differ"
    )
    return f"{note}; the table below shows which do." if has_pairs else f"{note}."
