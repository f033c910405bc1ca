"""The list of tasks on the home page."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime

from django.db.models import Count, Prefetch, Q, prefetch_related_objects
from django.utils import timezone

from leaderboard.models import Phase, Submission, Task, TestSet
from leaderboard.rules import disclosure, schedule
from leaderboard.rules.access import Visitor
from leaderboard.web.presenters import phase_parts, wording
from leaderboard.web.presenters.elements import Link, Tag
from scoring.wording import counted

_MOST_TEST_SET_LINKS = 5


@dataclass(frozen=True)
class TaskCard:
    task: Task
    phase: Phase  # the current one
    tags: list[Tag]
    opens_at: datetime | None  # None once the phase has opened
    deadline_has_passed: bool
    extension: datetime | None  # of the visitor's team
    size: list[str]
    links: list[Link]


@dataclass(frozen=True)
class Turnout:
    """How many teams have an entry in a task, and how many entries there are, with baselines."""

    teams: int = 0
    entries: int = 0


def cards(tasks: Sequence[Task], visitor: Visitor) -> list[TaskCard]:
    """Return a card for each task. It takes four queries, however many tasks there are."""
    test_sets = TestSet.shown.only("task", "phase", "slug", "title")
    prefetch_related_objects(tasks, "phases", Prefetch("test_sets", test_sets))
    turnouts = _turnouts(tasks)
    extensions = phase_parts.own_extensions(visitor, tasks)
    return [_card(task, turnouts.get(task.pk, Turnout()), extensions) for task in tasks]


def _card(task: Task, turnout: Turnout, extensions: dict[int, datetime]) -> TaskCard:
    phase = schedule.current_phase(task)
    return TaskCard(
        task=task,
        phase=phase,
        tags=phase_parts.stage_line(phase, extensions.get(phase.pk)).tags,
        extension=extensions.get(phase.pk),
        opens_at=None if schedule.has_opened(phase) else phase.opens_at,
        deadline_has_passed=phase.deadline is not None and phase.deadline < timezone.now(),
        size=_size(task, turnout),
        links=_test_set_links(phase),
    )


def _turnouts(tasks: Sequence[Task]) -> dict[int, Turnout]:
    """Return the turnout of each task that has entries, by the task's id.

    Only organizers may know who has registered, so a team counts once its entry is on show.
    """
    shown = Submission.objects.filter(test_set__task__in=tasks, test_set__hidden=False)
    rows = (
        shown.filter(Submission.ACTIVE, derived=False)
        .values_list("test_set__task")
        .annotate(
            teams=Count("team", distinct=True, filter=Q(team__of_organizers=False)),
            entries=Count("pk"),
        )
    )
    return {task_id: Turnout(teams, entries) for task_id, teams, entries in rows}


def _size(task: Task, turnout: Turnout) -> list[str]:
    test_set_count = task.test_sets.count()
    if not test_set_count:
        return ["No test set at the moment"]
    size = [counted(test_set_count, "test set")]
    # A count of the teams would tell which anonymous entries come from the same one.
    if turnout.teams and not any(map(disclosure.may_hide_names, task.phases.all())):
        size.append(counted(turnout.teams, "team"))
    return [*size, wording.entries(turnout.entries)]


def _test_set_links(phase: Phase) -> list[Link]:
    """Return the links to the first few rankings, and one to the task's page for all the rest."""
    task = phase.task
    test_sets = [test_set for test_set in task.test_sets.all() if test_set.phase_id == phase.pk]
    has_too_many = len(test_sets) > _MOST_TEST_SET_LINKS
    named = test_sets[: _MOST_TEST_SET_LINKS - 1] if has_too_many else test_sets
    links = [Link(test_set.title, test_set.get_absolute_url()) for test_set in named]
    if has_too_many:
        links.append(Link(f"and {len(test_sets) - len(named)} more", task.get_absolute_url()))
    return links
