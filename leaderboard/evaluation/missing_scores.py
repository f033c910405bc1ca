"""The scores that a version still lacks, and whether it can be shown without them."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from django.db.models import QuerySet

from leaderboard.evaluation import kinds
from leaderboard.jobs import queue, scoring_jobs
from leaderboard.jobs.scoring_jobs import ScoringJob
from leaderboard.models import Job, Measure, Submission, Version


@dataclass(frozen=True)
class MissingScore:
    entry: Submission
    measure: Measure
    job_state: str | None  # None if the job was never asked for

    @property
    def has_failed(self) -> bool:
        return self.job_state == Job.State.FAILED

    @property
    def is_under_way(self) -> bool:
        return self.job_state in Job.UNFINISHED


def find(version: Version, active: Sequence[Submission]) -> list[MissingScore]:
    """Return each pair of an entry and a computed metric for it that `version` has no score for."""
    # Jobs are read before statistics, so a job that ends between the two reads shows in the second.
    jobs_by_entry = defaultdict(list)
    for job in _scoring_jobs(version).only("kind", "target", "metric", "state"):
        jobs_by_entry[job.target].append(job)
    scored = set(version.statistics.values_list("signature", "submission"))
    missing = []
    for measure in kinds.scored_by_workers(version):
        for entry in filter(kinds.kind_of(measure).is_for, active):
            if (measure.signature, entry.pk) not in scored:
                its_job = scoring_jobs.find(jobs_by_entry[entry.pk], measure)
                missing.append(MissingScore(entry, measure, its_job.state if its_job else None))
    return missing


def request(missing: Sequence[MissingScore]) -> None:
    """Ask for the scores that no job is working on. A failed job is left to the organizers."""
    jobs = [
        (ScoringJob.of(score.measure), score.entry.pk)
        for score in missing
        if not score.has_failed and not score.is_under_way
    ]
    for job, submission_id in dict.fromkeys(jobs):
        queue.request(job.kind, submission_id, metric=job.metric)


def forget_needless_failures(latest: Version) -> None:
    """Delete the failed jobs of slow metrics that the test set no longer computes."""
    wanted = [measure.name for measure in kinds.scored_by_workers(latest) if measure.slow]
    failed = _scoring_jobs(latest).filter(kind=Job.Kind.SCORE_SLOW, state=Job.State.FAILED)
    needless = failed.exclude(metric__in=[*wanted, ""]) if wanted else failed
    if needless.exists():  # On SQLite, even deleting nothing takes the write lock.
        needless.delete()


def can_show(version: Version, missing: Sequence[MissingScore], failed: set[int]) -> bool:
    """Return whether `version` can take the place of the one that is shown now.

    It cannot while an entry from before the version waits for a score. Nor can it if a failure
    would take an entry off the board, by the official metric or by one that ranks it now.
    `failed` are the entries that never had their official score, and so are not on the board.
    """
    shown = version.test_set.shown_version
    shown_scores = set(shown.statistics.values_list("signature", "submission"))
    shown_signatures = {measure.name: measure.signature for measure in shown.measures}
    on_board = {entry_id for _, entry_id in shown_scores} - failed
    behind_official = scoring_jobs.behind_official(version)

    def holds_it_up(score: MissingScore) -> bool:
        if not score.has_failed:
            return score.entry.received_at <= version.created_at
        is_shown = (shown_signatures.get(score.measure.name), score.entry.pk) in shown_scores
        return score.entry.pk in on_board and (is_shown or score.measure in behind_official)

    return not any(holds_it_up(score) for score in missing)


def _scoring_jobs(version: Version) -> QuerySet[Job]:
    entries = version.test_set.submissions.values("pk")
    return Job.objects.filter(kind__in=Job.SCORING_KINDS, target__in=entries)
