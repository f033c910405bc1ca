"""A loop in every worker that picks up what messages and dead workers have dropped."""

import logging
import os
import socket
import threading
import time
from collections.abc import Sequence
from datetime import timedelta

from django.db import connection, transaction
from django.db.models import F, Q
from django.db.models.functions import Now

from leaderboard.jobs import health, queue
from leaderboard.jobs.lease import Lease
from leaderboard.models import Job
from leaderboard.organizing.corrections import holding as held_corrections
from leaderboard.organizing.live import presence
from leaderboard.organizing.outside_scores import holding as held_scores
from leaderboard.participating import result_emails
from leaderboard.participating.uploading import holding
from leaderboard.worker import runner

logger = logging.getLogger(__name__)

RESEND_AFTER = timedelta(seconds=10)
# Only the head of each queue is sent again, or a long backlog would flood the broker.
RESEND_AT_ONCE = 20


def sweep() -> None:
    _free_expired_leases()
    for job in _jobs_to_announce():
        if not queue.notify(job):
            break


def _free_expired_leases() -> None:
    expired = Job.objects.filter(state=Job.State.RUNNING, lease_until__lt=Now())
    if expired.exists():  # On SQLite, even a transaction that changes nothing takes the write lock.
        with transaction.atomic():
            for job in expired.select_for_update(skip_locked=True):
                runner.retry(Lease(job), "its worker stopped each time")


def _jobs_to_announce() -> list[Job]:
    """Return the waiting jobs whose message was never sent, or may have been lost."""
    waiting = Job.objects.filter(state=Job.State.WAITING).order_by("requested_at", "pk")
    due = list(waiting.filter(notified_at=None).exclude(lease_until__gt=Now())[:500])
    fast = Q(kind__in=Job.FAST_KINDS)
    for in_queue in (fast, ~fast):
        head = waiting.filter(in_queue).values("pk")[:RESEND_AT_ONCE]
        due += waiting.filter(pk__in=head, notified_at__lt=Now() - RESEND_AFTER)
    return due


def forget_old_runs() -> None:
    """Treat every lease and message as lost, for a server that has just started alone."""
    Job.objects.filter(state=Job.State.WAITING).update(notified_at=None)
    Job.objects.filter(state=Job.State.RUNNING).update(lease_until=F("requested_at") - RESEND_AFTER)


def start(queues: Sequence[str]) -> None:
    """Sweep each second for as long as this process lives, and vouch for its queues."""
    queue.mark_consumer()
    threading.Thread(target=_loop, args=[queues], name="sweeper", daemon=True).start()


def _loop(queues: Sequence[str]) -> None:
    name = f"{socket.gethostname()}:{os.getpid()}"
    last_error = ""
    last_beat = float("-inf")
    while True:
        try:
            sweep()
            if time.monotonic() - last_beat > health.BEAT_SECONDS:
                health.beat(name, queues, reaches_broker=not queue.broker_is_down())
                last_beat = time.monotonic()
                result_emails.send_due()
                holding.discard_abandoned()
                held_corrections.discard_abandoned()
                held_scores.discard_abandoned()
                presence.notice_absences()
            last_error = ""
        except Exception as error:  # The database may be away for a while, or not yet migrated.
            if str(error) != last_error:
                logger.error("The sweeper cannot use the database: %s", error)
            last_error = str(error)
            connection.close()
        time.sleep(1)
