"""One level of the trie in `ngrams`, as a hash table that takes whole arrays of look-ups.

A node is known by its key, which holds its parent's number in the upper 32 bits and its last
token in the lower 32.
"""

import numpy as np
from numpy.typing import NDArray

Ints = NDArray[np.intp]

NO_MATCH = 0
_SLOTS_PER_NODE = 8
_GOLDEN_RATIO_OF_32_BITS = np.uint32(2654435769)


def make_keys(parents: Ints, ids: NDArray[np.uint32]) -> Ints:
    return parents << 32 | ids


def window_for(first_level_keys: Ints) -> int:
    """Return over how many slots the children of one node are spread. It is a power of two."""
    # No node has more children than its segment has distinct tokens.
    most_children = int(np.bincount(first_level_keys >> 32, minlength=1).max())
    return _SLOTS_PER_NODE << most_children.bit_length()


def token_offsets(ids: NDArray[np.uint32], window: int) -> Ints:
    """Return each token's place in the window, by Fibonacci hashing."""
    window_bits = window.bit_length() - 1
    return (ids * _GOLDEN_RATIO_OF_32_BITS >> np.uint32(32 - window_bits)).astype(np.intp)


class TrieLevel:
    """The n-grams of one order, in a chained hash table from parent and token to node.

    A node's slot is `parent * spread + offset(token)`, so one segment's slots lie together in
    the cache. Two nodes with the same slot and token have the same parent, so a look-up need
    only compare tokens. Node 0 is NO_MATCH. The numbers after it are left unused, so that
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
        slots = parents * self._spread + token_offsets(ids, window)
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
        """Return each parent's child by the token beside it, or NO_MATCH.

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
        has_other_token &= heads != NO_MATCH
        (pending,) = has_other_token.nonzero()
        tried = nodes.take(pending)
        while len(pending):
            tried = self._next.take(tried)
            nodes[pending] = tried
            has_other_token = (self._ids.take(tried) != ids.take(pending)) & (tried != NO_MATCH)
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
