"""Histograms, bars and a line chart."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from scoring.plots import svg

_WIDTH, _HEIGHT = 380, 220
_LEFT, _RIGHT, _TOP, _BOTTOM = 46, _WIDTH - 18, 32, _HEIGHT - 42

_Scale = Callable[[float], float]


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
    """One or two series side by side, in bins drawn equally wide. Each value has two edges."""
    bins = len(edges) - 1
    y, parts = _y_axis(max((v for one in series for v in one.values), default=0), unit)
    slot = (_RIGHT - _LEFT) / max(bins, 1)
    width = min(slot * 0.84 / len(series), 36)
    for place, one in enumerate(series):
        shift = slot / 2 + (place - len(series) / 2) * width
        boxes = [
            svg.box(
                _LEFT + at * slot + shift,
                y(value),
                width,
                _BOTTOM - y(value),
                f"{one.name}, {edges[at]:,} to {edges[at + 1]:,}: {svg.number(value)}{unit}",
            )
            for at, value in enumerate(one.values)
            if value > 0
        ]
        parts.append(f"<g {svg.PAINT[place]}>{''.join(boxes)}</g>")
    labels = [svg.number(edge) for edge in edges]
    every = math.ceil((max(map(svg.text_width, labels)) + 12) / slot)
    ticks = [(_LEFT + at * slot, labels[at]) for at in range(0, bins + 1, every)]
    return svg.picture(title, _WIDTH, _HEIGHT, [*parts, *_x_axis(ticks, x_label), *_legend(series)])


def bars(title: str, labels: Sequence[str], series: Sequence[Series], *, unit: str = "") -> str:
    """A row for each label, with a bar and a number for each of one or two series."""
    short = [svg.shorten(label, 120) for label in labels]
    left = max(map(svg.text_width, short), default=0) + 14
    longest = max((v for one in series for v in one.values), default=0) or 1
    row = 13 * len(series) + 10
    parts = _legend(series)
    for at, label in enumerate(labels):
        top = _TOP + at * row
        parts.append(svg.text(left - 8, top + row / 2 - 1, short[at], "end"))
        for place, one in enumerate(series):
            value = f"{svg.number(one.values[at])}{unit}"
            length = (_WIDTH - 54 - left) * one.values[at] / longest
            box = svg.box(left, top + 13 * place, length, 12, f"{one.name}, {label}: {value}")
            parts.append(f"<g {svg.PAINT[place]}>{box}</g>")
            parts.append(svg.text(left + length + 5, top + 13 * place + 10, value, "start"))
    return svg.picture(title, _WIDTH, _TOP + len(labels) * row, parts)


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
    """A line over ascending `xs`, in a `band` of (lows, highs), with a `point` (x, y, label)."""
    marked_x, marked_y = ([point[0]], [point[1]]) if point else ([], [])
    y, parts = _y_axis(max([*ys, *(band[1] if band else ()), *marked_y]), "")
    first, last = min([*xs, *marked_x]), max([*xs, *marked_x])
    warp: _Scale = math.log if log_x else float

    def x(value: float) -> float:
        span = warp(last) - warp(first)
        return _LEFT + (_RIGHT - _LEFT) * ((warp(value) - warp(first)) / span if span else 0.5)

    def path(values: Sequence[float]) -> list[str]:
        return [f"{x(a):.1f},{y(b):.1f}" for a, b in zip(xs, values, strict=True)]

    marks = []
    if band:
        outline = " ".join(path(band[1]) + path(band[0])[::-1])
        marks.append(f'<polygon points="{outline}" fill-opacity="0.2"/>')
    line = " ".join(path(ys))
    marks.append(f'<polyline points="{line}" fill="none" stroke="currentColor" stroke-width="2"/>')
    if point:
        marks.append(f'<circle cx="{x(point[0]):.1f}" cy="{y(point[1]):.1f}" r="4.5"/>')
    parts.append(f"<g {svg.PAINT[0]}>{''.join(marks)}</g>")
    if point:
        label = svg.shorten(point[2], _WIDTH - 8)
        left = min(x(point[0]) + 6, _WIDTH - 4 - svg.text_width(label))
        parts.append(svg.text(left, y(point[1]) - 9, label, "start"))
    values = _log_ticks(first, last) if log_x else svg.round_ticks(first, last)
    ticks = [(x(value), svg.number(value)) for value in values if first <= value <= last]
    parts += [*_x_axis(ticks, x_label), svg.text(4, 14, y_label, "start")]
    return svg.picture(title, _WIDTH, _HEIGHT, parts)


def _y_axis(highest: float, unit: str) -> tuple[_Scale, list[str]]:
    ticks = svg.round_ticks(0, highest or 1)

    def y(value: float) -> float:
        return _BOTTOM - (_BOTTOM - _TOP) * value / ticks[-1]

    parts = [
        svg.stroke("plot-grid", f"M{_LEFT} {y(tick):.1f}H{_RIGHT}", 0.15) for tick in ticks[1:]
    ]
    return y, parts + [
        svg.text(_LEFT - 6, y(t) + 4, f"{svg.number(t)}{unit}", "end") for t in ticks
    ]


def _x_axis(ticks: Sequence[tuple[float, str]], label: str) -> list[str]:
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
    powers = range(math.floor(math.log10(low)), math.ceil(math.log10(high)) + 1)
    for leads in ((1, 2, 5), (1, 3), (1,)):
        ticks = [t for p in powers for lead in leads if low <= (t := lead * 10.0**p) <= high]
        if len(ticks) <= 7:
            break
    return ticks or [low]
