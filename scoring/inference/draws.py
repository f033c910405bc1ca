"""How one test set's segments lie in a draw that it may share with others."""

import hashlib
import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from scoring.inference.averaging import DomainMap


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
        rows = self._row_at_place(row_of)
        laid_out = np.zeros((len(self.segments), statistics.shape[1]), statistics.dtype)
        laid_out[list(rows)] = statistics[list(rows.values())]
        return laid_out

    def lay_out_domains(self, domains: DomainMap, row_of: Mapping[int, int]) -> DomainMap:
        """Return the domain at each place, as `lay_out` does the statistics."""
        rows = self._row_at_place(row_of)
        own = domains.only(np.fromiter(rows.values(), np.intp))
        return own.spread_out(np.fromiter(rows, np.intp), len(self.segments))

    def _row_at_place(self, row_of: Mapping[int, int]) -> dict[int, int]:
        return {at: row_of[number] for at, number in enumerate(self.segments) if number is not None}


def key_of(sources: Sequence[str], positions: Sequence[int]) -> str:
    """Return the key of the draw over the sources at these positions, which count from 0."""
    return hashlib.sha256(json.dumps([sources, positions]).encode()).hexdigest()
