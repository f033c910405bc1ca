"""What follows from a version's having no reference, which some metrics do not need."""

from leaderboard.evaluation import kinds
from leaderboard.models import Measure, Version
from scoring.wording import listed


def idle_measures(version: Version) -> list[Measure]:
    """Return the measures that rank nothing until the version has a reference."""
    ranked = kinds.ranked(version)
    return [measure for measure in version.measures if measure not in ranked]


def is_reference_awaited(version: Version) -> bool:
    """Return whether there can be no official ranking until a reference comes."""
    return version.measures[0] in idle_measures(version)


def what_is_idle(version: Version) -> str:
    """Return a sentence that names the measures which lack a reference, or nothing."""
    labels = [measure.label for measure in idle_measures(version)]
    if not labels:
        return ""
    verb = "needs" if len(labels) == 1 else "need"
    return f"{listed(labels)} {verb} a reference, and the test set has none."
