"""The n-grams that one output gets right more often than another."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain

import numpy as np

from scoring.comparison import words

ORDERS = 4


@dataclass(frozen=True)
class Ngram:
    """`own` and `other` count matches with the reference, clipped in each segment as in BLEU."""

    text: str
    order: int
    own: int
    other: int


def advantages(
    a: Sequence[str], b: Sequence[str], references: Sequence[Sequence[str]], each: int = 5
) -> tuple[list[Ngram], list[Ngram]]:
    """For `a` and for `b`, the `each` n-grams of every order in which it leads by the most."""
    size, sides = len(a), 2 + len(references)
    texts = list(map(words.split, chain(a, b, *references)))
    tokens = list(chain.from_iterable(texts))
    numbers = {word: at for at, word in enumerate(dict.fromkeys(tokens))}
    ids = np.fromiter(map(numbers.__getitem__, tokens), np.int64, len(tokens))
    lengths = np.fromiter(map(len, texts), np.int64, len(texts))
    owners = np.repeat(np.arange(len(texts)), lengths)
    ends = np.cumsum(lengths)[owners]
    starts, grams = np.arange(len(ids)), ids
    found: tuple[list[Ngram], list[Ngram]] = [], []
    for order in range(1, ORDERS + 1):
        if order > 1:
            fits = starts + order <= ends[starts]
            starts = starts[fits]
            keys = grams[fits] * len(numbers) + ids[starts + order - 1]
            grams = np.unique(keys, return_inverse=True)[1]
        if not len(starts):
            break
        side, segment = np.divmod(owners[starts], size)
        cells, cell = np.unique(grams * size + segment, return_inverse=True)
        counts = np.bincount(side * len(cells) + cell, minlength=sides * len(cells))
        counts = counts.reshape(sides, -1)
        matches = np.minimum(counts[:2], counts[2:].max(axis=0))
        totals = np.array([np.bincount(cells // size, row) for row in matches], np.int64)
        example = np.zeros(totals.shape[1], np.int64)
        example[grams] = starts
        for own, ngrams in enumerate(found):
            lead = totals[own] - totals[1 - own]
            ahead = np.flatnonzero(lead > 0)
            for gram in ahead[np.argsort(-lead[ahead], kind="stable")[:each]]:
                text = words.join(tokens[example[gram] : example[gram] + order])
                ngrams.append(Ngram(text, order, *totals[[own, 1 - own], gram].tolist()))
        # Only an n-gram that matches in its segment can be the start of a longer one that does.
        matched = matches.any(axis=0)[cell]
        starts, grams = starts[matched], grams[matched]
    return found
