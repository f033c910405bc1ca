"""The inner loops of BLEU, chrF and ROUGE-N, which count the n-grams that two texts share.

Each function checks the sizes of what it is given, and makes every other array itself. Interpreted
they are far slower than NumPy, so `scoring.metrics` calls them only where they are compiled.
"""

from __future__ import annotations

import os
from array import array

MOST_TOKENS = (1 << 31) - 1  # Positions and nodes must fit in 32 bits.
ALL_64_BITS = (1 << 64) - 1
SLOTS_PER_NODE = 16


def drop_spaces(text: str, widths: memoryview) -> tuple[memoryview, array[int]]:
    """Return the code points that are not white space, and how many of them each segment has.

    The text is the segments one after another, and `widths` has the characters of each.
    """
    bounds = find_bounds(widths, len(text))
    all_points, all_lengths = zeros(len(text)), zeros(len(widths))
    points, lengths = all_points, all_lengths
    kept = 0
    for segment in range(len(widths)):
        kept_before = kept
        for position in range(bounds[segment], bounds[segment + 1]):
            character = text[position]
            # A space is written too, and then overwritten. A branch would often be guessed wrong.
            points[kept] = ord(character)
            kept += not character.isspace()
        lengths[segment] = kept - kept_before
    return memoryview(all_points)[:kept], all_lengths


def count_matches(
    ids: memoryview, lengths: memoryview, references: int, outputs: int, orders: int
) -> array[int]:
    """Return the clipped matches, as a flat array of `outputs x segments x orders`.

    `ids` has the tokens of each reference and then of each output, and `lengths` says how many
    each of their segments has. An n-gram matches as often as any one reference has it.
    """
    if min(references, outputs, orders) < 1 or len(lengths) % (references + outputs):
        raise ValueError("Every reference and output needs a length for each segment.")
    matcher = NgramMatcher(ids, find_bounds(lengths, len(ids)), references, outputs)
    result = zeros(outputs) * matcher.segments * orders
    matches = result
    for segment in range(matcher.segments):
        matcher.start(segment)
        for order in range(orders):
            matcher.start_order()
            for text in range(references):
                matcher.add_reference(text)
            for output in range(outputs):
                cell = (output * matcher.segments + segment) * orders + order
                matches[cell] = matcher.match_output(references + output)
    return result


def zeros(count: int) -> array[int]:
    return array("I", [0]) * count


def find_bounds(lengths: memoryview, total: int) -> array[int]:
    """Return where each segment starts, and where the last one ends, which must be at `total`."""
    if total > MOST_TOKENS:
        raise ValueError("There are too many tokens to count at once.")
    result = zeros(len(lengths) + 1)
    bounds = result
    for segment in range(len(lengths)):
        if not 0 <= lengths[segment] <= total - bounds[segment]:
            raise ValueError("The lengths do not add up to the text.")
        bounds[segment + 1] = bounds[segment] + lengths[segment]
    if bounds[len(lengths)] != total:
        raise ValueError("The lengths do not add up to the text.")
    return result


class NgramMatcher:
    """Matches one order of one segment at a time, so that its table stays in the cache.

    A *node* is one of the references' distinct n-grams, numbered from 1. Its key holds its
    *parent*, which is that n-gram less its last token, and that token. The nodes are in a chained
    hash table. Keys are compared exactly, and the hash is drawn at random, so no text can be made
    to crowd one chain.

    A *candidate* is an n-gram of a text whose parent is a node. Those of all texts are in one
    list, text after text. Each order overwrites that list with the candidates of the next.
    """

    def __init__(self, ids: memoryview, bounds: array[int], references: int, outputs: int) -> None:
        self.ids, self.bounds = ids, bounds
        self.references, self.texts = references, references + outputs
        self.segments = (len(bounds) - 1) // self.texts
        most_nodes, most_candidates = 0, 0
        for segment in range(self.segments):
            most_nodes = max(most_nodes, self.count_tokens(segment, references))
            most_candidates = max(most_candidates, self.count_tokens(segment, self.texts))

        self.positions = zeros(most_candidates)  # of each candidate's last token
        self.parents = zeros(most_candidates)
        self.candidates = zeros(self.texts)  # Each text has so many.

        self.multiplier = int.from_bytes(os.urandom(8)) | 1
        self.heads = zeros(1 << slot_bits(most_nodes))
        self.keys = array("Q", [0]) * (most_nodes + 1)
        self.next_in_chain = zeros(most_nodes + 1)
        self.allowed = zeros(most_nodes + 1)  # This is the highest count in any one reference.
        self.marks = zeros(most_nodes + 1)
        self.nodes = self.shift = self.segment = self.read = self.written = 0

    def count_tokens(self, segment: int, texts: int) -> int:
        """Return how many tokens the first so many texts have in a segment."""
        count = 0
        for text in range(texts):
            row = text * self.segments + segment
            count += self.bounds[row + 1] - self.bounds[row]
        return count

    def start(self, segment: int) -> None:
        """Make a candidate of each token of the segment, and choose the size of the table."""
        self.empty_table()
        self.segment = segment
        self.shift = 64 - slot_bits(self.count_tokens(segment, self.references))
        candidate = 0
        for text in range(self.texts):
            row = text * self.segments + segment
            self.candidates[text] = self.bounds[row + 1] - self.bounds[row]
            for position in range(self.bounds[row], self.bounds[row + 1]):
                self.positions[candidate] = position
                self.parents[candidate] = 0
                candidate += 1

    def start_order(self) -> None:
        self.empty_table()
        self.read = self.written = 0

    def empty_table(self) -> None:
        for node in range(1, self.nodes + 1):
            self.heads[self.slot(self.keys[node])] = 0
        self.nodes = 0

    def add_reference(self, text: int) -> None:
        """Make nodes of a reference's candidates, and count them."""
        first, written = self.read, self.written
        for candidate in range(first, first + self.candidates[text]):
            position = self.positions[candidate]
            key = make_key(self.parents[candidate], self.ids[position])
            node = self.find(key)
            if node == 0:
                node = self.insert(key)
            self.allowed[node] = max(self.allowed[node], self.count(node, first))
            self.positions[written], self.parents[written] = position + 1, node
            written += 1
        self.finish_text(text, written)

    def match_output(self, text: int) -> int:
        """Return how many of an output's candidates match."""
        first, written = self.read, self.written
        for candidate in range(first, first + self.candidates[text]):
            position = self.positions[candidate]
            node = self.find(make_key(self.parents[candidate], self.ids[position]))
            # A miss is written too, and then overwritten, as a space is in `drop_spaces`.
            self.positions[written], self.parents[written] = position + 1, node
            written += node != 0
        matches = 0
        for candidate in range(self.written, written):
            node = self.parents[candidate]
            matches += self.count(node, first) <= self.allowed[node]
        self.finish_text(text, written)
        return matches

    def finish_text(self, text: int, written: int) -> None:
        """Keep the candidates that were written, but not a last one that is past the text's end."""
        end = self.bounds[text * self.segments + self.segment + 1]
        if written > self.written and self.positions[written - 1] == end:
            written -= 1
        self.read += self.candidates[text]
        self.candidates[text] = written - self.written
        self.written = written

    def count(self, node: int, first: int) -> int:
        """Count the node once more in the text that starts at candidate `first`.

        A text counts up from `first`, which no earlier text can have passed. So the marks need
        not be cleared between texts.
        """
        self.marks[node] = max(self.marks[node], first) + 1
        return self.marks[node] - first

    def slot(self, key: int) -> int:
        return (key * self.multiplier & ALL_64_BITS) >> self.shift

    def find(self, key: int) -> int:
        """Return the node with this key, or 0 if there is none."""
        node = self.heads[self.slot(key)]
        while self.next_in_chain[node] != 0 and self.keys[node] != key:
            node = self.next_in_chain[node]
        return node * (self.keys[node] == key)

    def insert(self, key: int) -> int:
        self.nodes += 1
        node, slot = self.nodes, self.slot(key)
        self.keys[node], self.allowed[node], self.marks[node] = key, 0, 0
        self.next_in_chain[node] = self.heads[slot]
        self.heads[slot] = node
        return node


def make_key(parent: int, token: int) -> int:
    return parent << 32 | token


def slot_bits(nodes: int) -> int:
    """Return how many bits number the slots of a table for so many nodes."""
    bits, slots = 1, 2
    while slots < SLOTS_PER_NODE * nodes:
        bits, slots = bits + 1, 2 * slots
    return bits
