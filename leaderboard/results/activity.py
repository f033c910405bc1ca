"""What the workers are doing for a test set."""

from dataclasses import dataclass
from typing import Self

from django.db.models import Q

from leaderboard.jobs import health
from leaderboard.models import Job, TestSet


@dataclass(frozen=True)
class Activity:
    """The scoring and ranking jobs of a test set that wait, run or have failed."""

    jobs: list[Job]

    @classmethod
    def of(cls, test_set: TestSet) -> Self:
        scoring = Q(kind__in=Job.SCORING_KINDS, target__in=test_set.submissions.values("pk"))
        ranking = Q(kind=Job.Kind.RANK, target=test_set.pk)
        states = [*Job.UNFINISHED, Job.State.FAILED]
        jobs = Job.objects.filter(scoring | ranking, state__in=states)
        # These change all through a run, and a kept page that had read them would end each time.
        return cls(list(jobs.defer("progress", "lease_until", "notified_at")))

    @property
    def scoring_jobs(self) -> list[Job]:
        return [job for job in self.jobs if job.kind in Job.SCORING_KINDS]

    @property
    def rank_job(self) -> Job | None:
        return next((job for job in self.jobs if job.kind == Job.Kind.RANK), None)

    @property
    def busy(self) -> bool:
        return any(job.unfinished for job in self.jobs)

    @property
    def waiting(self) -> int:
        """Return how many submissions are still being scored."""
        return len({job.target for job in self.scoring_jobs if job.unfinished})

    @property
    def why_stalled(self) -> str:
        return health.why_stalled(self.jobs)
