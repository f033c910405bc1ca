"""Where lines have slipped against their source, judged by their lengths alone.

A translation's length follows its source's (Gale and Church 1993). A pair of lines costs the
difference of their log lengths, in units of its usual size, and capped, so that a few odd lines
prove nothing.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]

_PADDING = 6  # characters, since short lines vary most
_SPREAD = 0.2
_CAP = 4.0
_DRIFT = 0.35  # a line must fit this much better elsewhere to count at all
_EVIDENCE = 14.0
_GOOD_FIT = 2.0  # the most that lines in step cost on average
_FARTHEST = 20


@dataclass(frozen=True)
class Shift:
    """Lines `first` to `last`, from 1, fit the source `offset` lines further on."""

    first: int
    last: int
    offset: int


def find_shifts(guide: Sequence[str], lines: Sequence[str], most: int = 3) -> list[Shift]:
    due, got = _log_lengths(guide, lines)
    size = len(due)
    in_place = _costs(due, got)
    is_open = np.fromiter(map(bool, lines), bool, size)
    walls = np.zeros(size)
    found: list[Shift] = []
    while len(found) < most:
        best, evidence = None, _EVIDENCE
        for offset in range(-min(_FARTHEST, size - 1), min(_FARTHEST, size - 1) + 1):
            start, end = max(0, -offset), min(size, size - offset)
            moved = _costs(due[start + offset : end + offset], got[start:end])
            gains = (in_place[start:end] - moved - _DRIFT) * is_open[start:end] - walls[start:end]
            first, last, gain = _best_run(gains)
            gain -= 3 * np.log(max(abs(offset), 1))  # far slips are rarer
            if gain > evidence:
                best, evidence = Shift(start + first + 1, start + last, offset), gain
        if not best:
            break
        found.append(best)
        walls[best.first - 1 : best.last] = _CAP * size
    return sorted(found, key=lambda shift: shift.first)


def find_slip(guide: Sequence[str], lines: Sequence[str]) -> int | None:
    """The first line, from 1, that is out of step in a file with too many or too few."""
    short, long = sorted(_log_lengths(guide, lines), key=len)
    size, surplus = len(short), len(long) - len(short)
    if not size or not surplus:
        return None
    offsets = range(surplus + 1) if surplus <= _FARTHEST else (0, surplus)
    # From the last offset back: the least cost of the lines from each on, if that offset may grow.
    rest = straight = _suffix_sums(_costs(short, long[surplus:]))
    for offset in reversed(offsets[1:-1]):
        sums = _suffix_sums(_costs(short, long[offset : offset + size]))
        rest = sums + np.minimum.accumulate((rest - sums)[::-1])[::-1]
    sums = _suffix_sums(_costs(short, long[:size]))
    totals = sums[0] - sums + rest
    best = int(totals.argmin())
    is_clear = max(sums[0], straight[0]) - totals[best] > _EVIDENCE / 2
    return best + 1 if is_clear and totals[best] < _GOOD_FIT * size else None


def _log_lengths(guide: Sequence[str], lines: Sequence[str]) -> tuple[Floats, Floats]:
    """With the lines' lengths scaled to the guide's, as scripts differ in density."""
    due, got = _lengths(guide), _lengths(lines)
    if due.any() and got.any():
        quantiles = np.linspace(0.1, 0.6, 6)  # long lines are the ones that systems cut short
        usual = [_quantiles(sizes[sizes > 0], quantiles) for sizes in (due, got)]
        got *= _quantiles(usual[0] / usual[1], np.array([0.5]))
    return np.log(due + _PADDING), np.log(got + _PADDING)


def _quantiles(values: Floats, shares: Floats) -> Floats:
    """As `np.quantile`, whose first call imports `numpy.ma` and slows every command's start."""
    return np.interp(shares * (len(values) - 1), np.arange(len(values)), np.sort(values))


def _lengths(texts: Sequence[str]) -> Floats:
    """Chinese and Japanese in bytes, so that an address in Latin letters weighs less."""
    sample = "".join(text[:200] for text in texts[:: len(texts) // 200 + 1])
    points = np.frombuffer(sample.encode("utf-32-le", "replace"), "<u4")
    is_dense = ((points >= 0x3040) & (points <= 0x9FFF)).sum() > 0.3 * len(sample)
    sizes = (len(text.encode(errors="replace")) for text in texts) if is_dense else map(len, texts)
    return np.fromiter(sizes, float, len(texts))


def _costs(due: Floats, got: Floats) -> Floats:
    return np.minimum(np.abs(due - got) / _SPREAD, _CAP)


def _suffix_sums(costs: Floats) -> Floats:
    return np.append(costs[::-1].cumsum()[::-1], 0.0)


def _best_run(gains: Floats) -> tuple[int, int, float]:
    """The slice with the largest sum, and that sum."""
    sums = np.append(0.0, gains.cumsum())
    end = int((sums - np.minimum.accumulate(sums)).argmax())
    start = int(sums[: end + 1].argmin())
    return start, end, float(sums[end] - sums[start])
