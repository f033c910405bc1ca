"""The edit distance from a run of reference segments to every prefix of an output.

A row of the usual table is held as two integers, whose bits say where it rises and where it falls.
Myers's algorithm (1999) gets the next row from a few operations on those whole integers. RapidFuzz
does the same, but gives no rows, and only one of the alignments that tie.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

# This has the units of each reference that a segment has.
Alternatives = Sequence[Sequence[str]]

# A mask for every word would take memory that grows with the square, so only those of the words
# that make up this share of the output are kept.
_SHARE_FOR_A_KEPT_MASK = 1 / 512


class _Row(NamedTuple):
    """The distances to all prefixes: that to the empty one, and then a bit for each unit."""

    first: int
    rises: int
    falls: int


def prefix_distances(segments: Iterable[Alternatives], output: Sequence[str]) -> NDArray[np.int32]:
    """Return the fewest errors of `output[:n]` against the segments, for each n from 0.

    Each segment counts with whichever of its references gives the fewest.
    """
    table = _DistanceTable(output)
    row = _Row(0, table.all_bits, 0)
    for references in segments:
        rows = [table.advance(row, reference) for reference in references]
        row = rows[0] if len(rows) == 1 else table.lowest(rows)
    return table.distances(row)


class _DistanceTable:
    """Computes the rows for one output."""

    def __init__(self, output: Sequence[str]) -> None:
        self.size = len(output)
        self.all_bits = (1 << self.size) - 1
        self._bytes = self.size // 8 + 1
        self._places: dict[str, list[int]] = defaultdict(list)
        for place, unit in enumerate(output):
            self._places[unit].append(place)
        self._masks: dict[str, int] = {}

    def advance(self, row: _Row, reference: Sequence[str]) -> _Row:
        """Return the row that follows this one after all the units of a reference."""
        first, rises, falls = row
        all_bits, places, masks = self.all_bits, self._places, self._masks
        for unit in reference:
            if unit in places:
                matches = (masks.get(unit) or self._mask(unit)) | falls
                # A cell is `level` if it equals the one diagonally before it.
                level = (((matches & rises) + rises) ^ rises) | matches
                shrank = (rises & level) << 1
                grew = (falls | ((level | rises) ^ all_bits)) << 1 | 1
                falls = grew & level & all_bits
                rises = (shrank | ((grew | level) ^ all_bits)) & all_bits
            else:
                # This is the same without any match, which saves half of the operations.
                grew = (rises ^ all_bits) << 1 | 1
                rises = ((grew | falls) ^ all_bits) & all_bits
                falls &= grew
        return _Row(first + len(reference), rises, falls)

    def lowest(self, rows: Sequence[_Row]) -> _Row:
        """Return the row that has the least of these rows' distances in each place."""
        distances = np.minimum.reduce([self.distances(row) for row in rows])
        steps = distances[1:] - distances[:-1]
        return _Row(int(distances[0]), _packed(steps > 0), _packed(steps < 0))

    def distances(self, row: _Row) -> NDArray[np.int32]:
        steps = np.empty(self.size + 1, np.int32)
        steps[0] = row.first
        np.subtract(self._unpacked(row.rises), self._unpacked(row.falls), out=steps[1:])
        return steps.cumsum(dtype=np.int32)

    def _mask(self, unit: str) -> int:
        """Return an integer with a bit set for each place where the output has this unit."""
        places = self._places[unit]
        if len(places) == 1:
            return 1 << places[0]
        bits = bytearray(self._bytes)
        for place in places:
            bits[place >> 3] |= 1 << (place & 7)
        mask = int.from_bytes(bits, "little")
        if len(places) >= _SHARE_FOR_A_KEPT_MASK * self.size:
            self._masks[unit] = mask
        return mask

    def _unpacked(self, bits: int) -> NDArray[np.int8]:
        packed = np.frombuffer(bits.to_bytes(self._bytes, "little"), np.uint8)
        return np.unpackbits(packed, count=self.size, bitorder="little").view(np.int8)


def _packed(bits: NDArray[np.bool_]) -> int:
    return int.from_bytes(np.packbits(bits, bitorder="little").tobytes(), "little")
