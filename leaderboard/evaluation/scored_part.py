"""The segments that one ranking rests on."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import compress

import numpy as np
from numpy.typing import NDArray

from leaderboard.evaluation import versions
from leaderboard.models import Version
from leaderboard.rules import splits


@dataclass(frozen=True)
class ScoredPart:
    """The scored segments of a version that lie in one part: the public, the hidden, or all."""

    version: Version
    part: str
    public_percent: int

    @cached_property
    def mask(self) -> NDArray[np.bool_]:
        """Return whether each of the version's scored segments lies in this part."""
        return splits.mask(self.version, self.part, self.public_percent)

    @property
    def size(self) -> int:
        return int(self.mask.sum())

    @cached_property
    def positions(self) -> NDArray[np.intp]:
        """Return where each segment of this part stands in the source, counted from 0."""
        numbers = self.version.segments.filter(scored=True).values_list("number", flat=True)
        return np.array(numbers, np.intp)[self.mask] - 1

    @cached_property
    def documents(self) -> list[str] | None:
        """Return the document id of each segment of this part, if the test set has ids."""
        ids = versions.documents(self.version)
        return self.cut(ids) if ids else None

    def cut(self, of_scored_segments: Sequence[str]) -> list[str]:
        """Take a value for each scored segment, and return those that belong to this part."""
        return list(compress(of_scored_segments, self.mask))
