"""Where lines have slipped against their source, judged by their lengths alone.

Nothing is found unless the lengths follow the source's at all, which those of summaries do not.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from scoring.formats.checks.lengths import (
    FARTHEST_SHIFT,
    HIGHEST_COST,
    BesideGuide,
    Floats,
    follow,
    log_lengths,
    pair_costs,
)

_LEAST_GAIN = 0.35  # A line must fit this much better elsewhere to count at all.
_LEAST_EVIDENCE = 14.0  # A run of lines must gain this much in all to be called shifted.
_GOOD_FIT = 2.0  # Lines in step cost at most this on average.
_MOST_SHIFTS = 3
_CELLS_AT_ONCE = 1 << 14


@dataclass(frozen=True)
class Shift:
    """Lines `first` to `last`, from 1, fit the source `offset` lines further on."""

    first: int
    last: int
    offset: int


def find_shifts(beside: BesideGuide) -> list[Shift]:
    """Return the runs of lines that fit another place in the guide far better than their own."""
    if not beside.lengths_follow:
        return []
    guide_lengths, lengths = beside.guide_lengths, beside.lengths
    size = len(guide_lengths)
    has_text = np.fromiter(map(bool, beside.lines), bool, size)
    penalties = np.zeros(size)
    found: list[Shift] = []
    for _ in range(_MOST_SHIFTS):
        shift = _clearest_shift(guide_lengths, lengths, has_text, penalties)
        if not shift:
            break
        found.append(shift)
        # No gain can make up for this, so that no later run takes in these lines.
        penalties[shift.first - 1 : shift.last] = HIGHEST_COST * size
    return sorted(found, key=lambda shift: shift.first)


def _clearest_shift(
    guide_lengths: Floats, lengths: Floats, has_text: NDArray[np.bool_], penalties: Floats
) -> Shift | None:
    """Return the run of lines and the offset that save the most cost, if that is enough."""
    size = len(guide_lengths)
    costs_in_place = pair_costs(guide_lengths, lengths)
    farthest = min(FARTHEST_SHIFT, size - 1)
    offsets = np.arange(-farthest, farthest + 1)
    # Row i has the guide as the lines meet it at `offsets[i]`, with NaN past its ends.
    padding = np.full(farthest, np.nan)
    moved_guides = sliding_window_view(np.concatenate([padding, guide_lengths, padding]), size)
    best, best_evidence = None, _LEAST_EVIDENCE
    step = _CELLS_AT_ONCE // size + 1
    for first in range(0, len(offsets), step):
        costs_moved = pair_costs(moved_guides[first : first + step], lengths)
        gains = (costs_in_place - costs_moved - _LEAST_GAIN) * has_text - penalties
        gains[np.isnan(gains)] = 0
        for row in np.flatnonzero(_best_sums(gains) > _LEAST_EVIDENCE):
            offset = int(offsets[first + row])
            # These are the lines that still meet a line of the guide at this offset.
            start, end = max(0, -offset), min(size, size - offset)
            run_start, run_end, evidence = _best_run(gains[row, start:end])
            evidence -= 3 * np.log(max(abs(offset), 1))  # Far slips are rarer.
            if evidence > best_evidence:
                best = Shift(start + run_start + 1, start + run_end, offset)
                best_evidence = evidence
    return best


def find_slip(guide: Sequence[str], lines: Sequence[str]) -> int | None:
    """Return the first line, from 1, that is out of step in a file with too many or too few.

    Return None if the lengths do not show it. The shorter text is laid against the longer at an
    offset that starts at 0 and grows to their difference. The slip is where it best first grows.
    """
    short, long = sorted(log_lengths(guide, lines), key=len)
    size, surplus = len(short), len(long) - len(short)
    if not size or not surplus:
        return None

    def costs_from_each_line(offset: int) -> Floats:
        return _suffix_sums(pair_costs(short, long[offset : offset + size]))

    unshifted = costs_from_each_line(0)
    fully_shifted = costs_from_each_line(surplus)
    # This is the least cost of the lines from each on, at an offset that may still grow. It is
    # built from the last offset back. A large surplus is taken to have come in one step.
    after_slip = fully_shifted
    offsets_between = range(1, surplus) if surplus <= FARTHEST_SHIFT else range(0)
    for offset in reversed(offsets_between):
        at_offset = costs_from_each_line(offset)
        after_slip = at_offset + _suffix_minima(after_slip - at_offset)
    before_slip = unshifted[0] - unshifted
    totals = before_slip + after_slip
    best = int(totals.argmin())
    is_clear = max(unshifted[0], fully_shifted[0]) - totals[best] > _LEAST_EVIDENCE / 2
    fits_well = totals[best] < _GOOD_FIT * size
    mended = np.delete(long, slice(best, best + surplus))
    has_signal = follow(mended, short, farthest=len(offsets_between))
    return best + 1 if is_clear and fits_well and has_signal else None


def _suffix_sums(costs: Floats) -> Floats:
    """Return the sum of the costs from each index on, with a last 0 for none of them."""
    return np.append(costs[::-1].cumsum()[::-1], 0.0)


def _suffix_minima(values: Floats) -> Floats:
    return np.minimum.accumulate(values[::-1])[::-1]


def _best_sums(gains: Floats) -> Floats:
    """Return the largest sum of any slice of each row."""
    sums = gains.cumsum(axis=1)
    best: Floats = (sums - np.minimum(np.minimum.accumulate(sums, axis=1), 0)).max(axis=1)
    return best


def _best_run(gains: Floats) -> tuple[int, int, float]:
    """Return the start and the end of the slice with the largest sum, and that sum."""
    sums = np.append(0.0, gains.cumsum())
    end = int((sums - np.minimum.accumulate(sums)).argmax())
    start = int(sums[: end + 1].argmin())
    return start, end, float(sums[end] - sums[start])
