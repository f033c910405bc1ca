"""The log of who did what in a task."""

from django.db.models import Q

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


def shown_overall(phase: Phase) -> list[Event]:
    """Return the public lines about the whole phase."""
    return _in_public(phase.task, Q(phase=phase))


def shown_with(test_set: TestSet) -> list[Event]:
    """Return the public lines about this test set or about its whole phase."""
    return _in_public(test_set.task, Q(test_set=test_set) | Q(phase=test_set.phase_id))


def _in_public(task: Task, about: Q) -> list[Event]:
    """Return these public lines, without the title of any test set that is hidden now."""
    events = list(task.events.filter(about, public=True))
    if of_phases := [event for event in events if event.phase_id]:
        hidden = TestSet.objects.filter(task=task, hidden=True)
        for title in hidden.values_list("title", flat=True):
            for event in of_phases:
                event.text = event.text.replace(f"“{title}”", "a test set")
    return events
