"""Text is held as arrays of code points, so that tokenizers need no Python loop over characters."""

import sys
from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

Points = NDArray[np.uint32]


def encode(text: str) -> Points:
    return np.frombuffer(text.encode("utf-32-le", "surrogatepass"), "<u4")


class CharacterKinds:
    """A table of each character's kind, a number from 1 to 255, that classifies whole texts.

    Use it as the decorator of a function that classifies one character. The table is filled as
    characters turn up, because classifying all of Unicode would slow the start.
    """

    def __init__(self, classify: Callable[[str], int]) -> None:
        self._classify = classify
        self._table = np.zeros(sys.maxunicode + 1, np.uint8)  # 0 means not yet classified.

    def __call__(self, points: Points) -> NDArray[np.uint8]:
        kinds = self._table.take(points)
        if kinds.all():
            return kinds
        for point in set(points[kinds == 0].tolist()):
            self._table[point] = self._classify(chr(point))
        return self._table.take(points)
