"""Which job scores an entry by which metric.

An entry's fast metrics share one job. Each slow metric has a job of its own, and so its own
process, time limit, attempts and error. Earlier releases stored one job for all slow metrics, which
names none. It stands for all of them until it runs, and then asks for a job for each.
"""

from collections.abc import Collection
from dataclasses import dataclass
from typing import Self

from leaderboard.models import Job, Measure, Version

# This is the kind of measure that has scoring jobs. The rules need to know it, and lie below the
# classes of the kinds.
COMPUTED = "computed"


@dataclass(frozen=True, order=True)
class ScoringJob:
    """One of the jobs that an entry can have. With the entry's id, it names a row."""

    kind: Job.Kind
    metric: str = ""

    @classmethod
    def of(cls, measure: Measure) -> Self:
        return cls(Job.Kind.SCORE_SLOW, measure.name) if measure.slow else cls(Job.Kind.SCORE)


def find(jobs_of_entry: Collection[Job], measure: Measure) -> Job | None:
    """Return the one of an entry's jobs that scores it by this measure, if there is one.

    A job that cuts the entry stands for all the others until it is done, as they wait for it.
    """
    cutting = [job for job in jobs_of_entry if job.kind in Job.CUTTING_KINDS]
    if not_done := [job for job in cutting if job.state != Job.State.DONE]:
        return min(not_done, key=lambda job: job.failed)
    wanted = ScoringJob.of(measure)
    by_metric = {job.metric: job for job in jobs_of_entry if job.kind == wanted.kind}
    return by_metric.get(wanted.metric) or by_metric.get("")


def behind_official(version: Version) -> list[Measure]:
    """Return the measures with a scoring job without which an entry has no official score.

    That is the official measure itself, or those that it combines, or none at all.
    """
    return [measure for measure in version.deciding_measures if measure.kind == COMPUTED]
