"""The columns that draw a ranking in a terminal: its ties as bars, and its intervals."""

from scoring.inference import RankedSystem, Ranking
from scoring.presentation.bars import Bars
from scoring.tables.table import Table, column_widths
from scoring.tables.text import printable

UNBEATEN_MARK = "*"
# These limit the drawing of the intervals, and count characters.
_NARROWEST_PLOT = 16
_WIDEST_PLOT = 40


def with_bars(table: Table, ranking: Ranking) -> Table:
    """Add a column that marks the unbeaten systems and brackets each run of tied ones."""
    if len(ranking.systems) < 2:
        return table
    bars = Bars.of(ranking)
    cells = []
    for row, system in enumerate(ranking.systems):
        lanes = [" "] * bars.lanes
        for bar in bars.by_row[row]:
            lanes[bar.lane] = {bar.first_row: "┐", bar.last_row: "┘"}.get(row, "│")
        mark = UNBEATEN_MARK if system.unbeaten else " "
        cells.append(f"{mark} {''.join(lanes)}".rstrip())
    return table.with_column("Tied" if bars.all else "", "l", cells)


def with_intervals(table: Table, ranking: Ranking, columns: int) -> Table:
    """Add a column that draws the intervals on one axis, if the terminal has room for it."""
    cells = [list(map(printable, row)) for row in (table.header, *table.rows)]
    used = sum(size + 2 for size in column_widths(cells))
    room = min(columns - used, _WIDEST_PLOT)
    values = [value for system in ranking.systems for value in (system.score, *system.ci)]
    least, most = min(values, default=0), max(values, default=0)
    if room < _NARROWEST_PLOT or least == most:
        return table

    def position(value: float) -> int:
        return round((value - least) / (most - least) * (room - 1))

    def draw(system: RankedSystem) -> str:
        low, high = map(position, system.ci)
        marks = [" "] * room
        marks[low : high + 1] = "─" * (high - low + 1)
        marks[position(system.score)] = "●"
        return "".join(marks)

    places = ranking.decimals
    left, right = f"{least:.{places}f} ", f"{most:.{places}f}"
    axis = left + right.rjust(room - len(left))
    return table.with_column(axis, "l", [draw(system) for system in ranking.systems])
