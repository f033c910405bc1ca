"""Which workers are alive, and so why a job waits."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import timedelta

from django.conf import settings
from django.db.models import Count, Min, QuerySet
from django.db.models.functions import Now
from django.utils import timezone

from leaderboard.models import Job, Worker

BEAT_SECONDS = 3
SILENCE = timedelta(seconds=15)


@dataclass
class Queue:
    workers: int = 0
    waiting: int = 0
    running: int = 0
    failed: int = 0
    longest_wait: int = 0  # in seconds


def beat(name: str, queues: Sequence[str], *, reaches_broker: bool = True) -> None:
    values = {"seen_at": Now(), "reaches_broker": reaches_broker}
    for queue in queues:
        if not Worker.objects.filter(name=name, queue=queue).update(**values):
            Worker.objects.filter(seen_at__lt=Now() - timedelta(days=1)).delete()
            Worker.objects.create(name=name, queue=queue, **values)


def alive() -> QuerySet[Worker]:
    return Worker.objects.filter(seen_at__gt=Now() - SILENCE)


def queues() -> dict[str, Queue]:
    found = {name: Queue() for name in settings.CELERY_TASK_QUEUES}
    for worker in alive().filter(queue__in=found, reaches_broker=True):
        found[worker.queue].workers += 1
    jobs = Job.objects.filter(state__in=[*Job.UNFINISHED, Job.State.FAILED])
    for row in jobs.values("kind", "state").annotate(count=Count("pk"), first=Min("requested_at")):
        queue = found[Job(kind=row["kind"]).queue]
        vars(queue)[row["state"]] += row["count"]
        if row["state"] == Job.State.WAITING:
            waited = int((timezone.now() - row["first"]).total_seconds())
            queue.longest_wait = max(queue.longest_wait, waited)
    return found


def why_stalled(jobs: Iterable[Job]) -> str:
    """What keeps these jobs from starting; nothing if they only wait their turn."""
    queues = {job.queue for job in jobs if job.unfinished}
    if not queues:
        return ""
    living = list(alive())
    if missing := queues - {worker.queue for worker in living}:
        command = "celery -A leaderboard worker" if settings.REDIS_URL else "deadheat serve"
        which = f" for the {missing.pop()} queue" if living else ""
        return (
            f"No worker is running{which}. Nothing is lost: the work goes on as soon as "
            f"the site's operator runs “{command}”."
        )
    if not any(worker.reaches_broker for worker in living):
        return "The workers cannot reach Redis. Nothing is lost: the work goes on when it is back."
    return ""
