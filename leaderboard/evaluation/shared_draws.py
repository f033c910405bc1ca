"""Lining up test sets that have the same sources, so that one draw resamples them together."""

import hashlib
import sys
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from leaderboard.config.lru import LruCache, SizedCache
from leaderboard.evaluation import versions
from leaderboard.models import Version
from scoring.formats import TestSetText, speech
from scoring.inference import draws
from scoring.inference.averaging import DomainMap

Positions = NDArray[np.intp]  # of segments in the source, from 0 and in order


@dataclass(frozen=True)
class CountedSegments:
    """The segments of one test set that count, in the version that gives their documents."""

    version: Version
    positions: Positions


@dataclass(frozen=True)
class SharedDraw:
    """The segments that a test set is resampled on. Test sets with equal keys share the draw."""

    key: str
    positions: Positions
    documents: list[str] | None

    def size_in_bytes(self) -> int:
        ids = self.documents or []
        return self.positions.nbytes + sys.getsizeof(ids) + sum(map(sys.getsizeof, set(ids)))

    def padded(self, table: NDArray[Any], own: Positions) -> NDArray[Any]:
        """Add a row of zeros, which counts for nothing, for each drawn segment not in `own`."""
        if len(own) == len(self.positions):
            return table
        padded = np.zeros((len(self.positions), table.shape[1]), table.dtype)
        padded[np.searchsorted(self.positions, own)] = table
        return padded

    def padded_domains(self, domains: DomainMap, own: Positions) -> DomainMap:
        """Put each drawn segment that is not in `own` into no domain."""
        return domains.spread_out(np.searchsorted(self.positions, own), len(self.positions))


# With these, no table but a worker's first reads the text of its test sets.
_source_keys: LruCache[str] = LruCache(256)
_draws: SizedCache[SharedDraw] = SizedCache(70_000_000)  # bytes


def line_up(shares: Sequence[CountedSegments]) -> list[SharedDraw]:
    """Return the draw of each test set."""
    source_keys = [_source_key(share.version) for share in shares]
    positions_by_sources = defaultdict(list)
    for key, share in zip(source_keys, shares, strict=True):
        positions_by_sources[key].append(share.positions)
    unions = {key: _union(all_) for key, all_ in positions_by_sources.items()}
    return [
        _draw(share.version, _positions_to_draw(share.positions, unions[key]))
        for key, share in zip(source_keys, shares, strict=True)
    ]


def digest(positions: Positions) -> str:
    return hashlib.sha256(positions.tobytes()).hexdigest()


def _union(of_test_sets: Sequence[Positions]) -> Positions:
    return np.flatnonzero(np.bincount(np.concatenate(of_test_sets)))


def _positions_to_draw(own: Positions, union: Positions) -> Positions:
    """Return the segments that any test set with these sources scores, so that all share a draw.

    A test set that lacks most of them is drawn alone, as a resample could hold none of its own.
    """
    return union if 2 * len(own) >= len(union) else own


def _source_key(version: Version) -> str:
    same = version if version.source_digest else version.test_set.history[0]
    return _source_keys.get(
        (same.pk, same.created_at),
        lambda: draws.key_of(_identity(same, versions.without_references(same)), []),
    )


def _identity(version: Version, text: TestSetText) -> list[str]:
    """Return the source. A test set without one is known by its size and its first references."""
    return speech.identity(text) or [str(text.size), version.test_set.history[0].digest]


def _draw(version: Version, positions: Positions) -> SharedDraw:
    def make() -> SharedDraw:
        text, places = versions.without_references(version), positions.tolist()
        documents = [sys.intern(text.documents[at]) for at in places] if text.documents else None
        return SharedDraw(draws.key_of(_identity(version, text), places), positions, documents)

    key = version.pk, version.created_at, digest(positions)
    return _draws.get_or_make(key, make, SharedDraw.size_in_bytes)
