"""What scorers owe a version over all its measures, and whether it waits for them."""

from collections.abc import Sequence

from leaderboard.evaluation.backlogs import Backlog
from leaderboard.evaluation.kinds import kind_of
from leaderboard.models import Measure, Submission, Version


def backlogs(version: Version) -> dict[Measure, Backlog]:
    """Return the backlog of each of the version's measures that scorers compute."""
    found = {measure: kind_of(measure).backlog(version) for measure in version.measures}
    return {measure: backlog for measure, backlog in found.items() if backlog}


def hold_up(version: Version, active: Sequence[Submission]) -> bool:
    """Return whether a new version is to wait, so that no entry drops off the board meanwhile.

    It waits only for a scorer that is running. Without one it is shown, and says who lacks a score.
    """
    if version.ready:
        return False
    shown = version.test_set.shown_version
    shown_measures = {measure.name: measure for measure in shown.measures}
    earlier = {entry.pk for entry in active if entry.received_at <= version.created_at}
    for measure, backlog in backlogs(version).items():
        due = earlier & backlog.waiting if backlog.has_scorer else set()
        if due and measure in version.deciding_measures:
            return True
        as_shown = shown_measures.get(measure.name)
        if due and as_shown and due & kind_of(as_shown).revisions(shown).keys():
            return True
    return False
