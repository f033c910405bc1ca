"""The log of who did what in a task."""

from django.db.models import Q, QuerySet

from leaderboard.models import Event, Phase, Submission, Task, TestSet, User
from leaderboard.rules import schedule


def record(
    user: User | None, subject: Task | Phase | TestSet, text: str, *, public: bool = False
) -> None:
    """Add a line to the log. `user` is None for the command line.

    A public line is shown beside the subject's rankings, so it must name no team and no entry.
    """
    task = subject if isinstance(subject, Task) else subject.task
    task.events.create(
        phase=subject if isinstance(subject, Phase) else None,
        test_set=subject if isinstance(subject, TestSet) else None,
        user=user,
        by_command=user is None,
        text=text,
        public=public,
    )


def is_under_way(phase: Phase) -> bool:
    """Return whether a change to the rules of ranking could favour someone, and so is shown."""
    opened = phase.task.visibility != Task.Visibility.DRAFT and schedule.has_opened(phase)
    return opened or has_entries_of_teams(phase)


def has_entries_of_teams(phase: Phase) -> bool:
    return Submission.objects.filter(test_set__phase=phase, team__of_organizers=False).exists()


def shown_overall(phase: Phase) -> QuerySet[Event]:
    """Return the public lines about the whole phase."""
    return phase.task.events.filter(phase=phase, public=True)


def shown_with(test_set: TestSet) -> QuerySet[Event]:
    """Return the public lines about this test set or about its whole phase."""
    about_it = Q(test_set=test_set) | Q(phase=test_set.phase_id)
    return test_set.task.events.filter(about_it, public=True)
