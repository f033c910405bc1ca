"""One document's output is cut to its reference segments at the fewest errors.

As in Hirschberg's algorithm, the boundary in the middle is placed first, and then each half is cut
in the same way. So only one row of distances is held at a time. All the places that allow the
fewest errors are known for each boundary, and `boundaries` chooses among them.
"""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from scoring.metrics.base import Unit
from scoring.resegmentation.boundaries import likeliest_boundary
from scoring.resegmentation.distances import prefix_distances
from scoring.resegmentation.units import starts_of, units_of


def cut_document(text: str, segments: Sequence[Sequence[str]], unit: Unit) -> list[str]:
    """Return a piece of the text for each segment, which is given as its references.

    A blank reference is none. A segment without any gets no text, unless no segment has one: then
    the first gets all of it.
    """
    given = [[one for one in map(str.strip, references) if one] for references in segments]
    filled = [at for at, references in enumerate(given) if references] or [0]
    offsets = _DocumentCutter(text, [given[at] for at in filled], unit).offsets()
    pieces = [""] * len(segments)
    for at, (start, end) in zip(filled, pairwise(offsets), strict=True):
        pieces[at] = text[start:end].strip()
    return pieces


class _DocumentCutter:
    """Finds the boundaries in one text. A *place* is the number of units before a boundary."""

    def __init__(self, text: str, segments: Sequence[Sequence[str]], unit: Unit) -> None:
        self._text, self._segments = text, segments
        self._units = units_of(text, unit)
        self._offsets = [*starts_of(text, unit), len(text)]
        self._forward = [[units_of(one, unit) for one in references] for references in segments]
        self._backward = [[one[::-1] for one in references] for references in self._forward]

    def offsets(self) -> list[int]:
        """Return the offset in the text at which each segment starts, and then the text's end."""
        size = len(self._units)
        places = [0, *self._places_within(0, len(self._segments), 0, size), size]
        return [self._offsets[place] for place in places]

    def _places_within(self, first: int, last: int, start: int, end: int) -> list[int]:
        """Return the places that part `segments[first:last]`, which share `units[start:end]`."""
        if last - first == 1 or start == end:
            return [start] * (last - first - 1)
        middle = (first + last) // 2
        place = self._best_place(first, middle, last, start, end)
        before = self._places_within(first, middle, start, place)
        return [*before, place, *self._places_within(middle, last, place, end)]

    def _best_place(self, first: int, middle: int, last: int, start: int, end: int) -> int:
        """Return the place at which the segment `middle` starts."""
        units = self._units[start:end]
        errors_before = prefix_distances(self._forward[first:middle], units)
        errors_after = prefix_distances(self._backward[middle:last][::-1], units[::-1])[::-1]
        errors = errors_before + errors_after
        places: list[int] = (start + np.flatnonzero(errors == errors.min())).tolist()
        if len(places) == 1:
            return places[0]
        offsets = [self._offsets[place] for place in places]
        ending, starting = self._segments[middle - 1 : middle + 1]
        return places[likeliest_boundary(self._text, offsets, ending, starting)]
