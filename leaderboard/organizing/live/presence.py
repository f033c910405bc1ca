"""Noting when each scorer was last seen, and when one has gone."""

from datetime import timedelta

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from leaderboard.evaluation import rankings
from leaderboard.models import SeenScorer, Task, TestSet
from leaderboard.organizing.live.enrolling import Declaration, Enrolment
from leaderboard.rules import locks

# A scorer asks more often than this, and most of its requests are to write nothing.
_NOTED_EVERY = timedelta(seconds=30)
# This many are remembered for each metric, besides those that are running.
_MOST_THAT_HAVE_LEFT = 10


def note_arrival(enrolment: Enrolment, declared: Declaration) -> None:
    """Note that a scorer has asked for work."""
    scorers, now = enrolment.metric.scorers, timezone.now()
    recent = scorers.filter(has_left=False, seen_at__gt=now - _NOTED_EVERY)
    if recent.filter(process=declared.process).exists():
        return
    only = [test_set.pk for test_set in enrolment.test_sets] if declared.test_sets else None
    fields = {"machine": declared.machine, "only": only, "seen_at": now, "has_left": False}
    scorers.update_or_create(process=declared.process, defaults=fields)
    forgotten = scorers.filter(has_left=True).values_list("pk", flat=True)[_MOST_THAT_HAVE_LEFT:]
    scorers.filter(pk__in=list(forgotten)).delete()


def note_work(task: Task, process: str) -> None:
    """Note that a scorer is still at an entry."""
    _rows_of(task, process).update(seen_at=timezone.now(), has_left=False)


def note_departure(task: Task, process: str) -> None:
    """Note that a scorer stops. The caller holds the task's lock."""
    _rows_of(task, process).update(seen_at=timezone.now(), has_left=True)
    _stop_waiting(task)


def notice_absences() -> None:
    """Let no new version wait for scorers that went without a word. The sweeper calls this."""
    since = timezone.now() - SeenScorer.ABSENT_AFTER
    silent = SeenScorer.objects.filter(has_left=False, seen_at__lte=since)
    for task in Task.objects.filter(pk__in=silent.values("metric__task")):
        with transaction.atomic():
            locks.lock(task)
            silent.filter(metric__task=task).update(has_left=True)
            _stop_waiting(task)


def _rows_of(task: Task, process: str) -> QuerySet[SeenScorer]:
    return SeenScorer.objects.filter(process=process, metric__task=task)


def _stop_waiting(task: Task) -> None:
    """Ask for the ranking jobs, as those decide whether a version can be shown."""
    for test_set in TestSet.all_in(task).filter(versions__ready=False).only("task").distinct():
        rankings.request(test_set)
