"""The operator's page on queues, workers and jobs."""

from dataclasses import dataclass

from django.core.paginator import Page
from django.http import QueryDict

from leaderboard.jobs import failures, health, queue
from leaderboard.models import Job, Mail, User, Worker
from leaderboard.rules import outbox
from leaderboard.web.presenters import job_lines
from leaderboard.web.presenters.job_lines import JobLine

_JOBS_ENOUGH_TO_TELL_A_STALL = 500


@dataclass(frozen=True)
class StatusPage:
    why_stalled: str
    broker_fault: str
    unsent_mail: int  # It is 0 unless the mail job has failed.
    queues: dict[str, health.QueueHealth]
    oldest_waiting: JobLine | None
    running: list[JobLine]
    workers: list[Worker]
    shows_dismissed: bool  # in the place of the other failed jobs
    failed: "Page[JobLine]"  # the latest first
    dismissed_count: int

    @property
    def explains_dismissing(self) -> bool:
        """Return whether a job on the page is dismissed or can be. The mail job cannot."""
        return any(line.job.kind != Job.Kind.MAIL for line in self.failed)


def present(reader: User, params: QueryDict) -> StatusPage:
    unfinished = Job.objects.filter(state__in=Job.UNFINISHED).order_by("requested_at")
    oldest = unfinished.filter(state=Job.State.WAITING).first()
    shows_dismissed = "dismissed" in params
    failed = failures.outstanding()
    return StatusPage(
        why_stalled=health.why_stalled(unfinished[:_JOBS_ENOUGH_TO_TELL_A_STALL]),
        broker_fault=queue.broker_fault(),
        unsent_mail=Mail.objects.count() if outbox.is_held_up() else 0,
        queues=health.queues(),
        oldest_waiting=job_lines.describe([oldest], reader)[0] if oldest else None,
        running=job_lines.describe(list(unfinished.filter(state=Job.State.RUNNING)), reader),
        workers=list(health.alive().order_by("queue", "name")),
        shows_dismissed=shows_dismissed,
        failed=job_lines.page_of(failed.filter(dismissed=shows_dismissed), reader, params),
        dismissed_count=failed.filter(dismissed=True).count(),
    )
