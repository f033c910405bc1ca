"""The human reference of a round. It is rated and ranked as an entry that is only rated."""

from itertools import count

from leaderboard.models import Output, Submission, TestSet, User
from leaderboard.models.names import fold_name
from leaderboard.organizing import rated_entries
from leaderboard.rules import entries
from scoring.formats import SystemOutput

ENTRY_NAME = "Human reference"


def entry_with(test_set: TestSet, text: SystemOutput) -> Submission | None:
    """Return an entry that is only rated and has this very text, whatever its name."""
    for entry in entries.active(test_set).filter(rated_only=True).reverse():
        stored = Output.objects.filter(submission=entry).values_list("segments", flat=True)
        if stored.first() == text.segments:
            return entry
    return None


def add_entry(user: User, test_set: TestSet, number: int, text: SystemOutput) -> Submission:
    """Add an entry for the reference, under a name that no baseline has. Hold the task's lock."""
    baselines = entries.active(test_set).filter(team__of_organizers=True)
    taken = set(map(fold_name, baselines.values_list("name", flat=True)))
    stem = ENTRY_NAME if test_set.version.reference_count == 1 else f"{ENTRY_NAME} {number}"
    names = (stem if copy == 1 else f"{stem} ({copy})" for copy in count(1))
    name = next(name for name in names if fold_name(name) not in taken)
    return rated_entries.add(user, test_set, name, text)
