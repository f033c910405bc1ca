"""Longest common subsequences (LCS), with a whole column of the usual table in one integer.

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
        self._words = [_GAP]
        for line in lines:
            self._words += [*line, _GAP]
        self._mask = _masks(self._words)
        self._gaps = self._mask(_GAP) or 0
        self._word_bits = ((1 << len(self._words)) - 1) ^ self._gaps
        self._one_line = len(lines) == 1
        self._bytes = len(self._words) // 8 + 1

    def longest(self, output: Sequence[int]) -> int:
        """Return the length of the LCS with the output, summed over the reference's lines."""
        return self._gains(output).bit_count()

    def by_line(self, outputs: Sequence[Sequence[int]]) -> NDArray[np.intp]:
        """Return the length of each output's LCS with each line, as `outputs x lines`."""
        data = b"".join(self._gains(output).to_bytes(self._bytes, "little") for output in outputs)
        bits = np.unpackbits(np.frombuffer(data, np.uint8), bitorder="little")
        starts = np.flatnonzero(np.array(self._words) == _GAP)[:-1]
        return np.add.reduceat(bits.reshape(len(outputs), -1), starts, axis=1, dtype=np.intp)

    def _gains(self, output: Sequence[int]) -> int:
        """Return a bit for each word of the reference that makes the LCS one longer."""
        word_bits = column = self._word_bits
        for mask in filter(None, map(self._mask, output)):
            matched = column & mask
            column = ((column + matched) | (column ^ matched)) & word_bits
        return word_bits ^ column

    def union(self, lines: Sequence[Sequence[int]]) -> int:
        """Count Lin's (2004) summary-level matches.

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
        """Return the words on each reference line's LCS with the output, as reversed bits.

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
        """Yield each word's mask and column, last word first.

        A long line is cut into parts. A first pass keeps only the column at which each part
        starts, and each part is computed again when its turn comes.
        """
        parts = [output[start : start + _HELD] for start in range(0, len(output), _HELD)]
        first_columns = [self._word_bits]
        for part in parts[:-1]:
            _, last_column = self._columns(part, first_columns[-1])[-1]
            first_columns.append(last_column)
        for part in reversed(parts):
            yield from reversed(self._columns(part, first_columns.pop()))

    def _columns(self, words: Iterable[int], column: int) -> list[tuple[int, int]]:
        """Return each word's mask and the column after it, going on from the given column."""
        columns = []
        for mask in map(self._mask, words):
            if mask:
                matched = column & mask
                column = ((column + matched) | (column ^ matched)) & self._word_bits
            columns.append((mask or 0, column))
        return columns

    def _reverse(self, bits: int) -> int:
        return int.from_bytes(bits.to_bytes(self._bytes, "little").translate(_REVERSED_BITS), "big")


def _masks(words: Sequence[int]) -> Callable[[int], int | None]:
    """Return a function from a word to its positions as bits, or to None if it has none.

    The masks of a short text are all made at once, and those of a long one when they are needed.
    """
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
