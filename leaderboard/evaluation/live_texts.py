"""The text that a live metric reads, and which versions give it the same text."""

from leaderboard.config.lru import LruCache
from leaderboard.evaluation import versions
from leaderboard.models import Measure, Version
from scoring.metrics.base import is_blank

_comparisons: LruCache[bool] = LruCache(5000)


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
        return _by_segment(version, measure).items() <= _by_segment(earlier, measure).items()

    if earlier.digest == version.digest:
        return False
    # All versions have the same sources, and a digest covers the rest of what a metric can read.
    key = earlier.digest, version.digest, measure.reads_reference, measure.reads_one_reference
    return _comparisons.get(key, compare)


def _by_segment(version: Version, measure: Measure) -> dict[int, list[str]]:
    """Return the references that the measure reads, by the number of each scored segment."""
    rows = zip(version.scored_numbers(), *references(version, measure), strict=True)
    return {number: texts for number, *texts in rows}
