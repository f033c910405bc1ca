"""Making changes to one task, test set or team happen one after another.

A transaction that needs several locks takes them in that order, so that no two wait for each other.
One that has several test sets ranked again takes the task's, as it also locks each of their jobs.
"""

from typing import TypeVar

from django.db.models import Model
from django.shortcuts import get_object_or_404

from leaderboard.models import Phase, Task, Team, TestSet

Row = TypeVar("Row", bound=Model)


def lock(row: Row) -> Row:
    """Lock the row until the transaction ends, and return a fresh copy of it.

    Others stay free to add rows that point to it. SQLite has no row locks, and needs none, as
    there every transaction takes the write lock at its start.
    """
    return type(row)._base_manager.select_for_update(no_key=True).get(pk=row.pk)


def lock_phase(phase: Phase) -> Phase:
    """Take the lock of the phase's task, which guards all its phases, and return a fresh copy."""
    return get_object_or_404(lock(phase.task).phases, pk=phase.pk)


def lock_across_test_sets(team: Team) -> None:
    """Take the locks for a change to the team's entries in more than one test set."""
    lock(team.task)
    lock(team)


def lock_whole(task: Task) -> Task:
    """Lock the task with all of its test sets and teams, and return a fresh copy of it.

    Until the transaction ends, nobody can change a setting, a version or an entry.
    """
    task = lock(task)
    list(TestSet.all_in(task).select_for_update(no_key=True).values("pk"))
    list(task.teams.select_for_update(no_key=True).values("pk"))
    return task


def lock_with_its_task(test_set: TestSet) -> TestSet:
    """Take the locks of `lock_whole`, and return a fresh copy of the test set."""
    task = lock_whole(test_set.task)
    fresh = get_object_or_404(TestSet.all_in(task).select_related("phase"), pk=test_set.pk)
    fresh.phase.task = task
    return fresh
