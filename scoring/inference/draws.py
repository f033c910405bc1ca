"""How one test set's segments lie in a draw that it may share with others."""

import hashlib
import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray


@dataclass(frozen=True)
class DrawLayout:
    """Test sets with the same key are resampled together, place by place."""

    key: str
    # Each place has the number of one of the test set's segments, or None if only others score it.
    segments: list[int | None]
    documents: list[str] | None = None  # the id at each place

    def lay_out(self, statistics: NDArray[Any], row_of: Mapping[int, int]) -> NDArray[Any]:
        """Return a row for each place. `row_of` has each segment's row of the statistics.

        A place without a segment gets zeros, which count for nothing.
        """
        rows = {at: row_of[number] for at, number in enumerate(self.segments) if number is not None}
        laid_out = np.zeros((len(self.segments), statistics.shape[1]), statistics.dtype)
        laid_out[list(rows)] = statistics[list(rows.values())]
        return laid_out


def key_of(sources: Sequence[str], positions: Sequence[int]) -> str:
    """Return the key of the draw over the sources at these positions, which count from 0."""
    return hashlib.sha256(json.dumps([sources, positions]).encode()).hexdigest()
