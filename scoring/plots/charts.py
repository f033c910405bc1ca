"""Histograms, bars and a line chart are drawn as SVG."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from scoring.plots import svg

_WIDTH, _HEIGHT = 380, 220
_LEFT, _RIGHT, _TOP, _BOTTOM = 46, _WIDTH - 18, 32, _HEIGHT - 42
_BAR_PITCH = 13
_MOST_TICKS = 7

_Scale = Callable[[float], float]
_Tick = tuple[float, str]  # A tick has its x in the picture, and its text.


@dataclass(frozen=True)
class Figure:
    """A chart. `title` and `caption` are plain text; `svg` is markup that is safe to embed."""

    title: str
    caption: str
    svg: str


@dataclass(frozen=True)
class Series:
    name: str
    values: Sequence[float]


def histogram(
    title: str, edges: Sequence[float], series: Sequence[Series], *, x_label: str, unit: str = ""
) -> str:
    """Draw one or two series side by side, in bins of equal width.

    Value i of a series belongs to the bin from `edges[i]` to `edges[i + 1]`.
    """
    bins = len(edges) - 1
    y, parts = _y_axis(_highest(series), unit)
    bin_width = (_RIGHT - _LEFT) / max(bins, 1)
    bar_width = min(bin_width * 0.84 / len(series), 36)
    for place, one in enumerate(series):
        # The bars of all series together are centred in their bin.
        shift = bin_width / 2 + (place - len(series) / 2) * bar_width
        boxes = []
        for at, value in enumerate(one.values):
            if value > 0:
                left = _LEFT + at * bin_width + shift
                tip = f"{one.name}, {edges[at]:,} to {edges[at + 1]:,}: {svg.number(value)}{unit}"
                boxes.append(svg.box(left, y(value), bar_width, _BOTTOM - y(value), tip))
        parts.append(f"<g {svg.PAINT[place]}>{''.join(boxes)}</g>")

    labels = [svg.number(edge) for edge in edges]
    bins_per_label = math.ceil((max(map(svg.text_width, labels)) + 12) / bin_width)
    ticks = [(_LEFT + at * bin_width, labels[at]) for at in range(0, bins + 1, bins_per_label)]
    return svg.picture(title, _WIDTH, _HEIGHT, [*parts, *_x_axis(ticks, x_label), *_legend(series)])


def bars(title: str, labels: Sequence[str], series: Sequence[Series], *, unit: str = "") -> str:
    """Draw a row for each label, with a bar and a number for each of one or two series."""
    short_labels = [svg.shorten(label, 120) for label in labels]
    left = max(map(svg.text_width, short_labels), default=0) + 14
    room_for_bars = _WIDTH - 54 - left
    highest = _highest(series) or 1
    row_height = _BAR_PITCH * len(series) + 10
    parts = _legend(series)
    for row, label in enumerate(labels):
        row_top = _TOP + row * row_height
        parts.append(svg.text(left - 8, row_top + row_height / 2 - 1, short_labels[row], "end"))
        for place, one in enumerate(series):
            top = row_top + _BAR_PITCH * place
            value = f"{svg.number(one.values[row])}{unit}"
            length = room_for_bars * one.values[row] / highest
            box = svg.box(left, top, length, _BAR_PITCH - 1, f"{one.name}, {label}: {value}")
            parts.append(f"<g {svg.PAINT[place]}>{box}</g>")
            parts.append(svg.text(left + length + 5, top + 10, value, "start"))
    return svg.picture(title, _WIDTH, _TOP + len(labels) * row_height, parts)


def line_chart(
    title: str,
    xs: Sequence[float],
    ys: Sequence[float],
    *,
    x_label: str,
    y_label: str,
    band: tuple[Sequence[float], Sequence[float]] | None = None,
    point: tuple[float, float, str] | None = None,
    log_x: bool = False,
) -> str:
    """Draw a line over ascending `xs`, a `band` of (lows, highs) and a `point` (x, y, label)."""
    lows, highs = band or ((), ())
    all_xs, all_ys = list(xs), [*ys, *highs]
    if point:
        point_x, point_y, point_label = point
        all_xs.append(point_x)
        all_ys.append(point_y)
    x, x_ticks = _x_scale(min(all_xs), max(all_xs), log_x)
    y, parts = _y_axis(max(all_ys), "")

    def corners(values: Sequence[float]) -> list[str]:
        return [f"{x(at):.1f},{y(value):.1f}" for at, value in zip(xs, values, strict=True)]

    marks, labels = [], []
    if band:
        outline = " ".join([*corners(highs), *reversed(corners(lows))])
        marks.append(f'<polygon points="{outline}" fill-opacity="0.2"/>')
    line = " ".join(corners(ys))
    marks.append(f'<polyline points="{line}" fill="none" stroke="currentColor" stroke-width="2"/>')
    if point:
        marks.append(f'<circle cx="{x(point_x):.1f}" cy="{y(point_y):.1f}" r="4.5"/>')
        labels.append(_label_beside(x(point_x), y(point_y), point_label))
    labels += [*_x_axis(x_ticks, x_label), svg.text(4, 14, y_label, "start")]
    parts.append(f"<g {svg.PAINT[0]}>{''.join(marks)}</g>")
    return svg.picture(title, _WIDTH, _HEIGHT, [*parts, *labels])


def _highest(series: Sequence[Series]) -> float:
    return max((value for one in series for value in one.values), default=0)


def _label_beside(x: float, y: float, label: str) -> str:
    """Put a label above a point and to its right, as far as it still fits into the picture."""
    label = svg.shorten(label, _WIDTH - 8)
    left = min(x + 6, _WIDTH - 4 - svg.text_width(label))
    return svg.text(left, y - 9, label, "start")


def _x_scale(first: float, last: float, logarithmic: bool) -> tuple[_Scale, list[_Tick]]:
    """Return the function from a value to its x in the picture, and the ticks of the axis."""
    warp: _Scale = math.log if logarithmic else float
    span = warp(last) - warp(first)

    def x(value: float) -> float:
        share = (warp(value) - warp(first)) / span if span else 0.5
        return _LEFT + (_RIGHT - _LEFT) * share

    values = _log_ticks(first, last) if logarithmic else svg.round_ticks(first, last)
    return x, [(x(value), svg.number(value)) for value in values if first <= value <= last]


def _y_axis(highest: float, unit: str) -> tuple[_Scale, list[str]]:
    """Return the function from a value to its y in the picture, and the grid with its labels."""
    ticks = svg.round_ticks(0, highest or 1)

    def y(value: float) -> float:
        return _BOTTOM - (_BOTTOM - _TOP) * value / ticks[-1]

    grid = [svg.stroke("plot-grid", f"M{_LEFT} {y(tick):.1f}H{_RIGHT}", 0.15) for tick in ticks[1:]]
    labels = [svg.text(_LEFT - 6, y(tick) + 4, svg.number(tick) + unit, "end") for tick in ticks]
    return y, [*grid, *labels]


def _x_axis(ticks: Sequence[_Tick], label: str) -> list[str]:
    notches = "".join(f"M{x:.1f} {_BOTTOM}v4" for x, _ in ticks)
    return [
        svg.stroke("plot-axis", f"M{_LEFT} {_BOTTOM}H{_RIGHT}{notches}", 0.6),
        *(svg.text(x, _BOTTOM + 17, text, "middle") for x, text in ticks),
        svg.text((_LEFT + _RIGHT) / 2, _HEIGHT - 6, label, "middle"),
    ]


def _legend(series: Sequence[Series]) -> list[str]:
    parts, left = [], 4.0
    for place, one in enumerate(series):
        name = svg.shorten(one.name, _WIDTH / len(series) - 36)
        parts.append(
            f'<rect {svg.PAINT[place]} x="{left:.1f}" y="4" width="11" height="11" rx="2"/>'
        )
        parts.append(svg.text(left + 16, 14, name, "start"))
        left += svg.text_width(name) + 32
    return parts


def _log_ticks(low: float, high: float) -> list[float]:
    """Return round values in the range: 1, 2 and 5 in each power of ten, or fewer if crowded."""
    powers = range(math.floor(math.log10(low)), math.ceil(math.log10(high)) + 1)
    for first_digits in ((1, 2, 5), (1, 3), (1,)):
        values = [digit * 10.0**power for power in powers for digit in first_digits]
        ticks = [value for value in values if low <= value <= high]
        if len(ticks) <= _MOST_TICKS:
            break
    return ticks or [low]
