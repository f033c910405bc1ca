"""A ranking as a figure for a paper."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from scoring.plots import svg
from scoring.presentation.autorank import about_the_field
from scoring.presentation.bars import WHAT_A_BAR_MEANS, WHAT_A_LINE_MEANS, WHAT_A_TIE_MEANS, Bars
from scoring.presentation.context import NO_CONTEXT, Context
from scoring.presentation.headline import WHAT_BOLD_MEANS, headline, highlighted_rows

if TYPE_CHECKING:
    # Commands that draw other charts, such as `sample`, start without `scoring.inference`.
    from scoring.inference import RankedSystem, Ranking

# All sizes are in pixels.
_MARGIN = 12
_HEADLINE_HEIGHT = 17
_HEADER_HEIGHT = 30
_ROW_HEIGHT = 20
_TICKS_HEIGHT = 28
_AXIS_WIDTH = 300
_COLUMN_GAP = 18
_LANE_WIDTH, _WIDEST_BARS = 8, 120
_BOLD_WIDENS = 1.1


@dataclass(frozen=True)
class _TextColumn:
    heading: str
    cells: list[str]
    x: float
    anchor: str
    can_be_bold: bool


def ranking_svg(ranking: Ranking, context: Context = NO_CONTEXT) -> str:
    """Draw the ranking as an SVG file, with a row for each system. Right is better."""
    title = f"Ranking by {ranking.label}"
    if not ranking.systems:
        empty = svg.text(_MARGIN, 24, "No system is ranked yet.", "start")
        picture = svg.picture(title, _AXIS_WIDTH, 40, [empty])
        return svg.standalone(picture, context.opening(*context.notes))
    figure = _RankingFigure(ranking, context)
    picture = svg.picture(title, figure.width, figure.bottom + _TICKS_HEIGHT, figure.parts())
    return svg.standalone(picture, _notes(ranking, context))


def _notes(ranking: Ranking, context: Context) -> list[str]:
    """Return the paragraphs of small print below the figure."""
    key = [WHAT_BOLD_MEANS] if highlighted_rows(ranking.systems) else []
    if ranking.tied:
        key += [WHAT_A_BAR_MEANS, WHAT_A_TIE_MEANS]
    if ranking.group_breaks():
        key.append(WHAT_A_LINE_MEANS)
    key += about_the_field(ranking)
    return context.opening(" ".join(key), *context.notes, *ranking.warnings, ranking.signature)


class _RankingFigure:
    """The headline, and below it from left to right the bars, the text and the intervals."""

    def __init__(self, ranking: Ranking, context: Context) -> None:
        self._ranking = ranking
        self._decimals = ranking.decimals
        self._systems = context.with_full_names(ranking.systems)
        self._highlighted = highlighted_rows(ranking.systems)
        self._bars = Bars.of(ranking)
        self._lane_width = min(_LANE_WIDTH, _WIDEST_BARS / max(self._bars.lanes, 1))
        self._ticks = _ticks(self._systems)

        self._right_of_text: float = _MARGIN
        if self._bars.all:
            bars_width = max(self._bars.lanes * self._lane_width, svg.text_width("Tied"))
            self._right_of_text += bars_width + _COLUMN_GAP / 2
        self._columns: list[_TextColumn] = []
        self._add_text_columns(context)

        self._axis_left = self._right_of_text + _COLUMN_GAP / 2
        self.width = math.ceil(self._axis_left + _AXIS_WIDTH + 2 * _MARGIN)
        room = (self.width - 2 * _MARGIN) / _BOLD_WIDENS
        sentence = headline(self._systems, has_unranked=context.has_unranked(self._systems))
        self._headline = svg.wrap(sentence, room)
        self._top = _MARGIN / 2 + _HEADLINE_HEIGHT * len(self._headline) + _HEADER_HEIGHT
        self.bottom = self._row_top(len(self._systems))

    def parts(self) -> list[str]:
        return [
            *self._draw_headline(),
            *self._draw_highlights(),
            *self._draw_text(),
            *self._draw_bars(),
            *self._draw_grid(),
            *self._draw_rules(),
            *(self._draw_interval(row, system) for row, system in enumerate(self._systems)),
        ]

    def _add_text_columns(self, context: Context) -> None:
        systems = self._systems
        self._add_column("Rank", [system.rank_label for system in systems])
        self._add_column("System", [system.name for system in systems], can_be_bold=True)
        for heading, cells in context.columns(systems).items():
            self._add_column(heading, cells)
        scores = [self._written(system.score) for system in systems]
        self._add_column(self._ranking.label, scores, anchor="end", can_be_bold=True)

    def _add_column(
        self, heading: str, cells: list[str], *, anchor: str = "start", can_be_bold: bool = False
    ) -> None:
        """Put a column to the right of the others, as wide as its widest cell."""
        width = max(map(svg.text_width, [heading, *cells]))
        if can_be_bold:
            width *= _BOLD_WIDENS
        x = self._right_of_text + width if anchor == "end" else self._right_of_text
        self._columns.append(_TextColumn(heading, cells, x, anchor, can_be_bold))
        self._right_of_text += width + _COLUMN_GAP

    def _draw_headline(self) -> list[str]:
        return [
            _bold(svg.text(_MARGIN, _MARGIN / 2 + _HEADLINE_HEIGHT * number, line, "start"))
            for number, line in enumerate(self._headline, 1)
        ]

    def _draw_highlights(self) -> list[str]:
        size = f'x="{_MARGIN}" width="{self.width - 2 * _MARGIN}" height="{_ROW_HEIGHT}"'
        return [
            f'<rect class="plot-unbeaten" {size} y="{self._row_top(row):g}" fill="#e3f4e9"/>'
            for row in sorted(self._highlighted)
        ]

    def _draw_text(self) -> list[str]:
        headings_at = self._top - 8
        axis_middle = self._axis_left + _AXIS_WIDTH / 2
        parts = [svg.text(_MARGIN, headings_at, "Tied", "start")] if self._bars.all else []
        for column in self._columns:
            parts.append(svg.text(column.x, headings_at, column.heading, column.anchor))
        parts.append(svg.text(axis_middle, headings_at, "95% interval; right is better", "middle"))
        for row in range(len(self._systems)):
            is_bold = row in self._highlighted
            baseline = self._row_top(row + 1) - 6
            for column in self._columns:
                if not column.cells[row]:
                    continue
                cell = svg.text(column.x, baseline, column.cells[row], column.anchor)
                parts.append(_bold(cell) if is_bold and column.can_be_bold else cell)
        return parts

    def _draw_bars(self) -> list[str]:
        paint = f'stroke="currentColor" stroke-width="{self._lane_width / 2:.2g}"'
        parts = []
        for bar in self._bars.all:
            x = _MARGIN + 2 + (bar.lane + 0.5) * self._lane_width
            top, bottom = self._row_top(bar.first_row) + 6, self._row_top(bar.last_row + 1) - 6
            path = f"M{x:.1f} {top:g}V{bottom:g}"
            parts.append(f'<path class="plot-tie" d="{path}" {paint} stroke-linecap="round"/>')
        return parts

    def _draw_grid(self) -> list[str]:
        step = self._ticks[1] - self._ticks[0]
        # The 1e-9 keeps a step of 0.0999… from asking for one decimal too many.
        decimals = max(0, -math.floor(math.log10(step) + 1e-9))
        parts = []
        for tick in self._ticks:
            x = self._x(tick)
            parts.append(svg.stroke("plot-grid", f"M{x:.1f} {self._top:g}V{self.bottom:g}", 0.12))
            parts.append(svg.text(x, self.bottom + 16, f"{tick:,.{decimals}f}", "middle"))
        return parts

    def _draw_rules(self) -> list[str]:
        """Draw a rule above and below the rows, and each of WMT's lines."""
        rows = [0, *self._ranking.group_breaks(), len(self._systems)]
        return [
            svg.stroke(
                "plot-axis", f"M{_MARGIN} {self._row_top(row):g}H{self.width - _MARGIN}", 0.6
            )
            for row in rows
        ]

    def _draw_interval(self, row: int, system: RankedSystem) -> str:
        y = self._row_top(row) + _ROW_HEIGHT / 2
        low, high = system.ci
        left, right = sorted([self._x(low), self._x(high)])
        tip = f"{system.name}: {self._written(low)} to {self._written(high)}"
        dot = f'<circle cx="{self._x(system.score):.1f}" cy="{y:g}" r="3"/>'
        return f"<g {svg.MAIN_PAINT}>{svg.box(left, y - 1, right - left, 2, tip)}{dot}</g>"

    def _x(self, score: float) -> float:
        worst, best = self._ticks[0], self._ticks[-1]
        if not self._ranking.higher_is_better:
            worst, best = best, worst
        return self._axis_left + _AXIS_WIDTH * (score - worst) / (best - worst)

    def _row_top(self, row: int) -> float:
        return self._top + row * _ROW_HEIGHT

    def _written(self, score: float) -> str:
        return f"{score:z.{self._decimals}f}"


def _ticks(systems: Sequence[RankedSystem]) -> list[float]:
    values = [value for system in systems for value in (system.score, *system.ci)]
    least, most = min(values), max(values)
    if math.isclose(least, most):
        # An axis needs some length.
        return svg.round_ticks(least - 1, most + 1)
    return svg.round_ticks(least, most)


def _bold(text: str) -> str:
    return f'<g font-weight="bold">{text}</g>'
