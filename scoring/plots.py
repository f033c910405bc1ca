"""Small charts as SVG text, without styles or scripts, so that a strict page can embed them.

Everything is painted in `currentColor`: a stylesheet sets `color` on the classes `plot`,
`plot-axis`, `plot-grid`, `plot-label`, `plot-main` and `plot-other`.
"""

import math
import re
import unicodedata
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from html import escape

_WIDTH, _HEIGHT = 380, 220
_LEFT, _RIGHT, _TOP, _BOTTOM = 46, _WIDTH - 18, 32, _HEIGHT - 42
_LETTER = 6.8  # the width of an average letter at the charts' font size
# Both colours have a contrast above 3:1 on white and on near black.
_PAINT = (
    'class="plot-main" color="#2f7fd6" fill="currentColor"',
    'class="plot-other" color="#8a8f98" fill="currentColor"',
)
_NOT_TEXT = re.compile("[\x00-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")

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
            _box(
                _LEFT + at * slot + shift,
                y(value),
                width,
                _BOTTOM - y(value),
                f"{one.name}, {edges[at]:,} to {edges[at + 1]:,}: {_number(value)}{unit}",
            )
            for at, value in enumerate(one.values)
            if value > 0
        ]
        parts.append(f"<g {_PAINT[place]}>{''.join(boxes)}</g>")
    labels = [_number(edge) for edge in edges]
    every = math.ceil((max(map(_text_width, labels)) + 12) / slot)
    ticks = [(_LEFT + at * slot, labels[at]) for at in range(0, bins + 1, every)]
    return _svg(title, _HEIGHT, [*parts, *_x_axis(ticks, x_label), *_legend(series)])


def bars(title: str, labels: Sequence[str], series: Sequence[Series], *, unit: str = "") -> str:
    """A row for each label, with a bar and a number for each of one or two series."""
    short = [_shorten(label, 120) for label in labels]
    left = max(map(_text_width, short), default=0) + 14
    longest = max((v for one in series for v in one.values), default=0) or 1
    row = 13 * len(series) + 10
    parts = _legend(series)
    for at, label in enumerate(labels):
        top = _TOP + at * row
        parts.append(_text(left - 8, top + row / 2 - 1, short[at], "end"))
        for place, one in enumerate(series):
            value = f"{_number(one.values[at])}{unit}"
            length = (_WIDTH - 54 - left) * one.values[at] / longest
            box = _box(left, top + 13 * place, length, 12, f"{one.name}, {label}: {value}")
            parts.append(f"<g {_PAINT[place]}>{box}</g>")
            parts.append(_text(left + length + 5, top + 13 * place + 10, value, "start"))
    return _svg(title, _TOP + len(labels) * row, parts)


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
    parts.append(f"<g {_PAINT[0]}>{''.join(marks)}</g>")
    if point:
        label = _shorten(point[2], _WIDTH - 8)
        left = min(x(point[0]) + 6, _WIDTH - 4 - _text_width(label))
        parts.append(_text(left, y(point[1]) - 9, label, "start"))
    values = _log_ticks(first, last) if log_x else _ticks(first, last)
    ticks = [(x(value), _number(value)) for value in values if first <= value <= last]
    parts += [*_x_axis(ticks, x_label), _text(4, 14, y_label, "start")]
    return _svg(title, _HEIGHT, parts)


def _svg(title: str, height: float, parts: Sequence[str]) -> str:
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" class="plot" viewBox="0 0 {_WIDTH} {height:g}" '
        f'role="img" font-size="12" font-family="system-ui, sans-serif" fill="currentColor" '
        f'direction="ltr"><title>{_escape(title)}</title>{"".join(parts)}</svg>'
    )


def _y_axis(highest: float, unit: str) -> tuple[_Scale, list[str]]:
    ticks = _ticks(0, highest or 1)

    def y(value: float) -> float:
        return _BOTTOM - (_BOTTOM - _TOP) * value / ticks[-1]

    parts = [_stroke("plot-grid", f"M{_LEFT} {y(tick):.1f}H{_RIGHT}", 0.15) for tick in ticks[1:]]
    return y, parts + [_text(_LEFT - 6, y(t) + 4, f"{_number(t)}{unit}", "end") for t in ticks]


def _x_axis(ticks: Sequence[tuple[float, str]], label: str) -> list[str]:
    notches = "".join(f"M{x:.1f} {_BOTTOM}v4" for x, _ in ticks)
    return [
        _stroke("plot-axis", f"M{_LEFT} {_BOTTOM}H{_RIGHT}{notches}", 0.6),
        *(_text(x, _BOTTOM + 17, text, "middle") for x, text in ticks),
        _text((_LEFT + _RIGHT) / 2, _HEIGHT - 6, label, "middle"),
    ]


def _legend(series: Sequence[Series]) -> list[str]:
    parts, left = [], 4.0
    for place, one in enumerate(series):
        name = _shorten(one.name, _WIDTH / len(series) - 36)
        parts.append(f'<rect {_PAINT[place]} x="{left:.1f}" y="4" width="11" height="11" rx="2"/>')
        parts.append(_text(left + 16, 14, name, "start"))
        left += _text_width(name) + 32
    return parts


def _ticks(low: float, high: float) -> list[float]:
    """Round values that enclose the range in about four steps."""
    if high <= low:
        return [low]
    rough = (high - low) / 4
    power = 10.0 ** math.floor(math.log10(rough))
    step = next(power * times for times in (1, 2, 5, 10) if power * times >= rough)
    return [step * at for at in range(math.floor(low / step), math.ceil(high / step) + 1)]


def _log_ticks(low: float, high: float) -> list[float]:
    powers = range(math.floor(math.log10(low)), math.ceil(math.log10(high)) + 1)
    for leads in ((1, 2, 5), (1, 3), (1,)):
        ticks = [t for p in powers for lead in leads if low <= (t := lead * 10.0**p) <= high]
        if len(ticks) <= 7:
            break
    return ticks or [low]


def _number(value: float) -> str:
    for size, suffix in ((1e9, "G"), (1e6, "M"), (1e4, "k")):
        if abs(value) >= size * 0.9995:
            return f"{value / (1e3 if suffix == 'k' else size):.3g}{suffix}"
    return f"{value:,.0f}" if abs(value) >= 100 else f"{round(value, 4):.3g}"


def _box(x: float, y: float, width: float, height: float, tip: str) -> str:
    size = f'x="{x:.1f}" y="{y:.1f}" width="{width:.1f}" height="{height:.1f}"'
    return f"<rect {size}><title>{_escape(tip)}</title></rect>"


def _stroke(kind: str, path: str, opacity: float) -> str:
    paint = f'fill="none" stroke="currentColor" stroke-opacity="{opacity}"'
    return f'<path class="{kind}" d="{path}" {paint}/>'


def _text(x: float, y: float, text: str, anchor: str) -> str:
    place = f'x="{x:.1f}" y="{y:.1f}" text-anchor="{anchor}"'
    return f'<text class="plot-label" {place}>{_escape(text)}</text>'


def _text_width(text: str) -> float:
    wide = sum(unicodedata.east_asian_width(char) in "WF" for char in text)
    return _LETTER * (len(text) + 0.8 * wide + 0.3 * sum(map(str.isupper, text)))


def _shorten(text: str, width: float) -> str:
    if _text_width(text) <= width:
        return text
    text = text[: int(width / _LETTER)]
    while _text_width(text + "…") > width:
        text = text[:-1]
    return text + "…"


def _escape(text: str) -> str:
    return escape(_NOT_TEXT.sub("\ufffd", text))
