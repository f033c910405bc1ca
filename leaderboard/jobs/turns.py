"""Whose turn it is on the fast queue, so that one team's thirty jobs hold up nobody else's one.

A broker hands out messages in their order. So a message for a fast job only grants a turn, and the
worker gives that turn to the most urgent of the jobs that have a message under way. The job that
was passed over gets the turn of a later message.
"""

from datetime import timedelta

from django.db.models import Case, F, Q, When
from django.db.models.functions import Now

from leaderboard.jobs.lease import Lease
from leaderboard.models import Job

# An overall job lets all others go first for this long, so that one run follows a whole burst.
OVERALL_PATIENCE = timedelta(seconds=30)


def claim(job_id: int) -> Lease | None:
    """Take the job to which this job's message gives the turn, or return None if none waits."""
    if not Job.objects.filter(pk=job_id, kind__in=Job.FAST_KINDS).exists():
        return Lease.claim(job_id)
    while (most_urgent := _most_urgent(job_id)) is not None:
        if lease := Lease.claim(most_urgent):  # Another worker may have been faster.
            return lease
    return None


def _most_urgent(job_id: int) -> int | None:
    # A job may have run in an earlier turn, and been paused, before its own message comes.
    is_paused = Q(lease_until__gt=Now())
    has_message = Q(notified_at__isnull=False) | (Q(pk=job_id) & ~is_paused)
    waiting = Job.objects.filter(has_message, state=Job.State.WAITING, kind__in=Job.FAST_KINDS)
    is_patient = Q(kind=Job.Kind.OVERALL, requested_at__gt=Now() - OVERALL_PATIENCE)
    due_at = F("requested_at") + F("delay")
    in_turn = waiting.order_by(Case(When(is_patient, then=1), default=0), due_at, "pk")
    return in_turn.values_list("pk", flat=True).first()
