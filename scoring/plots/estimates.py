"""Charts of uncertainty: resampled differences, and rows of intervals."""

import math
from collections.abc import Callable, Sequence

import numpy as np
from numpy.typing import NDArray

from scoring.plots import svg

_WIDTH, _MARGIN, _ROW = 380, 22, 24
_BINS = 40


def differences(title: str, values: NDArray[np.float64], label: str) -> str:
    """Draw a histogram on an axis that always reaches zero, where a line stands and a bin ends."""
    top, bottom = 22, 150
    x, ticks = _scale(min(values.min(), 0), max(values.max(), 0), _MARGIN)
    step = (ticks[-1] - ticks[0]) / _BINS
    # Ties get a bar of their own, astride the line.
    bins = np.where(np.abs(values) < 1e-9 * step, -0.5, np.floor(values / step))
    starts, counts = np.unique(bins, return_counts=True)
    parts = []
    for start, count in zip((starts * step).tolist(), counts.tolist(), strict=True):
        height = (bottom - top) * count / counts.max()
        tip = f"{svg.number(start)} to {svg.number(start + step)}: {count:,}"
        box = svg.box(x(start), bottom - height, x(start + step) - x(start) - 0.7, height, tip)
        paint = svg.OTHER_PAINT if start < 0 else svg.MAIN_PAINT
        parts.append(f"<g {paint}>{box}</g>")
    parts += [_zero(x(0), top - 5, bottom), svg.text(x(0), top - 9, "zero", "middle")]
    return svg.picture(title, _WIDTH, bottom + 42, [*parts, *_axis(x, ticks, bottom, label)])


def intervals(
    title: str,
    rows: Sequence[tuple[str, float, float, float]],
    label: str,
    decimals: int,
    *,
    zero: bool = False,
) -> str:
    """Draw a row for each (name, value, low, high). With `zero`, the axis marks 0."""
    names = [svg.shorten(row[0], 150) for row in rows]
    left = max(map(svg.text_width, names)) + 20
    values = [value for row in rows for value in row[1:]]
    if zero:
        values.append(0.0)
    x, ticks = _scale(min(values), max(values), left)
    bottom = len(rows) * _ROW + 8
    parts = [_zero(x(0), 2, bottom)] if zero else []
    for number, (name, value, low, high) in enumerate(rows):
        y = number * _ROW + 16
        tip = f"{name}: {value:z.{decimals}f} ({low:z.{decimals}f} to {high:z.{decimals}f})"
        bar = svg.box(x(low), y - 1, x(high) - x(low), 2, tip)
        parts.append(svg.text(left - 14, y + 4, names[number], "end"))
        parts.append(f'<g {svg.MAIN_PAINT}>{bar}<circle cx="{x(value):.1f}" cy="{y}" r="3.5"/></g>')
    return svg.picture(title, _WIDTH, bottom + 42, [*parts, *_axis(x, ticks, bottom, label)])


def _scale(low: float, high: float, left: float) -> tuple[Callable[[float], float], list[float]]:
    """Return a function from a value to its x coordinate, and the ticks of that axis."""
    room = 1 if math.isclose(low, high, abs_tol=1e-9) else 0
    ticks = svg.round_ticks(low - room, high + room)
    factor = (_WIDTH - _MARGIN - left) / (ticks[-1] - ticks[0])
    return lambda value: left + (value - ticks[0]) * factor, ticks


def _zero(x: float, top: float, bottom: float) -> str:
    return svg.stroke("plot-zero", f"M{x:.1f} {top}V{bottom}", 0.9)


def _axis(x: Callable[[float], float], ticks: list[float], y: float, label: str) -> list[str]:
    left, right = x(ticks[0]), x(ticks[-1])
    notches = "".join(f"M{x(tick):.1f} {y}v4" for tick in ticks)
    return [
        svg.stroke("plot-axis", f"M{left:.1f} {y}H{right:.1f}{notches}", 0.6),
        *(svg.text(x(tick), y + 17, f"{tick:zg}".replace("-", "−"), "middle") for tick in ticks),
        svg.text((left + right) / 2, y + 36, svg.shorten(label, right - left), "middle"),
    ]
