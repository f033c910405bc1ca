"""The scoring jobs, which turn a submission's text into its statistics."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from functools import cache, partial
from itertools import pairwise

from leaderboard.config.lru import LruCache
from leaderboard.evaluation import arrays, kinds, versions
from leaderboard.jobs import queue
from leaderboard.jobs.lease import Progress, Store
from leaderboard.models import Job, Measure, Statistics, Submission, Version
from scoring.errors import InputError
from scoring.metrics import index_texts
from scoring.metrics.base import References, Scorer

_indexes: LruCache[Scorer] = LruCache(12)


def request(submission_id: int, version: Version) -> None:
    """Ask for the jobs that score a submission by all of the version's computed metrics."""
    request_many([submission_id], version)


def request_many(submission_ids: Sequence[int], version: Version) -> None:
    """Do what `request` does for each of the submissions, in a few statements."""
    places = _test_sets_ahead(submission_ids)
    for job_kind in _job_kinds(version):
        queue.request_many(job_kind, submission_ids, places=places)


def request_missed(submission: Submission) -> None:
    """Ask for the scores that an entry missed while it was out of the running.

    A failed job is left to the organizers, as its entry may have used no quota.
    """
    for job_kind in sorted({measure.job_kind for _, measure in _lacking(submission)}):
        job = queue.find(job_kind, submission.pk)
        if job is None or not job.failed:
            queue.request(job_kind, submission.pk)


def _test_sets_ahead(submission_ids: Sequence[int]) -> dict[int, int]:
    """Return, for each submission, for how many other test sets its team is to be scored first.

    Entries for one test set do not count against each other, so that one ranking follows them all.
    """
    new = Submission.objects.filter(pk__in=submission_ids)
    jobs = Job.objects.filter(kind=Job.Kind.SCORE, state__in=Job.UNFINISHED)
    earlier = Submission.objects.filter(pk__in=jobs.values("target"), team__in=new.values("team"))
    test_sets_of_team = defaultdict(set)
    for team_id, test_set_id in earlier.values_list("team", "test_set"):
        test_sets_of_team[team_id].add(test_set_id)
    ahead = {}
    for pk, team_id, test_set_id in new.order_by("pk").values_list("pk", "team", "test_set"):
        test_sets_of_team[team_id].add(test_set_id)
        ahead[pk] = len(test_sets_of_team[team_id]) - 1
    return ahead


def _job_kinds(version: Version) -> list[Job.Kind]:
    return sorted({measure.job_kind for measure in kinds.scored_by_workers(version)})


def compute_fast(submission_id: int, progress: Progress) -> Store:
    return _compute(submission_id, Job.Kind.SCORE, progress)


def compute_slow(submission_id: int, progress: Progress) -> Store:
    return _compute(submission_id, Job.Kind.SCORE_SLOW, progress)


def _compute(submission_id: int, job_kind: Job.Kind, progress: Progress) -> Store:
    """Score the submission by this job's metrics, wherever it lacks their statistics."""
    submission = Submission.objects.select_related("test_set").get(pk=submission_id)
    due = [pair for pair in _lacking(submission) if pair[1].job_kind == job_kind]
    output = cache(partial(versions.output, submission_id=submission_id))
    references = cache(versions.references)
    rows = []
    for done, (version, measure) in enumerate(due, 1):
        npy = _from_earlier_version(submission, version, measure)
        if npy is None:
            try:
                scorer = _index(version, measure, partial(references, version))
                npy = arrays.pack(arrays.narrow(scorer(output(version))))
            except InputError:
                if version == submission.test_set.version:
                    raise
                continue  # An earlier version's metric may have changed or gone since.
        rows.append(
            Statistics(submission=submission, version=version, signature=measure.signature, npy=npy)
        )
        progress(done / len(due))

    def store() -> None:
        Statistics.objects.bulk_create(rows, ignore_conflicts=True)
        job = queue.find(job_kind, submission_id)
        delay = job.delay if job else queue.NO_DELAY
        queue.request(Job.Kind.RANK, submission.test_set_id, delay=delay)

    return store


def _lacking(submission: Submission) -> list[tuple[Version, Measure]]:
    """Return each version and computed metric for which the submission has no statistics yet.

    Besides the latest, a version counts if it was shown and not yet replaced when the submission
    came, or was made since. One that was held or out of the running at that time has missed it.
    """
    history = submission.test_set.history
    latest = history[-1]
    shown_since = [
        version
        for version, successor in pairwise(history)
        if version.ready and successor.created_at >= submission.received_at
    ]
    done = set(submission.statistics.values_list("version", "signature"))
    return [
        (version, measure)
        for version in [latest, *shown_since]
        for measure in kinds.scored_by_workers(version)
        if (version.pk, measure.signature) not in done
    ]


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


def _index(version: Version, measure: Measure, references: Callable[[], References]) -> Scorer:
    """Return the indexed references. A worker makes them once, however many submissions follow."""
    key = (version.pk, version.created_at, measure.signature)
    return _indexes.get(key, lambda: _new_index(version, measure, references()))


def _new_index(version: Version, measure: Measure, references: References) -> Scorer:
    metric = kinds.kind_of(measure).metric(version.options)
    signature = metric.signature(references)
    if signature != measure.signature:
        raise InputError(
            f"This worker's {measure.label} is {signature}, but the test set is scored by "
            f"{measure.signature}. Save the test set's settings to score everything by the new one."
        )
    return index_texts(
        metric, references, versions.sources(version) if metric.reads_source else None
    )


def request_ranking_after_failure(submission_id: int) -> None:
    """Have the test set ranked again, as a scoring job has given up on this submission.

    Another entry may now be its team's primary one, or a new version may now be complete.
    """
    submission = Submission.objects.filter(pk=submission_id).only("test_set").first()
    if submission:
        queue.request(Job.Kind.RANK, submission.test_set_id)
