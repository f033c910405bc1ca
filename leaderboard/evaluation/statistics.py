"""The scoring jobs, which turn a submission's text into its statistics."""

from collections.abc import Sequence

from leaderboard.config.lru import LruCache
from leaderboard.evaluation import arrays, kinds, versions
from leaderboard.jobs import queue
from leaderboard.jobs.lease import Progress, Store
from leaderboard.models import Job, Measure, Statistics, Submission, Version
from scoring.errors import InputError
from scoring.metrics.base import Scorer

_indexes: LruCache[Scorer] = LruCache(12)


def request(submission_id: int, version: Version) -> None:
    """Ask for the jobs that score a submission by all of the version's computed metrics."""
    for job_kind in _job_kinds(version):
        queue.request(job_kind, submission_id)


def request_many(submission_ids: Sequence[int], version: Version) -> None:
    """Do what `request` does for each of the submissions, in a few statements."""
    for job_kind in _job_kinds(version):
        queue.request_many(job_kind, submission_ids)


def _job_kinds(version: Version) -> list[Job.Kind]:
    return sorted({measure.job_kind for measure in kinds.scored_by_workers(version)})


def compute_fast(submission_id: int, progress: Progress) -> Store:
    return _compute(submission_id, Job.Kind.SCORE, progress)


def compute_slow(submission_id: int, progress: Progress) -> Store:
    return _compute(submission_id, Job.Kind.SCORE_SLOW, progress)


def _compute(submission_id: int, job_kind: Job.Kind, progress: Progress) -> Store:
    """Score the submission against the latest version, by this job's metrics that it lacks."""
    submission = Submission.objects.select_related("test_set", "output").get(pk=submission_id)
    version = submission.test_set.version
    output = versions.output(version, submission)
    done = set(submission.statistics.filter(version=version).values_list("signature", flat=True))
    due = [
        measure
        for measure in kinds.scored_by_workers(version)
        if measure.job_kind == job_kind and measure.signature not in done
    ]
    rows = []
    for measure in due:
        npy = _from_earlier_version(submission, version, measure)
        if npy is None:
            scorer = _index(version, measure)
            npy = arrays.pack(arrays.narrow(scorer(output)))
        rows.append(
            Statistics(submission=submission, version=version, signature=measure.signature, npy=npy)
        )
        progress(len(rows) / len(due))

    def store() -> None:
        Statistics.objects.bulk_create(rows, ignore_conflicts=True)
        queue.request(Job.Kind.RANK, submission.test_set_id)

    return store


def _from_earlier_version(
    submission: Submission, version: Version, measure: Measure
) -> bytes | memoryview | None:
    """Return the submission's packed statistics from a version with the same references, if any."""
    if version.number == 1:
        return None
    earlier = submission.statistics.filter(
        version__digest=version.digest, signature=measure.signature
    )
    return earlier.values_list("npy", flat=True).first()


def _index(version: Version, measure: Measure) -> Scorer:
    """Return the indexed references. A worker makes them once, however many submissions follow."""
    key = (version.pk, version.created_at, measure.signature)
    return _indexes.get(key, lambda: _new_index(version, measure))


def _new_index(version: Version, measure: Measure) -> Scorer:
    metric = kinds.kind_of(measure).metric(version.options)
    references = versions.references(version)
    signature = metric.signature(references)
    if signature != measure.signature:
        raise InputError(
            f"This worker's {measure.label} is {signature}, but the test set is scored by "
            f"{measure.signature}. Save the test set's settings to score everything by the new one."
        )
    return metric.index(references)


def request_ranking_after_failure(submission_id: int) -> None:
    """Have the test set ranked again, as a scoring job has given up on this submission.

    Another entry may now be its team's primary one, or a new version may now be complete.
    """
    submission = Submission.objects.filter(pk=submission_id).only("test_set").first()
    if submission:
        queue.request(Job.Kind.RANK, submission.test_set_id)
