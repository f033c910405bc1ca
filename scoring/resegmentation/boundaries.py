"""Choosing among the places for a boundary that give equally few errors."""

from collections.abc import Sequence


def likeliest_boundary(
    text: str, offsets: Sequence[int], ending: Sequence[str], starting: Sequence[str]
) -> int:
    """Return the index of the first offset that follows a sentence, or else of the middle one."""
    for index, offset in enumerate(offsets):
        if text[max(0, offset - 10) : offset].rstrip().endswith(tuple(".!?。！？")):
            return index
    return len(offsets) // 2
