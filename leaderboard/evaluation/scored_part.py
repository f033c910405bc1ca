"""The segments that one ranking rests on."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property
from itertools import compress
from typing import Self

import numpy as np
from numpy.typing import NDArray

from leaderboard.evaluation import versions
from leaderboard.models import Part, Split, Version
from leaderboard.rules import splits
from scoring.inference import Method
from scoring.inference.averaging import DomainMap, map_domains


@dataclass(frozen=True)
class ScoredPart:
    """The scored segments of a version that lie in one part: the public, the hidden, or all."""

    version: Version
    part: str
    public_percent: int
    split_id: int

    @classmethod
    def of(cls, version: Version, part: str) -> Self:
        """Return that part of the version, as its test set is split now."""
        test_set = version.test_set
        return cls(version, part, test_set.phase.public_percent, test_set.split_id)

    @property
    def key(self) -> tuple[int, datetime, str, int, int]:
        """Return all that decides which text this is, for a fingerprint or a cache."""
        version = self.version
        return version.pk, version.created_at, self.part, self.public_percent, self.split_id

    @cached_property
    def mask(self) -> NDArray[np.bool_]:
        """Return whether each of the version's scored segments lies in this part."""
        if self.part == Part.ALL:
            return np.ones(self.version.scored_count, bool)
        test_set = self.version.test_set
        is_current = self.split_id == test_set.split_id
        split = test_set.split if is_current else Split.objects.get(pk=self.split_id)
        public = splits.public_segments(split, self.public_percent)[self._scored_positions]
        return public if self.part == Part.PUBLIC else ~public

    @cached_property
    def size(self) -> int:
        return int(self.mask.sum())

    @cached_property
    def positions(self) -> NDArray[np.intp]:
        """Return where each segment of this part stands in the source, counted from 0."""
        return self._scored_positions[self.mask]

    @property
    def _scored_positions(self) -> NDArray[np.intp]:
        return versions.scored_positions(self.version)

    @cached_property
    def documents(self) -> list[str] | None:
        """Return the document id of each segment of this part, if the test set has ids."""
        ids = versions.documents(self.version)
        return self.cut(ids) if ids else None

    @cached_property
    def domains(self) -> list[str] | None:
        """Return the domain of each segment of this part, if the test set has domains."""
        names = versions.domains(self.version)
        return self.cut(names) if names else None

    def domain_map(self, method: Method) -> DomainMap | None:
        """Return the domains that this method averages over, if it does and the part has some."""
        if method.average != "domains":  # Most rankings are spared reading the domains.
            return None
        return map_domains(self.domains, method)

    def cut(self, of_scored_segments: Sequence[str]) -> list[str]:
        """Take a value for each scored segment, and return those that belong to this part."""
        return list(compress(of_scored_segments, self.mask))
