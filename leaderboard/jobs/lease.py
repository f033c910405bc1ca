"""One run's hold on a job. Every write is conditional on still having that hold."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import timedelta

from django.conf import settings
from django.db import transaction
from django.db.models import F, QuerySet
from django.db.models.functions import Now

from leaderboard.jobs import queue
from leaderboard.models import Job, Submission

# Leases run on the database's clock, as workers' clocks may differ.
DURATION = timedelta(seconds=settings.LEASE_SECONDS)
MAX_ATTEMPTS = 5

Progress = Callable[[float], None]
# A job's work runs outside any transaction, and returns a function that stores its result.
Store = Callable[[], object]


@dataclass(frozen=True)
class Lease:
    job: Job

    @classmethod
    def claim(cls, job_id: int) -> "Lease | None":
        with transaction.atomic():
            claimed = Job.objects.filter(pk=job_id, state=Job.State.WAITING).update(
                state=Job.State.RUNNING,
                attempts=F("attempts") + 1,
                claims=F("claims") + 1,
                lease_until=Now() + DURATION,
                notified_at=None,
                again=False,
                progress=0,
            )
            return cls(Job.objects.get(pk=job_id)) if claimed else None

    def _held(self) -> QuerySet[Job]:
        return Job.objects.filter(pk=self.job.pk, state=Job.State.RUNNING, claims=self.job.claims)

    def renew(self) -> bool:
        return bool(self._held().update(lease_until=Now() + DURATION))

    def report(self, progress: float) -> None:
        self._held().update(progress=progress)

    def finish(self, store: Store | None) -> None:
        with transaction.atomic():
            if self._release(Job.State.DONE) and store:
                store()

    def fail(self, error: str) -> None:
        with transaction.atomic():
            if self._release(Job.State.FAILED, error) and self.job.kind in Job.SCORING_KINDS:
                # Another entry may now be the primary one, or a new version complete.
                lost = Submission.objects.filter(pk=self.job.target)
                for test_set_id in lost.values_list("test_set", flat=True):
                    queue.request(Job.Kind.RANK, test_set_id)

    def retry(self, cause: str) -> None:
        """Give the job back after a fault that may pass. The sweeper sends the next message."""
        if self.job.attempts < MAX_ATTEMPTS:
            self._held().update(state=Job.State.WAITING, lease_until=None)
        else:
            self.fail(f"Gave up after {MAX_ATTEMPTS} attempts: {cause}.")

    def _release(self, state: Job.State, error: str = "") -> bool:
        with transaction.atomic():
            job = self._held().select_for_update().first()
            if job is None:
                return False
            if job.again:
                self._held().update(
                    state=Job.State.WAITING, attempts=0, again=False, lease_until=None
                )
                queue.notify_on_commit(job)
            else:
                self._held().update(state=state, error=error, lease_until=None)
            return True
