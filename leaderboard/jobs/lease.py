"""One run's hold on a job. Every write is conditional on still having that hold."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import timedelta

from django.conf import settings
from django.db import transaction
from django.db.models import F, QuerySet
from django.db.models.functions import Now

from leaderboard.jobs import queue
from leaderboard.models import Job

# Leases run on the database's clock, as workers' clocks may differ.
DURATION = timedelta(seconds=settings.LEASE_SECONDS)

# A job calls this with the share of its work that is done, from 0 to 1.
Progress = Callable[[float], None]
# A job's work runs outside any transaction, and returns a function that stores its result.
Store = Callable[[], object]


@dataclass(frozen=True)
class Lease:
    job: Job

    @classmethod
    def claim(cls, job_id: int) -> "Lease | None":
        """Take a waiting job. Of several workers that try at once, all but one get None."""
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
        """Return the job's row, or no row if another run has taken it since."""
        return Job.objects.filter(pk=self.job.pk, state=Job.State.RUNNING, claims=self.job.claims)

    def renew(self) -> bool:
        return bool(self._held().update(lease_until=Now() + DURATION))

    def report(self, progress: float) -> None:
        self._held().update(progress=progress)

    def finish(self, store: Store | None) -> None:
        """End the run, and in the same transaction store its result if it still holds the job."""
        self._end(Job.State.DONE, "", store)

    def fail(self, error: str, store: Store | None = None) -> None:
        """End the run with an error. `store` is for whatever must follow from that."""
        self._end(Job.State.FAILED, error, store)

    def give_back(self, pause: timedelta = timedelta()) -> None:
        """Let the job wait for another attempt. The sweeper sends its message after the pause."""
        self._held().update(state=Job.State.WAITING, lease_until=Now() + pause if pause else None)

    @transaction.atomic
    def _end(self, state: Job.State, error: str, store: Store | None) -> None:
        job = self._held().select_for_update().first()
        if job is None:
            return
        if job.again:
            self._held().update(state=Job.State.WAITING, attempts=0, again=False, lease_until=None)
            queue.notify_on_commit(job)
        else:
            self._held().update(state=state, error=error, lease_until=None)
        if store:
            store()
