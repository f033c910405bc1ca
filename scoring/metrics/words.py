"""Words as spans of one text, and their numbers, with no Python string for each word."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from scoring.metrics.characters import Points, encode
from scoring.metrics.ngrams import Ints, Tokens

Flags = NDArray[np.bool_]
_Keys = NDArray[np.uint64]

_KEY_BYTES = 16
_SLOTS_PER_WORD = 4
_LOW_MASKS, _HIGH_MASKS = np.array(
    [[(1 << 8 * min(max(size - skip, 0), 8)) - 1 for size in range(17)] for skip in (0, 8)],
    np.uint64,
)


class Words(NamedTuple):
    """Word i is `text[starts[i]:ends[i]]`. `lengths` counts each segment's words."""

    text: str
    points: Points
    starts: Ints
    ends: Ints
    lengths: Ints

    def strings(self, which: Ints | slice = slice(None)) -> Iterator[str]:
        spans = map(slice, self.starts[which].tolist(), self.ends[which].tolist())
        return map(self.text.__getitem__, spans)


class Lines:
    """Segments in one text, with a line break on both sides of each and none within."""

    def __init__(self, segments: Sequence[str]) -> None:
        self.text = "\n".join(["", *(text.replace("\n", " ") for text in segments), ""])
        self.points = encode(self.text)

    def words(self, kept: Flags, joining: Flags) -> Words:
        """Each run of joining characters is a word, and so is any other kept character."""
        apart = ~(joining[:-1] & joining[1:])
        starts = np.flatnonzero(kept[1:] & apart) + 1
        ends = np.flatnonzero(kept[:-1] & apart) + 1
        before = starts.searchsorted(np.flatnonzero(self.points == ord("\n")))
        return Words(self.text, self.points, starts, ends, before[1:] - before[:-1])


class Vocabulary:
    """Gives each word of the references a number above 0. Any other word is 0.

    A word is spelled in the references' own alphabet, mostly a byte for each character. Up to 16
    bytes it is then two integers, which are looked up in a hash table and compared exactly.
    Longer words, and those that find their slot taken, are in a dictionary of strings.
    """

    def __init__(self, references: Sequence[Words]) -> None:
        characters = np.flatnonzero(np.bincount(np.concatenate([w.points for w in references])))
        # 0 pads a word, and 1 is any character that the references lack.
        self._alphabet = np.ones(characters[-1] + 2, np.min_scalar_type(len(characters) + 1))
        self._alphabet[characters] = np.arange(2, len(characters) + 2)

        sides = [self._spell(words) for words in references]
        low, high, long = map(np.concatenate, zip(*sides, strict=True))
        self._low, self._high = np.insert(low, 0, 0), np.insert(high, 0, 0)
        self._bits = (_SLOTS_PER_WORD * len(self._low)).bit_length()
        slots = self._slots(low, high)
        # Backwards, so that a slot goes to the earlier word, which tends to be the commoner.
        short = np.flatnonzero(~long)[::-1]
        self._table = np.zeros(1 << self._bits, np.uint32)
        self._table[slots[short]] = short + 1
        self._crowded = np.zeros(1 << self._bits, np.bool_)
        self._crowded[slots[(self._find(slots, low, high) == 0) & ~long]] = True

        self._others: dict[str, int] = {}
        self.references = []
        """The references' own tokens."""
        for words, keys in zip(references, sides, strict=True):
            ids, others = self._look_up(*keys)
            ids[others] = [
                self._others.setdefault(word, len(self._low) + len(self._others))
                for word in words.strings(others)
            ]
            self.references.append(Tokens(ids, words.lengths))

    def tokens(self, words: Words) -> Tokens:
        ids, others = self._look_up(*self._spell(words))
        ids[others] = [self._others.get(word, 0) for word in words.strings(others)]
        return Tokens(ids, words.lengths)

    def _spell(self, words: Words) -> tuple[_Keys, _Keys, Flags]:
        """Each word's first and second eight bytes, and whether it has more."""
        width = self._alphabet.itemsize
        letters = self._alphabet.take(words.points, mode="clip")
        padded = letters.astype(f"<u{width}", copy=False).tobytes() + bytes(_KEY_BYTES)
        windows = np.ndarray(len(letters), f"V{_KEY_BYTES}", padded, strides=width)
        low, high = windows[words.starts].view("<u8").reshape(-1, 2).T
        sizes = (words.ends - words.starts) * width
        return (
            low & _LOW_MASKS.take(sizes, mode="clip"),
            high & _HIGH_MASKS.take(sizes, mode="clip"),
            sizes > _KEY_BYTES,
        )

    def _look_up(self, low: _Keys, high: _Keys, long: Flags) -> tuple[NDArray[np.uint32], Ints]:
        """The numbers from the table, and the places where the dictionary decides."""
        slots = self._slots(low, high)
        ids = self._find(slots, low, high)
        return ids, np.flatnonzero(long | (ids == 0) & self._crowded.take(slots))

    def _slots(self, low: _Keys, high: _Keys) -> Ints:
        mixed = low * np.uint64(0x9E3779B97F4A7C15) + high * np.uint64(0xC2B2AE3D27D4EB4F)
        return (mixed >> np.uint64(64 - self._bits)).astype(np.intp)

    def _find(self, slots: Ints, low: _Keys, high: _Keys) -> NDArray[np.uint32]:
        ids = self._table.take(slots)
        ids *= (self._low.take(ids) == low) & (self._high.take(ids) == high)
        return ids
