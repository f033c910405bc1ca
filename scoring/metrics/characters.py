"""Text as arrays of code points, so that tokenizers need no Python loop over characters."""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

Points = NDArray[np.uint32]


def encode(text: str) -> Points:
    return np.frombuffer(text.encode("utf-32-le", "surrogatepass"), "<u4")


class CharacterKinds:
    """Applies a function from a character to a kind (1 to 255) to whole texts.

    The table is filled as characters turn up: classifying all of Unicode would slow the start.
    """

    def __init__(self, classify: Callable[[str], int]) -> None:
        self._classify = classify
        self._table = np.zeros(0x110000, np.uint8)

    def __call__(self, points: Points) -> NDArray[np.uint8]:
        kinds = self._table.take(points)
        if kinds.all():
            return kinds
        for point in set(points[kinds == 0].tolist()):
            self._table[point] = self._classify(chr(point))
        return self._table.take(points)
