"""The n-grams that one output gets right more often than another."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from scoring.comparison.tokens import Phrase

ORDERS = 4
# The counts of blocks are added up once they have this many rows, and as many as the sum so far.
_FEWEST_ROWS_ADDED = 100_000

Ints = NDArray[np.int64]


@dataclass(frozen=True)
class Ngram:
    """An n-gram, and how often one output and the other match the reference with it.

    The matches are clipped in each segment, as in BLEU.
    """

    phrase: Phrase
    own: int
    other: int


# The n-grams that the first output gets right more often, and those that the second does.
Advantages = tuple[list[Ngram], list[Ngram]]


class _Matches(NamedTuple):
    """N-grams of one order that match a reference, with a row for each."""

    words: NDArray[np.int32]  # the id of each of its words
    counts: NDArray[np.int32]  # its matches in each of the two outputs


class NgramTally:
    """Counts the matches of two outputs, block by block.

    Its memory grows with the different n-grams that match, and not with the length of the text.
    """

    def __init__(self) -> None:
        self._id_of: dict[str, int] = {}
        # These have the words of each output, in the order in which they first came.
        self._words_of_outputs: tuple[dict[str, None], ...] = {}, {}
        self._tables_by_order: list[list[_Matches]] = [[] for _ in range(ORDERS)]

    def add(self, sides: Sequence[Sequence[str]]) -> None:
        """Count the next segments of both outputs and then of each reference, if there is any.

        The texts come tokenized, with a space between any two tokens.
        """
        if len(sides) <= len(self._words_of_outputs):
            return
        texts_by_side = [[text.split() for text in side] for side in sides]
        for seen, texts in zip(self._words_of_outputs, texts_by_side, strict=False):
            seen.update(dict.fromkeys(chain.from_iterable(texts)))
        found = _matches_by_order(_Occurrences(texts_by_side, self._id_of))
        for tables, table in zip(self._tables_by_order, found, strict=False):
            tables.append(table)
            so_far, *new = (len(one.words) for one in tables)
            if sum(new) >= max(so_far, _FEWEST_ROWS_ADDED):
                tables[:] = [_added_up(tables)]

    def advantages(self, each: int = 5) -> Advantages:
        """Return, for either output, the `each` n-grams of every order in which it leads most.

        Of n-grams with the same lead, that whose words come earlier in the outputs goes first.
        """
        words = list(self._id_of)
        in_outputs = dict.fromkeys(chain.from_iterable(self._words_of_outputs))
        earliness = np.zeros(len(words), np.int32)
        earliness[[self._id_of[word] for word in in_outputs]] = np.arange(len(in_outputs))
        found: Advantages = [], []
        for table in map(_added_up, filter(None, self._tables_by_order)):
            for listed, counts in zip(found, (table.counts, table.counts[:, ::-1]), strict=True):
                for row in _largest_leads(counts, earliness[table.words], each):
                    phrase = Phrase(tuple(words[id_] for id_ in table.words[row]))
                    listed.append(Ngram(phrase, *counts[row].tolist()))
        return found


def _matches_by_order(occurrences: "_Occurrences") -> Iterator[_Matches]:
    """Yield the matches of each order in turn, for as long as it has any occurrence."""
    while len(occurrences.starts):
        matches, is_matched = occurrences.matches()
        yield matches
        # Only an n-gram that matches in its segment can be the start of a longer one that does.
        occurrences.lengthen(is_matched)


def _added_up(tables: Sequence[_Matches]) -> _Matches:
    """Return a table in which each n-gram has only one row."""
    words, counts = map(np.concatenate, zip(*tables, strict=True))
    in_order = np.lexsort(words.T)
    words, counts = words[in_order], counts[in_order]
    is_first = np.ones(len(words), bool)
    is_first[1:] = (words[1:] != words[:-1]).any(axis=1)
    sums = np.add.reduceat(counts, np.flatnonzero(is_first), dtype=np.int32)
    return _Matches(words[is_first], sums)


def _largest_leads(counts: NDArray[np.int32], earliness: NDArray[np.int32], most: int) -> Ints:
    """Return up to `most` rows in which the first count exceeds the second by the most."""
    leads = counts[:, 0] - counts[:, 1]
    ahead = np.flatnonzero(leads > 0)
    # The last key decides first.
    keys = *earliness[ahead].T[::-1], -leads[ahead]
    largest: Ints = ahead[np.lexsort(keys)[:most]]
    return largest


class _Occurrences:
    """The occurrences of the n-grams of one order, in two outputs and their references.

    The words of all texts stand in one row, side after side. For each occurrence, `starts` holds
    the place of its first word in that row, and `grams` a number that equal n-grams share.
    Words that are new get an id in `id_of`.
    """

    def __init__(self, sides: Sequence[Sequence[list[str]]], id_of: dict[str, int]) -> None:
        self._sides = len(sides)
        self._segments = len(sides[0])
        texts = list(chain.from_iterable(sides))
        words = list(chain.from_iterable(texts))
        for word in dict.fromkeys(words):
            id_of.setdefault(word, len(id_of))
        self._different_words = len(id_of)
        # For each word, these hold its id, the number of its text, and where that text ends.
        self._ids = np.fromiter(map(id_of.__getitem__, words), np.int64, len(words))
        lengths = np.fromiter(map(len, texts), np.int64, len(texts))
        self._owners = np.repeat(np.arange(len(texts)), lengths)
        self._ends = np.cumsum(lengths)[self._owners]

        self.order = 1
        self.starts: Ints = np.arange(len(self._ids))
        self.grams: Ints = np.unique(self._ids, return_inverse=True)[1]

    def lengthen(self, wanted: NDArray[np.bool_]) -> None:
        """Add the next word to each wanted occurrence that has one, and drop all the others."""
        kept = wanted & (self.starts + self.order < self._ends[self.starts])
        self.starts = self.starts[kept]
        keys = self.grams[kept] * self._different_words + self._ids[self.starts + self.order]
        _, self.grams = np.unique(keys, return_inverse=True)
        self.order += 1

    def matches(self) -> tuple[_Matches, NDArray[np.bool_]]:
        """Return the clipped matches, and which occurrences have any.

        A cell is one n-gram in one segment. An output's matches in a cell are its own count
        there, but no more than the highest count of any reference.
        """
        sides, segments = np.divmod(self._owners[self.starts], self._segments)
        cells, cell_of = np.unique(self.grams * self._segments + segments, return_inverse=True)
        counts = np.bincount(sides * len(cells) + cell_of, minlength=self._sides * len(cells))
        counts = counts.reshape(self._sides, len(cells))
        of_outputs, of_references = counts[:2], counts[2:]
        by_cell = np.minimum(of_outputs, of_references.max(axis=0))
        gram_of_cell = cells // self._segments
        by_gram = np.array([np.bincount(gram_of_cell, row) for row in by_cell], np.int32).T
        matched = np.flatnonzero(by_gram.any(axis=1))
        return _Matches(self._words_of(matched), by_gram[matched]), by_cell.any(axis=0)[cell_of]

    def _words_of(self, grams: Ints) -> NDArray[np.int32]:
        """Return the ids of the words of each n-gram with one of these numbers."""
        start_of = np.empty(self.grams.max() + 1, np.int64)
        start_of[self.grams] = self.starts
        return self._ids[start_of[grams, np.newaxis] + np.arange(self.order)].astype(np.int32)
