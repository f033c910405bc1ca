"""A ranking as a figure for a paper."""

from __future__ import annotations

import math
import textwrap
from dataclasses import dataclass
from typing import TYPE_CHECKING

from scoring.plots import svg

if TYPE_CHECKING:
    # Commands that draw other charts, such as `sample`, start without `scoring.inference`.
    from scoring.inference import RankedSystem, Ranking

# All sizes are in pixels.
_MARGIN = 12
_HEADER_HEIGHT = 30
_ROW_HEIGHT = 20
_NOTE_HEIGHT = 14
_AXIS_WIDTH = 300
_COLUMN_GAP = 18
_LONGEST_NAME = 240
_SMALL_LETTER = 6
_NOTE = "Every system above a line is significantly better than every system below it."


@dataclass(frozen=True)
class _TextColumn:
    cells: list[str]  # The heading comes first.
    x: float
    anchor: str


@dataclass(frozen=True)
class _PlotArea:
    """The part of the figure that holds the intervals, to the right of the text."""

    left: float
    bottom: int
    worst: float  # the score at the left edge
    best: float  # the score at the right edge

    @property
    def figure_width(self) -> int:
        return math.ceil(self.left + _AXIS_WIDTH + 2 * _MARGIN)

    def x(self, score: float) -> float:
        return self.left + _AXIS_WIDTH * (score - self.worst) / (self.best - self.worst)


def ranking_svg(ranking: Ranking) -> str:
    """Draw the ranking as an SVG file, with a row for each system. Right is better."""
    title = f"Ranking by {ranking.label}"
    if not ranking.systems:
        empty = svg.text(_MARGIN, 24, "No system is ranked yet.", "start")
        return svg.standalone(svg.picture(title, _AXIS_WIDTH, 40, [empty]))

    columns = _text_columns(ranking)
    ticks = _ticks(ranking.systems)
    area = _PlotArea(
        left=columns[-1].x + 1.5 * _COLUMN_GAP,
        bottom=_row_top(len(ranking.systems)),
        worst=ticks[0] if ranking.higher_is_better else ticks[-1],
        best=ticks[-1] if ranking.higher_is_better else ticks[0],
    )
    notes = _notes(ranking, area.figure_width)
    heading = "95% interval; right is better"
    parts = [
        svg.text(area.left + _AXIS_WIDTH / 2, _HEADER_HEIGHT - 8, heading, "middle"),
        *_draw_text(columns),
        *_draw_grid(area, ticks),
        *_draw_rows(area, ranking),
        _draw_rule(area, area.bottom),
        _draw_notes(area, notes),
    ]
    height = area.bottom + 36 + _NOTE_HEIGHT * len(notes)
    return svg.standalone(svg.picture(title, area.figure_width, height, parts))


def _text_columns(ranking: Ranking) -> list[_TextColumn]:
    """Lay out the ranks, names and scores, each column as wide as its widest cell."""
    systems = ranking.systems
    ranks = ["Rank", *(system.rank_label for system in systems)]
    names = ["System", *(svg.shorten(system.name, _LONGEST_NAME) for system in systems)]
    scores = [svg.shorten(ranking.label, 100), *(f"{system.score:.2f}" for system in systems)]
    names_start = _MARGIN + _widest(ranks) + _COLUMN_GAP
    scores_end = names_start + _widest(names) + _COLUMN_GAP + _widest(scores)
    return [
        _TextColumn(ranks, _MARGIN, "start"),
        _TextColumn(names, names_start, "start"),
        _TextColumn(scores, scores_end, "end"),
    ]


def _ticks(systems: list[RankedSystem]) -> list[float]:
    values = [value for system in systems for value in (system.score, *system.ci)]
    least, most = min(values), max(values)
    if math.isclose(least, most):
        # An axis needs some length.
        return svg.round_ticks(least - 1, most + 1)
    return svg.round_ticks(least, most)


def _notes(ranking: Ranking, width: int) -> list[str]:
    """Return the lines of small print below the figure."""
    signature = textwrap.wrap(ranking.signature, width // _SMALL_LETTER)
    has_lines = ranking.systems[-1].group > 1
    return [_NOTE, *signature] if has_lines else signature


def _draw_text(columns: list[_TextColumn]) -> list[str]:
    parts = []
    for line in range(len(columns[0].cells)):
        baseline = _HEADER_HEIGHT - 8 if line == 0 else _row_top(line) - 6
        parts += [
            svg.text(column.x, baseline, column.cells[line], column.anchor) for column in columns
        ]
    return parts


def _draw_grid(area: _PlotArea, ticks: list[float]) -> list[str]:
    step = ticks[1] - ticks[0]
    # The 1e-9 keeps a step of 0.0999… from asking for one decimal too many.
    decimals = max(0, -math.floor(math.log10(step) + 1e-9))
    parts = []
    for tick in ticks:
        x = area.x(tick)
        parts.append(svg.stroke("plot-grid", f"M{x:.1f} {_HEADER_HEIGHT}V{area.bottom}", 0.12))
        parts.append(svg.text(x, area.bottom + 16, f"{tick:,.{decimals}f}", "middle"))
    return parts


def _draw_rows(area: _PlotArea, ranking: Ranking) -> list[str]:
    """Draw each system's interval, and a rule above each group."""
    ruled = {0, *ranking.group_breaks()}
    parts = []
    for row, system in enumerate(ranking.systems):
        if row in ruled:
            parts.append(_draw_rule(area, _row_top(row)))
        parts.append(_draw_interval(area, system, _row_top(row) + _ROW_HEIGHT / 2))
    return parts


def _draw_interval(area: _PlotArea, system: RankedSystem, y: float) -> str:
    low, high = system.ci
    left, right = sorted([area.x(low), area.x(high)])
    bar = svg.box(left, y - 1, right - left, 2, f"{system.name}: {low:.2f} to {high:.2f}")
    dot = f'<circle cx="{area.x(system.score):.1f}" cy="{y:g}" r="3"/>'
    return f"<g {svg.MAIN_PAINT}>{bar}{dot}</g>"


def _draw_rule(area: _PlotArea, y: int) -> str:
    return svg.stroke("plot-axis", f"M{_MARGIN} {y}H{area.figure_width - _MARGIN}", 0.6)


def _draw_notes(area: _PlotArea, notes: list[str]) -> str:
    lines = [
        svg.text(_MARGIN, area.bottom + 38 + _NOTE_HEIGHT * number, note, "start")
        for number, note in enumerate(notes)
    ]
    return f'<g font-size="10">{"".join(lines)}</g>'


def _row_top(row: int) -> int:
    return _HEADER_HEIGHT + row * _ROW_HEIGHT


def _widest(texts: list[str]) -> float:
    return max(map(svg.text_width, texts))
