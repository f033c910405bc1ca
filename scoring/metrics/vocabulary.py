"""Words get numbers, so that n-grams and subsequences can be compared as integers."""

from collections.abc import Callable, Iterator, Sequence
from itertools import chain
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from scoring.metrics.ngrams import Tokens
from scoring.metrics.trie import Ints
from scoring.metrics.words import Flags, Words

_UNKNOWN = 0
_SLOTS_PER_WORD = 4
# Fewer would cost more calls of NumPy, and more would not fit in the processor's cache.
_OUTPUTS_AT_ONCE = 6
_HALF_BYTES = 8
_KEY_BYTES = 2 * _HALF_BYTES


def _masks_of_half(first_byte: int) -> NDArray[np.uint64]:
    """Return, for each size of word in bytes, the bits that it fills in one half of a key."""
    filled = [min(max(size - first_byte, 0), _HALF_BYTES) for size in range(_KEY_BYTES + 1)]
    return np.array([(1 << 8 * count) - 1 for count in filled], np.uint64)


_LOW_MASKS, _HIGH_MASKS = _masks_of_half(0), _masks_of_half(_HALF_BYTES)


class _Spellings(NamedTuple):
    """Each word's first and second eight bytes, and whether it has more than those."""

    low: NDArray[np.uint64]
    high: NDArray[np.uint64]
    is_long: Flags


class Vocabulary:
    """The words of the references, each with a number above 0. Any other word is 0.

    A word is spelled in the references' own alphabet, mostly a byte for each character. Up to 16
    bytes it is then two integers, which are looked up in a hash table and compared exactly.
    Longer words, and those that find their slot taken, are in a dictionary of strings.
    """

    def __init__(self, references: Sequence[Words]) -> None:
        self._alphabet = _alphabet_of(references)
        spellings = [self._spell(words) for words in references]
        columns = zip(*spellings, strict=True)
        self._fill_table(_Spellings(*map(np.concatenate, columns)))

        self._dictionary: dict[str, int] = {}
        self.references = []
        """The references' own tokens."""
        for words, spelled in zip(references, spellings, strict=True):
            ids, undecided = self._look_up(spelled)
            ids[undecided] = [
                self._dictionary.setdefault(word, len(self._low) + len(self._dictionary))
                for word in words.strings(undecided)
            ]
            self.references.append(Tokens(ids, words.lengths))

    def tokens(self, words: Words) -> Tokens:
        """Return the number of each word."""
        ids, undecided = self._look_up(self._spell(words))
        ids[undecided] = [self._dictionary.get(word, _UNKNOWN) for word in words.strings(undecided)]
        return Tokens(ids, words.lengths)

    def tokens_of_each(
        self, outputs: Sequence[Sequence[str]], tokenize: Callable[[Sequence[str]], Words]
    ) -> Iterator[Tokens]:
        """Yield the tokens of each output. They must all have as many segments."""
        for first in range(0, len(outputs), _OUTPUTS_AT_ONCE):
            group = outputs[first : first + _OUTPUTS_AT_ONCE]
            together = self.tokens(tokenize(list(chain.from_iterable(group))))
            lengths = together.lengths.reshape(len(group), -1)
            ids = np.split(together.ids, lengths.sum(axis=1).cumsum()[:-1])
            yield from map(Tokens, ids, lengths)

    def _fill_table(self, words: _Spellings) -> None:
        """Give each slot to one short word, and mark the slots that another word wants too.

        A word in the table is numbered by its position in the references, from 1.
        """
        self._low, self._high = np.insert(words.low, 0, 0), np.insert(words.high, 0, 0)
        self._slot_bits = (_SLOTS_PER_WORD * len(self._low)).bit_length()
        slots = self._slots(words)
        # Writing backwards gives a slot to the earlier word, which tends to be the commoner.
        short = np.flatnonzero(~words.is_long)[::-1]
        self._table = np.zeros(1 << self._slot_bits, np.uint32)
        self._table[slots[short]] = short + 1

        lost_its_slot = (self._find(slots, words) == _UNKNOWN) & ~words.is_long
        self._crowded = np.zeros(1 << self._slot_bits, np.bool_)
        self._crowded[slots[lost_its_slot]] = True

    def _spell(self, words: Words) -> _Spellings:
        letter_bytes = self._alphabet.itemsize
        letters = self._alphabet.take(words.points, mode="clip")
        padded = letters.astype(f"<u{letter_bytes}", copy=False).tobytes() + bytes(_KEY_BYTES)
        # Item i of this view is the 16 bytes that start at letter i, so the items overlap.
        windows = np.ndarray(len(letters), f"V{_KEY_BYTES}", padded, strides=letter_bytes)
        low, high = windows[words.starts].view("<u8").reshape(-1, 2).T
        # The masks clear what follows the word.
        sizes = (words.ends - words.starts) * letter_bytes
        return _Spellings(
            low & _LOW_MASKS.take(sizes, mode="clip"),
            high & _HIGH_MASKS.take(sizes, mode="clip"),
            sizes > _KEY_BYTES,
        )

    def _look_up(self, words: _Spellings) -> tuple[NDArray[np.uint32], Ints]:
        """Return the numbers from the table, and the places where the dictionary decides."""
        slots = self._slots(words)
        ids = self._find(slots, words)
        may_have_lost_its_slot = (ids == _UNKNOWN) & self._crowded.take(slots)
        return ids, np.flatnonzero(words.is_long | may_have_lost_its_slot)

    def _slots(self, words: _Spellings) -> Ints:
        """Hash each word by multiplying with large odd numbers, and keeping the highest bits."""
        low_factor, high_factor = np.uint64(0x9E3779B97F4A7C15), np.uint64(0xC2B2AE3D27D4EB4F)
        mixed = words.low * low_factor + words.high * high_factor
        return (mixed >> np.uint64(64 - self._slot_bits)).astype(np.intp)

    def _find(self, slots: Ints, words: _Spellings) -> NDArray[np.uint32]:
        """Return the number in each word's slot, or 0 where the slot holds another word."""
        ids = self._table.take(slots)
        ids *= (self._low.take(ids) == words.low) & (self._high.take(ids) == words.high)
        return ids


def _alphabet_of(references: Sequence[Words]) -> NDArray[np.unsignedinteger]:
    """Return a table from code points to letters, in as few bytes as hold all letters.

    The references' characters are numbered from 2. Letter 0 pads a word, and letter 1 is any
    character that the references lack. The table ends in such a 1, for all higher code points.
    """
    points = np.concatenate([words.points for words in references])
    characters = np.flatnonzero(np.bincount(points))
    alphabet = np.ones(characters[-1] + 2, np.min_scalar_type(len(characters) + 1))
    alphabet[characters] = np.arange(2, len(characters) + 2)
    return alphabet
