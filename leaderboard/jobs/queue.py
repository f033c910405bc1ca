"""Asking for a job, and telling the workers."""

import logging
import os
import threading
import time
from collections import defaultdict
from collections.abc import Mapping, Sequence
from concurrent.futures import Future
from datetime import timedelta

from django.conf import settings
from django.db import transaction
from django.db.models import Case, Expression, F, Q, QuerySet, Value, When
from django.db.models.functions import Least, Now

from leaderboard.celery import app
from leaderboard.models import Job

logger = logging.getLogger(__name__)

# After a failed send, requests leave the broker alone for this long and the sweeper catches up.
PAUSE_SECONDS = 5
SEND_SECONDS = 1
NO_DELAY = timedelta()
# This is much longer than a fast job takes, so the rest of a burst stays behind newer jobs.
DELAY_PER_PLACE = timedelta(seconds=5)

_consumer_pid: int | None = None
_paused_until = 0.0


def request(kind: Job.Kind, target: int, *, metric: str = "", delay: timedelta = NO_DELAY) -> None:
    """Have the job run after this transaction commits. Many requests at once cause one run.

    A `delay` lets later jobs go first, but leaves no worker idle: see `turns`.
    """
    with transaction.atomic():
        job, created = Job.objects.get_or_create(
            kind=kind, target=target, metric=metric, defaults={"delay": delay}
        )
        if not created:
            _request_again(Job.objects.filter(pk=job.pk), Value(delay))
        notify_on_commit(job)


@transaction.atomic
def request_many(
    kind: Job.Kind,
    targets: Sequence[int],
    *,
    metric: str = "",
    places: Mapping[int, int] | None = None,
) -> None:
    """Request the job of each target, in a few statements however many there are.

    `places` says how many test sets of the same burst come before each target's.
    """
    delays = {target: place * DELAY_PER_PLACE for target, place in (places or {}).items()}
    jobs = Job.objects.filter(kind=kind, target__in=targets, metric=metric)
    known = set(jobs.values_list("target", flat=True))
    new = [
        Job(kind=kind, target=target, metric=metric, delay=delays.get(target, NO_DELAY))
        for target in targets
        if target not in known
    ]
    Job.objects.bulk_create(new, ignore_conflicts=True)
    _request_again(jobs, _delay_by_target(delays))
    for job in jobs.order_by("target"):
        notify_on_commit(job)


def _delay_by_target(delays: Mapping[int, timedelta]) -> Case:
    targets_by_delay = defaultdict(list)
    for target, delay in delays.items():
        targets_by_delay[delay].append(target)
    cases = [
        When(target__in=targets, then=Value(delay))
        for delay, targets in targets_by_delay.items()
        if delay
    ]
    return Case(*cases, default=Value(NO_DELAY))


def _request_again(jobs: QuerySet[Job], delay: Expression) -> None:
    """Make an ended job wait, and a running one run once more, in one update.

    A job that already waits is updated too. The row's lock then keeps a worker from starting
    before this transaction's changes can be seen. Of two requests, the more urgent holds.
    """

    def unless_running(field: str, value: object) -> Case:
        return Case(
            When(state=Job.State.RUNNING, then=F(field)),
            default=Value(value),
            output_field=Job._meta.get_field(field),  # type: ignore[arg-type]
        )

    is_requested = Q(state=Job.State.WAITING) | Q(again=True)
    jobs.update(
        delay=Case(When(is_requested, then=Least("delay", delay)), default=delay),
        again=Case(When(state=Job.State.RUNNING, then=True), default=False),
        state=unless_running("state", Job.State.WAITING),
        attempts=unless_running("attempts", 0),
        progress=unless_running("progress", 0.0),
        requested_at=Case(When(state=Job.State.WAITING, then=F("requested_at")), default=Now()),
        error="",
        dismissed=False,
    )


def find(kind: Job.Kind, target: int, *, metric: str = "") -> Job | None:
    return Job.objects.filter(kind=kind, target=target, metric=metric).first()


def notify_on_commit(job: Job) -> None:
    """Send the job's message after the transaction commits, unless one is on its way."""

    def notify_if_new() -> None:
        if Job.objects.filter(pk=job.pk, state=Job.State.WAITING, notified_at=None).exists():
            notify(job)

    transaction.on_commit(notify_if_new, robust=True)


def mark_consumer() -> None:
    """Note that a worker runs in this very process, so the in-memory broker reaches it."""
    global _consumer_pid
    _consumer_pid = os.getpid()


def broker_is_down() -> bool:
    return time.monotonic() < _paused_until


def broker_fault() -> str:
    """Connect to Redis afresh. Return why that fails, or nothing if it works or none is set."""
    if not settings.REDIS_URL:
        return ""
    try:
        with app.connection_for_write() as connection:
            connection.ensure_connection(max_retries=0)
    except Exception as error:  # Kombu passes on whatever the transport raises.
        return _describe(error)
    return ""


def _describe(error: Exception) -> str:
    """Return the error's message, which the `repr` of Redis's own errors leaves out."""
    return str(error) or type(error).__name__


def notify(job: Job) -> bool:
    """Try to send the job's message, and return whether that worked.

    The sweeper makes up for any message that is not sent or is lost.
    """
    global _paused_until
    can_reach_a_worker = settings.REDIS_URL or _consumer_pid == os.getpid()
    if broker_is_down() or not can_reach_a_worker:
        return False
    row = Job.objects.filter(pk=job.pk, state=Job.State.WAITING)
    row.update(notified_at=Now())
    try:
        _send(job)
    except Exception as error:  # Kombu passes on whatever the transport raises.
        _paused_until = time.monotonic() + PAUSE_SECONDS
        logger.warning("Cannot reach Redis; jobs wait until it is back: %s", _describe(error))
        row.update(notified_at=None)
        return False
    return True


def _send(job: Job) -> None:
    """Send from another thread, so that a frozen Redis holds an upload up only for a moment."""
    sent: Future[None] = Future()

    def send() -> None:
        try:
            app.send_task("deadheat.run_job", [job.pk], queue=job.queue, retry=False)
            sent.set_result(None)
        except Exception as error:
            sent.set_exception(error)

    threading.Thread(target=send, name="send", daemon=True).start()
    sent.result(SEND_SECONDS if settings.REDIS_URL else None)
