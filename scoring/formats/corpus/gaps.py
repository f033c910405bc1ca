"""Rows of a corpus's file that are no segments, and how they shift the numbers of the others."""

from array import array
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Self

from scoring.formats.streams.content import filled


@dataclass(frozen=True)
class Extent:
    """A file's number of rows, without the blank ones at its end, and the gaps among them."""

    rows: int
    gaps: Sequence[int]

    @classmethod
    def of(cls, batches: Iterable[list[str]], *, has_gaps: bool = False) -> Self:
        """Measure one column, given in batches. With `has_gaps`, an empty cell is a gap."""
        seen = rows = 0
        gaps = array("q")
        for cells in batches:
            if has_gaps and not all(cells):
                gaps.extend(row for row, cell in enumerate(cells, seen) if not cell)
            if used := filled(cells):
                rows = seen + used
            seen += len(cells)
        return cls(rows, gaps[: bisect_left(gaps, rows)])

    @property
    def segments(self) -> int:
        return self.rows - len(self.gaps)


def segment_of_row(row: int, gaps: Sequence[int]) -> int:
    """Return the number of segments before a row. Rows count from 0, and `gaps` ascend."""
    return row - bisect_left(gaps, row)


def row_of_segment(segment: int, gaps: Sequence[int]) -> int:
    """Return the row that a segment is in. Both count from 0, and `gaps` ascend."""
    return segment + bisect_right(range(len(gaps)), segment, key=lambda at: gaps[at] - at)
