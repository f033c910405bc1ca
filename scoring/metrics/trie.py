"""Clipped n-gram matches by NumPy alone, for an installation that has no compiled kernel.

The references' n-grams form a trie with one root for each segment. A node is an n-gram of one
segment; its parent is that n-gram less its last token. An output walks the trie from all of its
positions at once, one order in each step, and `bincount` then gives its count of every node.
Tokens are compared exactly: hashing only decides where a node is stored.

A node is known by its key, which holds its parent's number in the upper 32 bits and its last
token in the lower 32.
"""

import numpy as np
from numpy.typing import NDArray

Ints = NDArray[np.intp]

_NO_MATCH = 0
_SLOTS_PER_NODE = 8
_GOLDEN_RATIO_OF_32_BITS = np.uint32(2654435769)


class Trie:
    """The references' n-grams. With `pooled`, each has its highest count in any one reference."""

    def __init__(self, ids: NDArray[np.uint32], lengths: Ints, orders: int, pooled: bool) -> None:
        """Index the tokens of all references. `lengths` is `references x segments`."""
        sides, segments = lengths.shape
        side_of_token = np.repeat(np.arange(sides), lengths.sum(axis=1))
        has_next_token = np.ones(len(ids), np.bool_)
        has_next_token[_last_positions(lengths.ravel())] = False

        # Each n-gram is known by the position of its last token and by its parent.
        # The parent of a single token is the root of its segment.
        positions = np.arange(len(ids))
        parents = np.repeat(np.tile(np.arange(segments), sides), lengths.ravel())
        parent_bounds = np.arange(segments + 1)
        self._levels: list[_TrieLevel] = []
        for order in range(1, orders + 1):
            keys = _make_keys(parents, ids.take(positions))
            # After the first order the parents are in order already, which a merge sort uses.
            by_key = keys.argsort(kind=None if order == 1 else "stable")
            positions = positions.take(by_key)
            keys, nodes = _number_distinct(keys.take(by_key))
            counts = _count_by_side(side_of_token.take(positions), nodes, (sides, len(keys)))
            if pooled:
                counts = counts.max(axis=0, keepdims=True)
            if order == 1:
                self._window = _window_for(keys)
            level = _TrieLevel(keys, counts, parent_bounds, self._window)
            self._levels.append(level)

            goes_on = has_next_token.take(positions)
            positions = positions.compress(goes_on) + 1
            parents = nodes.compress(goes_on) + level.first_node
            parent_bounds = level.bounds

    def matches(self, ids: NDArray[np.uint32], lengths: Ints) -> Ints:
        """Return the output's clipped matches, as `references x segments x orders`.

        A pooled index gives one row for all references.
        """
        offsets = _token_offsets(ids, self._window)
        last_positions = _last_positions(lengths)
        nodes = np.repeat(np.arange(len(lengths)), lengths)
        matches = []
        for shift, level in enumerate(self._levels):
            # nodes[i] becomes the n-gram that starts at token i and ends at token i + shift.
            nodes = level.children(nodes, ids[shift:], offsets[shift:])
            matches.append(level.clip(nodes))
            # An n-gram that ends its segment must not go on into the next one.
            nodes[last_positions[last_positions >= shift] - shift] = _NO_MATCH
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


def _make_keys(parents: Ints, ids: NDArray[np.uint32]) -> Ints:
    return parents << 32 | ids


def _window_for(first_level_keys: Ints) -> int:
    """Return over how many slots the children of one node are spread. It is a power of two."""
    # No node has more children than its segment has distinct tokens.
    most_children = int(np.bincount(first_level_keys >> 32, minlength=1).max())
    return _SLOTS_PER_NODE << most_children.bit_length()


def _token_offsets(ids: NDArray[np.uint32], window: int) -> Ints:
    """Return each token's place in the window, by Fibonacci hashing."""
    window_bits = window.bit_length() - 1
    return (ids * _GOLDEN_RATIO_OF_32_BITS >> np.uint32(32 - window_bits)).astype(np.intp)


class _TrieLevel:
    """The n-grams of one order, in a chained hash table from parent and token to node.

    A node's slot is `parent * spread + offset(token)`, so one segment's slots lie together in
    the cache. Two nodes with the same slot and token have the same parent, so a look-up need
    only compare tokens. Node 0 is _NO_MATCH. The numbers after it are left unused, so that
    whatever follows it falls on empty slots.
    """

    def __init__(self, keys: Ints, counts: Ints, parent_bounds: Ints, window: int) -> None:
        """Store the sorted keys, with their `references x keys` counts."""
        parents, ids = keys >> 32, keys.astype(np.uint32)
        self.first_node = window // _SLOTS_PER_NODE
        self.bounds = self.first_node + np.searchsorted(parents, parent_bounds)
        """Segment i has the nodes from `bounds[i]` up to `bounds[i + 1]`."""
        self._segment_has_nodes = np.diff(self.bounds) > 0

        # A spare node at the end lets `clip` start a sum there, for last segments that have none.
        size = self.first_node + len(keys) + 1
        self._counts = np.zeros((len(counts), size), np.intp)
        self._counts[:, self.first_node : -1] = counts
        self._ids = np.zeros(size, np.uint32)
        self._ids[self.first_node : -1] = ids

        parent_count = max(int(parent_bounds[-1] - parent_bounds[0]), 1)
        self._spread = max(_SLOTS_PER_NODE * len(keys) // parent_count, _SLOTS_PER_NODE)
        self._heads = np.zeros(int(parent_bounds[-1]) * self._spread + window, np.int32)
        self._next = np.zeros(size, np.intp)
        slots = parents * self._spread + _token_offsets(ids, window)
        self._insert(np.arange(self.first_node, size - 1), slots)

    def _insert(self, nodes: Ints, slots: Ints) -> None:
        """Put each node at the head of its slot's chain.

        Of the nodes that want one slot, one gets it in each round, and the others try again.
        """
        while len(nodes):
            self._next[nodes] = self._heads[slots]
            self._heads[slots] = nodes
            lost = np.flatnonzero(self._heads[slots] != nodes)
            nodes, slots = nodes[lost], slots[lost]

    def children(self, parents: Ints, ids: NDArray[np.uint32], offsets: Ints) -> Ints:
        """Return each parent's child by the token beside it, or _NO_MATCH.

        For speed, the array of parents is overwritten: first by the slots, then by the result.
        """
        slots = parents
        slots *= self._spread
        slots += offsets
        # No index is out of range. "wrap" is only the fastest of the three modes.
        heads = self._heads.take(slots, mode="wrap")
        nodes = slots
        nodes[:] = heads

        # Where the head of a chain has another token, follow the chain to the token or its end.
        has_other_token = self._ids.take(nodes, mode="wrap") != ids
        has_other_token &= heads != _NO_MATCH
        (pending,) = has_other_token.nonzero()
        tried = nodes.take(pending)
        while len(pending):
            tried = self._next.take(tried)
            nodes[pending] = tried
            has_other_token = (self._ids.take(tried) != ids.take(pending)) & (tried != _NO_MATCH)
            (again,) = has_other_token.nonzero()
            pending, tried = pending.take(again), tried.take(again)
        return nodes

    def clip(self, nodes: Ints) -> Ints:
        """Sum the lesser of the output's and the reference's counts, as `references x segments`."""
        in_output = np.bincount(nodes, minlength=len(self._ids))
        clipped = np.minimum(in_output, self._counts)
        # For an empty range, `reduceat` gives the next element and not 0.
        sums: Ints = np.add.reduceat(clipped, self.bounds[:-1], axis=1) * self._segment_has_nodes
        return sums
