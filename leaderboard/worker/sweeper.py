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
from leaderboard.participating import result_emails

logger = logging.getLogger(__name__)

RESEND_AFTER = timedelta(seconds=10)
# Only the head of each queue is sent again, or a long backlog would flood the broker.
RESEND_AT_ONCE = 20


def sweep() -> None:
    expired = Job.objects.filter(state=Job.State.RUNNING, lease_until__lt=Now())
    if expired.exists():
        with transaction.atomic():
            for job in expired.select_for_update(skip_locked=True):
                Lease(job).retry("its worker stopped each time")
    waiting = Job.objects.filter(state=Job.State.WAITING).order_by("requested_at", "pk")
    due = list(waiting.filter(notified_at=None)[:500])
    fast = Q(kind__in=Job.FAST_KINDS)
    for in_queue in (fast, ~fast):
        head = waiting.filter(in_queue).values("pk")[:RESEND_AT_ONCE]
        due += waiting.filter(pk__in=head, notified_at__lt=Now() - RESEND_AFTER)
    for job in due:
        if not queue.notify(job):
            break


def forget_old_runs() -> None:
    """For a server that has just started alone: no lease or message from before is alive."""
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
            last_error = ""
        except Exception as error:  # the database may be away for a while, or not yet migrated
            if str(error) != last_error:
                logger.error("The sweeper cannot use the database: %s", error)
            last_error = str(error)
            connection.close()
        time.sleep(1)
