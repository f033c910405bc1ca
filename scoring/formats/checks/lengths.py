"""How well the lengths of lines fit those of a guide, which is their source or a reference.

A translation's length follows its source's (Gale and Church 1993). A pair of lines costs the
difference of their log lengths, in units of its usual size, and capped, so that a few odd lines
prove nothing.
"""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from scoring.formats.checks.symptoms import code_points

Floats = NDArray[np.float64]

FARTHEST_SHIFT = 20
_PADDING = 6  # These characters are added to each length, since short lines vary most.
_USUAL_DIFFERENCE = 0.2  # This is between the log lengths of a line and its translation.
HIGHEST_COST = 4.0

_SHORTEST_BLOCK, _LONGEST_BLOCK = 10, 30
_MOST_BLOCKS = 60
# Translations reach these correlations in most blocks of those sizes, and summaries in few.
_CLOSE_CORRELATIONS = (0.82, 0.72)
_LEAST_CLOSE_SHARE = 1 / 3

_FEWEST_TO_SORT = 30
_WIDEST_RATIO = 2.5  # A translation is seldom so many times longer or shorter than its source.
_SORTED_FIT, _POOR_FIT = 1.0, 1.5  # These are mean costs.
_CHANCE_CORRELATION = 0.3


class BesideGuide:
    """Some lines beside a guide that has as many, with what several checks ask of their lengths."""

    def __init__(self, guide: Sequence[str], lines: Sequence[str]) -> None:
        self.guide, self.lines = guide, lines
        self.guide_lengths, self.lengths = log_lengths(guide, lines)
        self.lengths_follow = follow(self.guide_lengths, self.lengths)


def follow(guide_lengths: Floats, lengths: Floats, farthest: int = FARTHEST_SHIFT) -> bool:
    """Return whether log lengths carry any signal, in place or up to `farthest` lines away.

    They do if enough blocks of lines correlate closely with the guide, each at its best offset.
    """
    size = len(lengths)
    if not size:
        return False
    close = np.interp(_block_size(size), (_SHORTEST_BLOCK, _LONGEST_BLOCK), _CLOSE_CORRELATIONS)

    def follow_within(reach: int) -> bool:
        best = _correlations(guide_lengths, lengths, reach).max(axis=1)
        return bool(np.mean(best > close) >= _LEAST_CLOSE_SHARE)

    # Most texts follow in place, which is far quicker to see.
    return follow_within(0) or follow_within(min(farthest, size // 3))


def fit_only_when_sorted(source: Sequence[str], lines: Sequence[str]) -> bool:
    """Return whether the lengths are those of a translation, but unrelated in their order."""
    if len(lines) < _FEWEST_TO_SORT:
        return False
    ratio = _lengths(lines).sum() / max(_lengths(source).sum(), 1)
    source_lengths, lengths = log_lengths(source, lines)
    return bool(
        1 / _WIDEST_RATIO < ratio < _WIDEST_RATIO
        and pair_costs(np.sort(source_lengths), np.sort(lengths)).mean() < _SORTED_FIT
        and pair_costs(source_lengths, lengths).mean() > _POOR_FIT
        and _correlations(source_lengths, lengths, farthest=0).mean() < _CHANCE_CORRELATION
    )


def pair_costs(lengths: Floats, other_lengths: Floats) -> Floats:
    """Return the cost of each pair of log lengths."""
    return np.minimum(np.abs(lengths - other_lengths) / _USUAL_DIFFERENCE, HIGHEST_COST)


def log_lengths(guide: Sequence[str], lines: Sequence[str]) -> tuple[Floats, Floats]:
    """Return the log lengths of both, with those of the lines scaled to the guide's.

    The scaling is needed because scripts differ in density.
    """
    guide_lengths, lengths = _lengths(guide), _lengths(lines)
    if guide_lengths.any() and lengths.any():
        ratios = _usual_lengths(guide_lengths) / _usual_lengths(lengths)
        lengths *= _quantiles(ratios, np.array([0.5]))
    return np.log(guide_lengths + _PADDING), np.log(lengths + _PADDING)


def _usual_lengths(lengths: Floats) -> Floats:
    """Return some low quantiles, as long lines are the ones that systems cut short."""
    return _quantiles(lengths[lengths > 0], np.linspace(0.1, 0.6, 6))


def _quantiles(values: Floats, shares: Floats) -> Floats:
    """Return what `np.quantile` does, without its import of `numpy.ma`, which slows the start."""
    return np.interp(shares * (len(values) - 1), np.arange(len(values)), np.sort(values))


def _lengths(texts: Sequence[str]) -> Floats:
    """Return the length of each text in characters, or in bytes for Chinese and Japanese.

    In bytes, an address in Latin letters weighs less beside those scripts.
    """
    if _is_chinese_or_japanese(texts):
        return np.fromiter((len(text.encode(errors="replace")) for text in texts), float)
    return np.fromiter(map(len, texts), float, len(texts))


def _is_chinese_or_japanese(texts: Sequence[str]) -> bool:
    step = len(texts) // 200 + 1
    sample = code_points("".join(text[:200] for text in texts[::step]))
    is_kana_or_han = (sample >= 0x3040) & (sample <= 0x9FFF)
    return bool(is_kana_or_han.sum() > 0.3 * len(sample))


def _block_size(size: int) -> int:
    """Return the lines in a block. A short text has short blocks, so that a slip spares some."""
    return min(size, _LONGEST_BLOCK, max(_SHORTEST_BLOCK, size // 3))


def _correlations(guide_lengths: Floats, lengths: Floats, farthest: int) -> Floats:
    """Return a row for each of some blocks of lines, with its correlation at each offset.

    Lines that are blank, or that an offset takes past the guide's ends, are left out.
    """
    size = len(lengths)
    width = _block_size(size)
    blocks = min(_MOST_BLOCKS, 2 * size // width)
    starts = np.linspace(0, size - width, blocks).astype(int)
    # The axes are the block, the offset and the line.
    own = starts[:, None, None] + np.arange(width)
    moved = own + np.arange(-farthest, farthest + 1)[:, None]
    is_counted = (moved >= 0) & (moved < size) & (lengths[own] > np.log(_PADDING))
    pairs = is_counted.sum(axis=2, keepdims=True)

    def centred(values: Floats) -> Floats:
        mean = (values * is_counted).sum(axis=2, keepdims=True) / np.maximum(pairs, 1)
        return np.where(is_counted, values - mean, 0.0)

    ours, theirs = centred(lengths[own]), centred(guide_lengths[moved.clip(0, size - 1)])
    spread = np.sqrt((ours**2).sum(axis=2) * (theirs**2).sum(axis=2))
    has_enough = pairs[:, :, 0] >= width / 2
    return np.where(has_enough, (ours * theirs).sum(axis=2) / np.maximum(spread, 1e-9), 0.0)
