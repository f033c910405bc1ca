"""A ranking as a figure for a paper."""

import math
import textwrap
from collections.abc import Sequence

from scoring.inference import Ranking
from scoring.plots import svg

_MARGIN, _HEADER, _ROW, _AXIS, _GAP = 12, 30, 20, 300, 18
_LONGEST_NAME = 240
_SMALL_LETTER = 6
_NOTE = "Every system above a line is significantly better than every system below it."


def ranking_svg(ranking: Ranking) -> str:
    """Draw the ranking as an SVG file, with a row for each system. Right is better."""
    systems, label = ranking.systems, ranking.label
    title = f"Ranking by {label}"
    if not systems:
        empty = svg.text(_MARGIN, 24, "No system is ranked yet.", "start")
        return svg.standalone(svg.picture(title, _AXIS, 40, [empty]))

    ranks = ["Rank", *("–".join(map(str, dict.fromkeys(one.rank))) for one in systems)]
    names = ["System", *(svg.shorten(one.name, _LONGEST_NAME) for one in systems)]
    scores = [svg.shorten(label, 100), *(f"{one.score:.2f}" for one in systems)]
    name_x = _MARGIN + _widest(ranks) + _GAP
    score_x = name_x + _widest(names) + _GAP + _widest(scores)
    left = score_x + 1.5 * _GAP
    width, bottom = math.ceil(left + _AXIS + 2 * _MARGIN), _HEADER + len(systems) * _ROW

    values = [value for one in systems for value in (one.score, *one.ci)]
    room = 1 if math.isclose(min(values), max(values)) else 0
    ticks = svg.round_ticks(min(values) - room, max(values) + room)
    worst, best = (ticks[0], ticks[-1]) if ranking.higher_is_better else (ticks[-1], ticks[0])

    def x(value: float) -> float:
        return left + _AXIS * (value - worst) / (best - worst)

    def rule(y: float) -> str:
        return svg.stroke("plot-axis", f"M{_MARGIN} {y}H{width - _MARGIN}", 0.6)

    parts = [svg.text(left + _AXIS / 2, _HEADER - 8, "95% interval; right is better", "middle")]
    for row, (rank, name, score) in enumerate(zip(ranks, names, scores, strict=True)):
        y = _HEADER + row * _ROW - (6 if row else 8)
        parts += [svg.text(_MARGIN, y, rank, "start"), svg.text(name_x, y, name, "start")]
        parts.append(svg.text(score_x, y, score, "end"))
    decimals = max(0, -math.floor(math.log10(ticks[1] - ticks[0]) + 1e-9))
    for tick in ticks:
        parts.append(svg.stroke("plot-grid", f"M{x(tick):.1f} {_HEADER}V{bottom}", 0.12))
        parts.append(svg.text(x(tick), bottom + 16, f"{tick:,.{decimals}f}", "middle"))
    for row, one in enumerate(systems):
        top = _HEADER + row * _ROW
        if not row or one.group != systems[row - 1].group:
            parts.append(rule(top))
        low, high = sorted(map(x, one.ci))
        tip = f"{one.name}: {one.ci[0]:.2f} to {one.ci[1]:.2f}"
        bar = svg.box(low, top + _ROW / 2 - 1, high - low, 2, tip)
        dot = f'<circle cx="{x(one.score):.1f}" cy="{top + _ROW / 2:g}" r="3"/>'
        parts.append(f"<g {svg.PAINT[0]}>{bar}{dot}</g>")

    notes = [_NOTE] if systems[-1].group > 1 else []
    notes += textwrap.wrap(ranking.signature, width // _SMALL_LETTER)
    small = (svg.text(_MARGIN, bottom + 38 + 14 * at, n, "start") for at, n in enumerate(notes))
    parts += [rule(bottom), f'<g font-size="10">{"".join(small)}</g>']
    return svg.standalone(svg.picture(title, width, bottom + 36 + 14 * len(notes), parts))


def _widest(texts: Sequence[str]) -> float:
    return max(map(svg.text_width, texts))
