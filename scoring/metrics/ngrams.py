"""Clipped n-gram matches for many segments at once, which are the core of BLEU, chrF and ROUGE-N.

The compiled kernel counts them if there is one, and otherwise NumPy does, with the same results.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from scoring.kernels import fastest, is_compiled
from scoring.kernels import ngrams as kernel
from scoring.metrics.characters import CharacterKinds, encode
from scoring.metrics.trie import Ints, Trie

_SPACE, _NO_SPACE = 1, 2


class Tokens(NamedTuple):
    """The tokens of several segments in one array, and how many each segment has."""

    ids: NDArray[np.uint32]
    lengths: Ints


def has_kernel() -> bool:
    """Return whether n-grams are counted by the compiled kernel."""
    return is_compiled(kernel.count_matches)


@CharacterKinds
def _space_kinds(character: str) -> int:
    return _SPACE if character.isspace() else _NO_SPACE


def character_tokens(segments: Sequence[str]) -> Tokens:
    """Return each character that is not white space as a token."""
    widths = np.fromiter(map(len, segments), np.intp, len(segments))
    if has_kernel():
        ids, lengths = fastest(kernel.drop_spaces)("".join(segments), widths.data)
        return Tokens(np.asarray(ids), np.array(lengths, np.intp))
    points = encode(" ".join(segments) + " ")
    kept = _space_kinds(points) == _NO_SPACE
    starts = np.cumsum(widths + 1) - (widths + 1)
    return Tokens(points.compress(kept), np.add.reduceat(kept, starts, dtype=np.intp))


def ngram_totals(lengths: Ints, orders: int) -> Ints:
    """Return how many n-grams of each order texts of these lengths have, as `(..., orders)`."""
    return np.asarray(np.maximum(lengths[..., None] - np.arange(orders), 0))


class NgramIndex:
    """The references' n-grams. With `pooled`, each has its highest count in any one reference."""

    def __init__(self, references: Sequence[Tokens], orders: int, *, pooled: bool = False) -> None:
        self.lengths = np.array([reference.lengths for reference in references])
        """The number of tokens, as `references x segments`."""
        self._orders = orders
        self._pools = [references] if pooled else [[reference] for reference in references]
        self._trie = None
        if not has_kernel():
            ids = np.concatenate([reference.ids for reference in references])
            self._trie = Trie(ids, self.lengths, orders, pooled)

    def matches(self, output: Tokens) -> Ints:
        """Return the output's clipped matches, as `references x segments x orders`.

        A pooled index gives one row for all references.
        """
        return self.matches_of_each([output])[:, 0]

    def matches_of_each(self, outputs: Sequence[Tokens]) -> Ints:
        """Return the clipped matches, as `references x outputs x segments x orders`.

        The kernel reads the references anew in each call, so it gains from many outputs at once.
        """
        if self._trie:
            return np.stack([self._trie.matches(*output) for output in outputs], axis=1)
        return np.array([self._count_by_kernel(pool, outputs) for pool in self._pools], np.intp)

    def _count_by_kernel(
        self, references: Sequence[Tokens], outputs: Sequence[Tokens]
    ) -> NDArray[np.uint32]:
        texts = [*references, *outputs]
        ids = np.concatenate([text.ids for text in texts])
        lengths = np.stack([text.lengths for text in texts]).ravel()
        matches = fastest(kernel.count_matches)(
            ids.data, lengths.data, len(references), len(outputs), self._orders
        )
        return np.asarray(matches).reshape(len(outputs), -1, self._orders)
