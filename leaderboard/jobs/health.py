"""Which workers are alive, and so why a job waits."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import timedelta

from django.conf import settings
from django.db.models import Count, Min, QuerySet
from django.db.models.functions import Now
from django.utils import timezone

from leaderboard.jobs import failures
from leaderboard.models import Job, Worker

BEAT_SECONDS = 3
SILENCE = timedelta(seconds=15)


@dataclass(frozen=True)
class QueueHealth:
    workers: int
    waiting: int
    running: int
    failed: int  # only those of `failures.alarming`
    longest_wait: int  # in seconds


def beat(name: str, queues: Sequence[str], *, reaches_broker: bool = True) -> None:
    """Note that this worker is alive. A new one also clears away those not seen for a day."""
    values = {"seen_at": Now(), "reaches_broker": reaches_broker}
    for queue in queues:
        if not Worker.objects.filter(name=name, queue=queue).update(**values):
            Worker.objects.filter(seen_at__lt=Now() - timedelta(days=1)).delete()
            Worker.objects.create(name=name, queue=queue, **values)


def alive() -> QuerySet[Worker]:
    return Worker.objects.filter(seen_at__gt=Now() - SILENCE)


def queues() -> dict[str, QueueHealth]:
    """Return the workers and the jobs of each queue, counted."""
    workers = Counter(alive().filter(reaches_broker=True).values_list("queue", flat=True))
    jobs = Job.objects.filter(state__in=[*Job.UNFINISHED, Job.State.FAILED])
    groups = jobs.values("kind", "state").annotate(count=Count("pk"), first=Min("requested_at"))
    counts: Counter[tuple[str, str]] = Counter()
    longest_wait: Counter[str] = Counter()
    for group in groups:
        queue = Job(kind=group["kind"]).queue
        counts[queue, group["state"]] += group["count"]
        if group["state"] == Job.State.WAITING:
            waited = int((timezone.now() - group["first"]).total_seconds())
            longest_wait[queue] = max(longest_wait[queue], waited)
    failed: Counter[str] = Counter()
    if any(state == Job.State.FAILED for _, state in counts):
        kinds = failures.alarming().values_list("kind", flat=True)
        failed.update(Job(kind=kind).queue for kind in kinds)
    return {
        queue: QueueHealth(
            workers=workers[queue],
            waiting=counts[queue, Job.State.WAITING],
            running=counts[queue, Job.State.RUNNING],
            failed=failed[queue],
            longest_wait=longest_wait[queue],
        )
        for queue in settings.CELERY_TASK_QUEUES
    }


def why_stalled(jobs: Iterable[Job]) -> str:
    """Return what keeps these jobs from starting, or nothing if they only wait their turn."""
    queues = {job.queue for job in jobs if job.unfinished}
    if not queues:
        return ""
    living = list(alive().defer("seen_at"))  # Otherwise each beat would end the kept pages.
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
