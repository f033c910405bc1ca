"""What a request must heed if a task or a test set is taken away while it runs."""

from collections.abc import Collection
from datetime import datetime, timedelta

from leaderboard.models import Task, TestSet
from leaderboard.rules.access import ARCHIVED, Role
from scoring.errors import InputError

# The log's line about a deletion starts with this.
TEST_SET_WAS_DELETED = "Deleted the test set"

# A deletion writes its line a little before others can see what it has done.
_LONGEST_COMMIT = timedelta(seconds=30)


def require_still_open(role: Role, test_sets: Collection[TestSet]) -> None:
    """Refuse entries for what was deleted, hidden or archived since the request read it.

    The caller holds the team's lock, for which each of those changes waits.
    """
    among = TestSet.objects if role.organizes else TestSet.shown
    found = among.filter(pk__in=[test_set.pk for test_set in test_sets])
    is_archived = dict(found.values_list("pk", "task__archived"))
    for test_set in test_sets:
        if test_set.pk not in is_archived:
            raise InputError(f"The organizers have just removed the test set “{test_set}”.")
        if is_archived[test_set.pk] and not role.organizes:
            raise InputError(ARCHIVED)


def has_lost_a_test_set(task: Task, since: datetime) -> bool:
    """Return whether one may have been deleted under a request that was received at that time."""
    lines = task.events.filter(text__startswith=TEST_SET_WAS_DELETED)
    return lines.filter(at__gte=since - _LONGEST_COMMIT).exists()
