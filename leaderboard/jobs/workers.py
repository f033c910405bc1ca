"""Which workers are alive, and so why a job waits."""

from collections.abc import Iterable, Sequence
from datetime import timedelta

from django.conf import settings
from django.db.models.functions import Now

from leaderboard.models import Job, Worker

BEAT_SECONDS = 3
SILENCE = timedelta(seconds=15)


def beat(name: str, queues: Sequence[str], *, reaches_broker: bool = True) -> None:
    values = {"seen_at": Now(), "reaches_broker": reaches_broker}
    for queue in queues:
        if not Worker.objects.filter(name=name, queue=queue).update(**values):
            Worker.objects.filter(seen_at__lt=Now() - timedelta(days=1)).delete()
            Worker.objects.create(name=name, queue=queue, **values)


def why_stalled(jobs: Iterable[Job]) -> str:
    """What keeps these jobs from starting; nothing if they only wait their turn."""
    queues = {job.queue for job in jobs if job.unfinished}
    if not queues:
        return ""
    alive = list(Worker.objects.filter(seen_at__gt=Now() - SILENCE))
    if missing := queues - {worker.queue for worker in alive}:
        command = "celery -A leaderboard worker" if settings.REDIS_URL else "deadheat serve"
        which = f" for the {missing.pop()} queue" if alive else ""
        return (
            f"No worker is running{which}. Nothing is lost: the work goes on as soon as "
            f"the site's operator runs “{command}”."
        )
    if not any(worker.reaches_broker for worker in alive):
        return "The workers cannot reach Redis. Nothing is lost: the work goes on when it is back."
    return ""
