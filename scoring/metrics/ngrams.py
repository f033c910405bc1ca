"""Clipped n-gram matches for many segments at once, which are the core of BLEU, chrF and ROUGE-N.

The references' n-grams form a trie with one root for each segment. A node is an n-gram of one
segment; its parent is that n-gram less its last token. An output walks the trie from all of its
positions at once, one order in each step, and `bincount` then gives its count of every node.
Tokens are compared exactly: hashing only decides where a node is stored.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from scoring.metrics.characters import CharacterKinds, encode
from scoring.metrics.trie import NO_MATCH, Ints, TrieLevel, make_keys, token_offsets, window_for

_SPACE, _NO_SPACE = 1, 2


class Tokens(NamedTuple):
    """The tokens of several segments in one array, and how many each segment has."""

    ids: NDArray[np.uint32]
    lengths: Ints


@CharacterKinds
def _space_kinds(character: str) -> int:
    return _SPACE if character.isspace() else _NO_SPACE


def character_tokens(segments: Sequence[str]) -> Tokens:
    """Return each character that is not white space as a token."""
    points = encode(" ".join(segments) + " ")
    kept = _space_kinds(points) == _NO_SPACE
    widths = np.fromiter(map(len, segments), np.intp, len(segments)) + 1
    starts = np.cumsum(widths) - widths
    return Tokens(points.compress(kept), np.add.reduceat(kept, starts, dtype=np.intp))


def ngram_totals(lengths: Ints, orders: int) -> Ints:
    """Return how many n-grams of each order texts of these lengths have, as `(..., orders)`."""
    return np.asarray(np.maximum(lengths[..., None] - np.arange(orders), 0))


class NgramIndex:
    """The references' n-grams. With `pooled`, each has its highest count in any one reference."""

    def __init__(self, references: Sequence[Tokens], orders: int, *, pooled: bool = False) -> None:
        self.lengths = np.array([reference.lengths for reference in references])
        """The number of tokens, as `references x segments`."""
        sides, segments = self.lengths.shape
        ids = np.concatenate([reference.ids for reference in references])
        side_of_token = np.repeat(np.arange(sides), self.lengths.sum(axis=1))
        has_next_token = np.ones(len(ids), np.bool_)
        has_next_token[_last_positions(self.lengths.ravel())] = False

        # Each n-gram is known by the position of its last token and by its parent.
        # The parent of a single token is the root of its segment.
        positions = np.arange(len(ids))
        parents = np.repeat(np.tile(np.arange(segments), sides), self.lengths.ravel())
        parent_bounds = np.arange(segments + 1)
        self._levels: list[TrieLevel] = []
        for order in range(1, orders + 1):
            keys = make_keys(parents, ids.take(positions))
            # After the first order the parents are in order already, which a merge sort uses.
            by_key = keys.argsort(kind=None if order == 1 else "stable")
            positions = positions.take(by_key)
            keys, nodes = _number_distinct(keys.take(by_key))
            counts = _count_by_side(side_of_token.take(positions), nodes, (sides, len(keys)))
            if pooled:
                counts = counts.max(axis=0, keepdims=True)
            if order == 1:
                self._window = window_for(keys)
            level = TrieLevel(keys, counts, parent_bounds, self._window)
            self._levels.append(level)

            goes_on = has_next_token.take(positions)
            positions = positions.compress(goes_on) + 1
            parents = nodes.compress(goes_on) + level.first_node
            parent_bounds = level.bounds

    def matches(self, output: Tokens) -> Ints:
        """Return the output's clipped matches, as `references x segments x orders`.

        A pooled index gives one row for all references.
        """
        ids, lengths = output
        offsets = token_offsets(ids, self._window)
        last_positions = _last_positions(lengths)
        nodes = np.repeat(np.arange(len(lengths)), lengths)
        matches = []
        for shift, level in enumerate(self._levels):
            # nodes[i] becomes the n-gram that starts at token i and ends at token i + shift.
            nodes = level.children(nodes, ids[shift:], offsets[shift:])
            matches.append(level.clip(nodes))
            # An n-gram that ends its segment must not go on into the next one.
            nodes[last_positions[last_positions >= shift] - shift] = NO_MATCH
            nodes = nodes[:-1]
        return np.stack(matches, axis=-1)


def _last_positions(lengths: Ints) -> Ints:
    """Return the position of the last token of each segment that has any."""
    return np.cumsum(lengths)[lengths > 0] - 1


def _number_distinct(sorted_keys: Ints) -> tuple[Ints, Ints]:
    """Return the distinct keys, and for each given key its index among them."""
    is_new = np.ones(len(sorted_keys), np.bool_)
    is_new[1:] = sorted_keys[1:] != sorted_keys[:-1]
    return sorted_keys.compress(is_new), np.cumsum(is_new) - 1


def _count_by_side(sides: Ints, nodes: Ints, shape: tuple[int, int]) -> Ints:
    """Return how often each reference has each node, as `references x nodes`."""
    side_count, node_count = shape
    cells = sides * node_count + nodes
    return np.bincount(cells, minlength=side_count * node_count).reshape(shape)
