"""The n-grams that one output gets right more often than another."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain

import numpy as np
from numpy.typing import NDArray

from scoring.comparison.tokens import Phrase

ORDERS = 4

Ints = NDArray[np.int64]


@dataclass(frozen=True)
class Ngram:
    """An n-gram, and how often one output and the other match the reference with it.

    The matches are clipped in each segment, as in BLEU.
    """

    phrase: Phrase
    own: int
    other: int


def advantages(
    a: Sequence[str], b: Sequence[str], references: Sequence[Sequence[str]], each: int = 5
) -> tuple[list[Ngram], list[Ngram]]:
    """Return, for `a` and for `b`, the `each` n-grams of every order in which it leads most.

    The texts come tokenized, with a space between any two tokens.
    """
    occurrences = _Occurrences([a, b, *references])
    ahead_in_a: list[Ngram] = []
    ahead_in_b: list[Ngram] = []
    while len(occurrences.starts):
        (matches_a, matches_b), is_matched = occurrences.matches()
        ahead_in_a += _largest_leads(occurrences, matches_a, matches_b, each)
        ahead_in_b += _largest_leads(occurrences, matches_b, matches_a, each)
        if occurrences.order == ORDERS:
            break
        # Only an n-gram that matches in its segment can be the start of a longer one that does.
        occurrences.lengthen(is_matched)
    return ahead_in_a, ahead_in_b


class _Occurrences:
    """The occurrences of the n-grams of one order, in two outputs and their references.

    The words of all texts stand in one row, side after side. For each occurrence, `starts` holds
    the place of its first word in that row, and `grams` a number that equal n-grams share.
    """

    def __init__(self, sides: Sequence[Sequence[str]]) -> None:
        self._sides = len(sides)
        self._segments = len(sides[0])
        texts = [text.split() for text in chain.from_iterable(sides)]
        self._words = list(chain.from_iterable(texts))
        id_of = {word: number for number, word in enumerate(dict.fromkeys(self._words))}
        self._different_words = len(id_of)
        # For each word, these hold its id, the number of its text, and where that text ends.
        self._ids = np.fromiter(map(id_of.__getitem__, self._words), np.int64, len(self._words))
        lengths = np.fromiter(map(len, texts), np.int64, len(texts))
        self._owners = np.repeat(np.arange(len(texts)), lengths)
        self._ends = np.cumsum(lengths)[self._owners]

        self.order = 1
        self.starts: Ints = np.arange(len(self._ids))
        self.grams: Ints = self._ids

    def lengthen(self, wanted: NDArray[np.bool_]) -> None:
        """Add the next word to each wanted occurrence that has one, and drop all the others."""
        kept = wanted & (self.starts + self.order < self._ends[self.starts])
        self.starts = self.starts[kept]
        keys = self.grams[kept] * self._different_words + self._ids[self.starts + self.order]
        _, self.grams = np.unique(keys, return_inverse=True)
        self.order += 1

    def matches(self) -> tuple[Ints, NDArray[np.bool_]]:
        """Return the clipped matches as `outputs x n-grams`, and which occurrences have any.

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
        by_gram = np.array([np.bincount(gram_of_cell, row) for row in by_cell], np.int64)
        return by_gram, by_cell.any(axis=0)[cell_of]

    def phrase(self, gram: int) -> Phrase:
        """Return the words of the n-gram with this number."""
        start = self.starts[(self.grams == gram).argmax()]
        return Phrase(tuple(self._words[start : start + self.order]))


def _largest_leads(occurrences: _Occurrences, own: Ints, other: Ints, count: int) -> list[Ngram]:
    """Return up to `count` n-grams whose `own` matches exceed their `other` ones by the most."""
    leads = own - other
    ahead = np.flatnonzero(leads > 0)
    largest = ahead[np.argsort(-leads[ahead], kind="stable")[:count]]
    return [Ngram(occurrences.phrase(gram), int(own[gram]), int(other[gram])) for gram in largest]
