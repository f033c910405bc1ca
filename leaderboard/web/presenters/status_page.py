"""The operator's page on queues, workers and jobs."""

from dataclasses import dataclass

from leaderboard.jobs import health, queue
from leaderboard.models import Job, Mail, Worker

_MOST_FAILED_JOBS = 100
_JOBS_ENOUGH_TO_TELL_A_STALL = 500


@dataclass(frozen=True)
class StatusPage:
    why_stalled: str
    broker_fault: str
    unsent_mail: int  # It is 0 unless the mail job has failed.
    queues: dict[str, health.QueueHealth]
    oldest_waiting: Job | None
    running: list[Job]
    workers: list[Worker]
    failed: list[Job]  # the latest first


def present() -> StatusPage:
    unfinished = Job.objects.filter(state__in=Job.UNFINISHED).order_by("requested_at")
    failed = Job.objects.filter(state=Job.State.FAILED).order_by("-requested_at")
    mail_has_failed = failed.filter(kind=Job.Kind.MAIL).exists()
    return StatusPage(
        why_stalled=health.why_stalled(unfinished[:_JOBS_ENOUGH_TO_TELL_A_STALL]),
        broker_fault=queue.broker_fault(),
        unsent_mail=Mail.objects.count() if mail_has_failed else 0,
        queues=health.queues(),
        oldest_waiting=unfinished.filter(state=Job.State.WAITING).first(),
        running=list(unfinished.filter(state=Job.State.RUNNING)),
        workers=list(health.alive().order_by("queue", "name")),
        failed=list(failed[:_MOST_FAILED_JOBS]),
    )
