"""The text that a live metric reads, and which versions give it the same text."""

import sys

import numpy as np
from numpy.typing import NDArray

from leaderboard.config.lru import LruCache, SizedCache
from leaderboard.evaluation import versions
from leaderboard.evaluation.source_kinds import with_same_source
from leaderboard.models import Measure, Version
from scoring.metrics.base import is_blank

_comparisons: LruCache[bool] = LruCache(5000)
# The limit is in bytes.
_hashes: SizedCache[NDArray[np.int64]] = SizedCache(50_000_000)
_NOT_SCORED = 0


def references(version: Version, measure: Measure) -> list[list[str]]:
    """Return the references that a scorer gets, each with its text for every scored segment.

    A metric that reads one reference gets, for each segment, the first that is not blank.
    """
    if not measure.reads_reference:
        return []
    sides = versions.references(version)
    if not measure.reads_one_reference or len(sides) < 2:
        return sides
    of_segments = zip(*sides, strict=True)
    return [[next((text for text in texts if not is_blank(text)), "") for texts in of_segments]]


def alike(version: Version) -> list[int]:
    """Return the ids of the test set's versions with just these references and scored segments."""
    return [other.pk for other in version.test_set.history if other.digest == version.digest]


def serving(version: Version, measure: Measure) -> list[int]:
    """Return the ids of the versions whose scores by the measure hold for this version too."""
    earlier = (other for other in version.test_set.history if other.number < version.number)
    return [*alike(version), *(other.pk for other in earlier if _serves(other, version, measure))]


def _serves(earlier: Version, version: Version, measure: Measure) -> bool:
    """Return whether an earlier version with other text had all that the measure reads in this."""

    def compare() -> bool:
        wanted, had = _segment_hashes(version, measure), _segment_hashes(earlier, measure)
        is_wanted = wanted != _NOT_SCORED
        return np.array_equal(wanted[is_wanted], had[is_wanted])

    if earlier.digest == version.digest or not with_same_source(version, measure, [earlier]):
        return False
    return _comparisons.get((earlier.digest, *_text_key(version, measure)), compare)


def _segment_hashes(version: Version, measure: Measure) -> NDArray[np.int64]:
    """Return a hash of each segment's references, so that no comparison reads the text again."""

    def compute() -> NDArray[np.int64]:
        positions = versions.scored_positions(version)
        rows = zip(positions.tolist(), *references(version, measure), strict=True)
        hashes = np.full(version.test_set.segment_count, _NOT_SCORED)
        hashes[positions] = list(map(hash, rows))
        return hashes

    return _hashes.get_or_make(_text_key(version, measure), compute, sys.getsizeof)


def _text_key(version: Version, measure: Measure) -> tuple[str, bool, bool]:
    """Return what decides the references that the measure reads."""
    return version.digest, measure.reads_reference, measure.reads_one_reference
