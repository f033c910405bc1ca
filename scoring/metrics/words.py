"""Words are held as spans of one text, so that no Python string is made for each."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from scoring.metrics.characters import Points, encode
from scoring.metrics.trie import Ints

Flags = NDArray[np.bool_]


class Words(NamedTuple):
    """The words of several segments. Word i is `text[starts[i]:ends[i]]`."""

    text: str
    points: Points
    starts: Ints
    ends: Ints
    lengths: Ints  # Each segment has this many words.

    def strings(self, which: Ints | slice = slice(None)) -> Iterator[str]:
        """Make strings of the words with these indexes, or of all words."""
        spans = map(slice, self.starts[which].tolist(), self.ends[which].tolist())
        return map(self.text.__getitem__, spans)


class Lines:
    """Segments in one text, with a line break on both sides of each and none within."""

    def __init__(self, segments: Sequence[str]) -> None:
        self.text = "\n".join(["", *(text.replace("\n", " ") for text in segments), ""])
        self.points = encode(self.text)

    def words(self, kept: Flags, joining: Flags) -> Words:
        """Make a word of each run of joining characters, and of any other kept character."""
        apart = ~(joining[:-1] & joining[1:])
        starts = np.flatnonzero(kept[1:] & apart) + 1
        ends = np.flatnonzero(kept[:-1] & apart) + 1
        line_breaks = np.flatnonzero(self.points == ord("\n"))
        words_before = starts.searchsorted(line_breaks)
        return Words(self.text, self.points, starts, ends, words_before[1:] - words_before[:-1])
