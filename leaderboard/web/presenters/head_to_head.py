"""The table that has each of the best systems against each other one."""

import math
from dataclasses import dataclass
from functools import partial

from django.utils.safestring import SafeString

from leaderboard.results.labelled import Result
from leaderboard.web.presenters import rendering, wording
from leaderboard.web.presenters.axis import Axis
from leaderboard.web.presenters.duels import MARKS, Duel, duels_of
from scoring.inference import RankedSystem, RatedSystem
from scoring.wording import counted

# More columns than this can't be read, and would make the page grow with the systems squared.
MATRIX_SYSTEMS = 30
# The names of more columns than this are written upright.
_LEVEL_COLUMNS = 6
# With more columns than this, a cell shows one of its three numbers until the reader chooses.
_ROOMY_COLUMNS = 12


@dataclass(frozen=True)
class MatrixCell:
    """A duel, written out. There are hundreds, and this is quicker than a template's filters."""

    style: str
    url: str  # empty where pairs have no pages
    mark: str
    delta: str
    wins: str
    p: str
    segments: str  # empty unless systems were rated on different segments


@dataclass(frozen=True)
class MatrixRow:
    name: str
    qualifier: str  # as in its label
    cells: SafeString  # They hold no name, so readers who see other names share them too.


@dataclass(frozen=True)
class HeadToHead:
    summary: str
    remarks: list[str]  # on how to read it, after the key to the colours
    rows: list[MatrixRow]  # which are also the columns
    shows_all_numbers: bool
    has_upright_names: bool


def html(result: Result, link_query: str | None) -> SafeString:
    """Return the table. With a `link_query`, which may be empty, a cell links to its pair."""
    labels = list(result.labels.values())[:MATRIX_SYSTEMS]
    names = tuple((label.name, label.qualifier) for label in labels)
    return rendering.kept(
        "rankings/matrix.html", lambda: _present(result, link_query), [result], (names, link_query)
    )


def _present(result: Result, link_query: str | None) -> HeadToHead:
    systems, axis = result.systems[:MATRIX_SYSTEMS], Axis.of(result.ranking)
    rows = []
    with rendering.pieces("cells", [result], ([one.id for one in systems], link_query)) as pieces:
        for system in systems:
            cells = pieces.get(system.id, partial(_cells, result, system, axis, link_query))
            label = result.labels[system.id]
            rows.append(MatrixRow(label.name, label.qualifier, cells))
    return HeadToHead(
        summary=_summary(result),
        remarks=_remarks(result, linked=link_query is not None),
        rows=rows,
        shows_all_numbers=len(rows) <= _ROOMY_COLUMNS,
        has_upright_names=len(rows) > _LEVEL_COLUMNS,
    )


def _cells(result: Result, system: RankedSystem, axis: Axis, link_query: str | None) -> SafeString:
    """Return the markup of one system's cells. The one against itself is empty."""
    by_other = {
        other_id: _cell(system, duel, axis, link_query)
        for other_id, duel in duels_of(result, system, first=MATRIX_SYSTEMS).items()
    }
    cells = [by_other.get(other.id) for other in result.systems[:MATRIX_SYSTEMS]]
    return rendering.render("rankings/matrix_cells.html", cells=cells)


def _cell(system: RankedSystem, duel: Duel, axis: Axis, link_query: str | None) -> MatrixCell:
    mark = MARKS.get(duel.verdict, "")
    if duel.disagrees:
        mark += "†"
    return MatrixCell(
        style=f"{duel.verdict} h{_heat(duel.delta, axis)}",
        url="" if link_query is None else f"pairs/{system.id}/{duel.other.id}/{link_query}",
        mark=mark,
        delta=wording.signed(duel.delta, axis.decimals),
        wins=wording.percent(duel.wins),
        p=wording.p_value(duel.p),
        segments="" if duel.segments is None else str(duel.segments),
    )


def _heat(delta: float, axis: Axis) -> int:
    """Return the depth of a cell's colour, from 1 to 4, by the size of the difference."""
    share = min(1, abs(delta) / (axis.spread or 1))
    return 1 + int(3.99 * math.sqrt(share))


def _summary(result: Result) -> str:
    significant = int(result.pair_table["significant"].sum())
    pairs = counted(len(result.pair_table), "pair")
    verb = "differs" if significant == 1 else "differ"
    return f"{significant:,} of {pairs} {verb} significantly."


def _remarks(result: Result, *, linked: bool) -> list[str]:
    systems = result.ranking.systems
    remarks = []
    if linked:
        remarks.append("A cell leads to that pair's page.")
    if any(isinstance(system, RatedSystem) for system in systems):
        remarks.append(
            "n counts the segments that both were rated on, and † marks a pair that those put "
            "in the opposite order to the means."
        )
    if len(systems) > MATRIX_SYSTEMS:
        remarks.append(
            f"The table has the first {MATRIX_SYSTEMS} systems. To see any other against all the "
            "rest, pick it above the ranking."
        )
    return remarks
