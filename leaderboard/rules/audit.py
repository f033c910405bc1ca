"""The log of who did what in a task."""

from django.db.models import Q, QuerySet

from leaderboard.models import Event, Task, TestSet, User
from leaderboard.rules import schedule


def record(user: User | None, subject: Task | TestSet, text: str, *, public: bool = False) -> None:
    """Add a line to the log. `user` is None for the command line.

    A public line is shown beside the rankings, so it must name no team and no entry.
    """
    test_set = subject if isinstance(subject, TestSet) else None
    task = subject.task if isinstance(subject, TestSet) else subject
    task.events.create(
        test_set=test_set, user=user, by_command=user is None, text=text, public=public
    )


def is_under_way(task: Task) -> bool:
    """Return whether a change to the rules of ranking could favour someone, and so is shown."""
    opened = task.visibility != Task.Visibility.DRAFT and schedule.has_opened(task)
    return opened or has_entries_of_teams(task)


def has_entries_of_teams(task: Task) -> bool:
    return task.teams.filter(of_organizers=False, submissions__isnull=False).exists()


def shown_with(test_set: TestSet) -> QuerySet[Event]:
    """Return the public lines about this test set or about its whole task."""
    return test_set.task.events.filter(Q(test_set=test_set) | Q(test_set=None), public=True)
