"""Longest common subsequences, with a whole column of the usual table in one Python integer.

Bit i of a column is 0 where the reference's word i makes the subsequence one longer. With M
the positions of the output's next word in the reference, the next column is

    (V + (V & M)) | (V & ~M)

(Crochemore, Iliopoulos, Pinzon and Reid 2001).
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import chain

import numpy as np
from numpy.typing import NDArray

# Masks, and columns, take the square of a text's length in bits. No more than this many are held.
_HELD = 2048
_GAP = -1
_REVERSED_BITS = bytes(int(f"{byte:08b}"[::-1], 2) for byte in range(256))


class Subsequences:
    """One reference, as lines of word numbers, ready to be compared with many outputs."""

    def __init__(self, lines: Sequence[Sequence[int]]) -> None:
        # The gap between lines matches nothing. Its bit stays 0 and stops every carry.
        self._words = [*chain.from_iterable((_GAP, *line) for line in lines), _GAP]
        self._mask = _masks(self._words)
        self._gaps = self._mask(_GAP) or 0
        self._full = ((1 << len(self._words)) - 1) ^ self._gaps
        self._one_line = len(lines) == 1

    def longest(self, output: Sequence[int]) -> int:
        """The length of the LCS with the output, summed over the reference's lines."""
        return self._gains(output).bit_count()

    def by_line(self, outputs: Sequence[Sequence[int]]) -> NDArray[np.intp]:
        """The length of each output's LCS with each line: `outputs x lines`."""
        size = len(self._words) // 8 + 1
        data = b"".join(self._gains(output).to_bytes(size, "little") for output in outputs)
        bits = np.unpackbits(np.frombuffer(data, np.uint8), bitorder="little")
        starts = np.flatnonzero(np.array(self._words) == _GAP)[:-1]
        return np.add.reduceat(bits.reshape(len(outputs), -1), starts, axis=1, dtype=np.intp)

    def _gains(self, output: Sequence[int]) -> int:
        full = column = self._full
        for mask in filter(None, map(self._mask, output)):
            matched = column & mask
            column = ((column + matched) | (column ^ matched)) & full
        return full ^ column

    def union(self, lines: Sequence[Sequence[int]]) -> int:
        """Lin's (2004) summary-level matches.

        They are the reference's words that lie on the LCS of their line with any line of the
        output, each word no more often than the output has it.
        """
        if self._one_line and len(lines) == 1:
            return self.longest(lines[0])
        found = 0
        for line in lines:
            found |= self._trace(line)
        bits = f"{self._reverse(found):b}"[::-1]
        words = Counter(word for word, bit in zip(self._words, bits, strict=False) if bit == "1")
        return (words & Counter(chain.from_iterable(lines))).total()

    def _trace(self, output: Sequence[int]) -> int:
        """The words on each reference line's LCS with the output, as reversed bits.

        Of several equally long ones this finds rouge-score's: walk back from the ends, take
        every match met, and else drop a word of the reference if that loses nothing. With the
        bits reversed, a carry does that walk for all lines at once.
        """
        cursors = self._reverse(self._gaps >> 1)
        found = 0
        for mask, column in self._backwards(output):
            passed = self._reverse(column & ~mask)
            cursors = (passed + cursors) & ~passed
            if mask:
                matched = cursors & self._reverse(mask)
                found |= matched
                cursors += matched
        return found

    def _backwards(self, output: Sequence[int]) -> Iterator[tuple[int, int]]:
        """Each word's mask and column, last word first. Long lines are computed twice."""
        parts = [output[start : start + _HELD] for start in range(0, len(output), _HELD)]
        starts = [self._full]
        for part in parts[:-1]:
            starts.append(self._columns(part, starts[-1])[-1][1])
        for part in reversed(parts):
            yield from reversed(self._columns(part, starts.pop()))

    def _columns(self, words: Iterable[int], column: int) -> list[tuple[int, int]]:
        columns = []
        for mask in map(self._mask, words):
            if mask:
                matched = column & mask
                column = ((column + matched) | (column ^ matched)) & self._full
            columns.append((mask or 0, column))
        return columns

    def _reverse(self, bits: int) -> int:
        size = len(self._words) // 8 + 1
        return int.from_bytes(bits.to_bytes(size, "little").translate(_REVERSED_BITS), "big")


def _masks(words: Sequence[int]) -> Callable[[int], int | None]:
    """A function from a word to its positions, as bits."""
    if len(words) <= _HELD:
        masks: dict[int, int] = {}
        for position, word in enumerate(words):
            masks[word] = masks.get(word, 0) | 1 << position
        return masks.get

    positions = defaultdict(list)
    for position, word in enumerate(words):
        positions[word].append(position)

    @lru_cache(maxsize=_HELD)
    def build(word: int) -> int:
        bits = bytearray(positions[word][-1] // 8 + 1)
        for position in positions[word]:
            bits[position >> 3] |= 1 << (position & 7)
        return int.from_bytes(bits, "little")

    return lambda word: build(word) if word in positions else None
