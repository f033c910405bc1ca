"""Clipped n-gram matches for many segments at once: the core of BLEU, chrF and ROUGE-N.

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

Ints = NDArray[np.intp]

_SLOTS_PER_NODE = 8
_SPACE, _NO_SPACE = 1, 2


class Tokens(NamedTuple):
    """Several segments' tokens in one run."""

    ids: NDArray[np.uint32]
    lengths: Ints


@CharacterKinds
def _space_kinds(character: str) -> int:
    return _SPACE if character.isspace() else _NO_SPACE


def character_tokens(segments: Sequence[str]) -> Tokens:
    """Each character but white space as a token."""
    points = encode(" ".join(segments) + " ")
    kept = _space_kinds(points) == _NO_SPACE
    widths = _lengths(segments) + 1
    lengths = np.add.reduceat(kept, np.cumsum(widths) - widths, dtype=np.intp)
    return Tokens(points.compress(kept), lengths)


def ngram_totals(lengths: Ints, orders: int) -> Ints:
    """How many n-grams of each order there are in texts of these lengths: `(..., orders)`."""
    return np.asarray(np.maximum(lengths[..., None] - np.arange(orders), 0))


class NgramIndex:
    """The references' n-grams. With `pooled`, each at its highest count in any one reference."""

    def __init__(self, references: Sequence[Tokens], orders: int, *, pooled: bool = False) -> None:
        self.lengths = np.array([reference.lengths for reference in references])
        """`references x segments`"""
        sides, segments = self.lengths.shape
        ids = np.concatenate([reference.ids for reference in references])
        lengths = self.lengths.ravel()
        side = np.repeat(np.arange(sides), self.lengths.sum(axis=1))
        parents = np.repeat(np.tile(np.arange(segments), sides), lengths)
        going_on = np.ones(len(ids), np.bool_)
        going_on[np.cumsum(lengths)[lengths > 0] - 1] = False
        positions = np.arange(len(ids))
        bounds = np.arange(segments + 1)

        self._window = 0
        self._levels: list[_Level] = []
        for _ in range(orders):
            keys = parents << 32 | ids.take(positions)
            # After the first order the parents are in order already, which a merge sort uses.
            order = keys.argsort(kind="stable" if self._levels else None)
            keys, positions = keys.take(order), positions.take(order)
            new = np.ones(len(keys), np.bool_)
            new[1:] = keys[1:] != keys[:-1]
            keys, nodes = keys.compress(new), np.cumsum(new) - 1
            cells = side.take(positions) * len(keys) + nodes
            counts = np.bincount(cells, minlength=sides * len(keys))
            counts = counts.reshape(sides, len(keys))
            if pooled:
                counts = counts.max(axis=0, keepdims=True)
            if not self._window:
                # No node has more children than its segment has distinct tokens.
                most = int(np.bincount(keys >> 32, minlength=1).max())
                self._window = _SLOTS_PER_NODE << most.bit_length()
            level = _Level(keys, counts, bounds, self._window)
            self._levels.append(level)
            bounds = level.bounds
            longer = going_on.take(positions)
            positions, parents = positions.compress(longer) + 1, nodes.compress(longer) + bounds[0]

    def matches(self, output: Tokens) -> Ints:
        """The output's clipped matches: `references x segments x orders`, one row if pooled."""
        ids, lengths = output
        offsets = _offsets(ids, self._window)
        last = np.cumsum(lengths)[lengths > 0] - 1
        nodes = np.repeat(np.arange(len(lengths)), lengths)
        matches = []
        for start, level in enumerate(self._levels):
            # nodes[i] becomes the n-gram that ends at token start + i.
            nodes = level.children(nodes, ids[start:], offsets[start:])
            matches.append(level.clip(nodes))
            nodes[last[last >= start] - start] = 0
            nodes = nodes[:-1]
        return np.stack(matches, axis=-1)


class _Level:
    """The n-grams of one order, in a chained hash table from parent and token to node.

    A node's slot is `parent * spread + offset(token)`, so one segment's slots lie together in
    the cache. Two nodes with the same slot and token have the same parent, so a look-up need
    only compare tokens. Node 0 is "no match". The numbers after it are left unused, so that
    whatever follows it falls on empty slots.
    """

    def __init__(self, keys: Ints, counts: Ints, parent_bounds: Ints, window: int) -> None:
        parents, ids = keys >> 32, keys.astype(np.uint32)
        first = window // _SLOTS_PER_NODE
        size = first + len(keys) + 1
        self.bounds = first + np.searchsorted(parents, parent_bounds)
        """Segment i has the nodes from `bounds[i]` up to `bounds[i + 1]`."""
        self._filled = np.diff(self.bounds) > 0
        self._counts = np.zeros((len(counts), size), np.intp)
        self._counts[:, first:-1] = counts
        self._ids = np.zeros(size, np.uint32)
        self._ids[first:-1] = ids

        parent_count = max(int(parent_bounds[-1] - parent_bounds[0]), 1)
        self._spread = max(_SLOTS_PER_NODE * len(keys) // parent_count, _SLOTS_PER_NODE)
        self._heads = np.zeros(int(parent_bounds[-1]) * self._spread + window, np.int32)
        self._next = np.zeros(size, np.intp)
        slots = parents * self._spread + _offsets(ids, window)
        nodes = np.arange(first, size - 1)
        while len(nodes):
            self._next[nodes] = self._heads[slots]
            self._heads[slots] = nodes
            lost = np.flatnonzero(self._heads[slots] != nodes)
            nodes, slots = nodes[lost], slots[lost]

    def children(self, parents: Ints, ids: NDArray[np.uint32], offsets: Ints) -> Ints:
        """Each parent's child by the token beside it, or 0. Overwrites `parents`."""
        parents *= self._spread
        parents += offsets
        # No index is out of range. "wrap" is only the fastest of the three modes.
        heads = self._heads.take(parents, mode="wrap")
        nodes = parents
        nodes[:] = heads
        wrong = self._ids.take(nodes, mode="wrap") != ids
        wrong &= heads != 0
        (pending,) = wrong.nonzero()
        tried = nodes.take(pending)
        while len(pending):
            nodes[pending] = tried = self._next.take(tried)
            (again,) = ((self._ids.take(tried) != ids.take(pending)) & (tried != 0)).nonzero()
            pending, tried = pending.take(again), tried.take(again)
        return nodes

    def clip(self, nodes: Ints) -> Ints:
        """Sum of min(output's count, reference's count), as `references x segments`."""
        clipped = np.minimum(np.bincount(nodes, minlength=len(self._ids)), self._counts)
        sums: Ints = np.add.reduceat(clipped, self.bounds[:-1], axis=1) * self._filled
        return sums


def _offsets(ids: NDArray[np.uint32], window: int) -> Ints:
    """Fibonacci hashing into a window whose size is a power of two."""
    return (ids * np.uint32(2654435769) >> np.uint32(33 - window.bit_length())).astype(np.intp)


def _lengths(segments: Sequence[Sequence[str]]) -> Ints:
    return np.fromiter(map(len, segments), np.intp, len(segments))
