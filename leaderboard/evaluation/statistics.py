"""The scoring jobs, which turn a submission's text into its statistics."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from functools import cache, partial
from itertools import pairwise

import numpy as np
from numpy.typing import ArrayLike

from leaderboard.config.lru import LruCache
from leaderboard.evaluation import arrays, kinds, versions
from leaderboard.evaluation.source_kinds import with_same_source
from leaderboard.jobs import queue, scoring_jobs
from leaderboard.jobs.lease import Progress, Store
from leaderboard.jobs.scoring_jobs import ScoringJob
from leaderboard.models import Job, Measure, Statistics, Submission, Version
from scoring.errors import InputError
from scoring.metrics import index_texts
from scoring.metrics.base import References, Scorer

_indexes: LruCache[Scorer] = LruCache(12)


def request_many(submission_ids: Sequence[int], version: Version) -> None:
    """Ask for the jobs that score the submissions by the version's computed metrics.

    It takes a few statements, however many they are. One that no job scores is ranked at once.
    """
    submissions = Submission.objects.filter(pk__in=submission_ids).order_by("pk")
    measures = kinds.scored_by_workers(version)
    targets: dict[ScoringJob, list[int]] = defaultdict(list)
    to_rank = set()
    for submission in submissions.defer("description", "warnings"):
        its_measures = [one for one in measures if kinds.kind_of(one).is_for(submission)]
        for job in set(map(ScoringJob.of, its_measures)):
            targets[job].append(submission.pk)
        if not its_measures:
            to_rank.add(submission.test_set_id)
    places = _test_sets_ahead(submission_ids)
    for job in sorted(targets):
        queue.request_many(job.kind, targets[job], metric=job.metric, places=places)
    if any(job.metric for job in targets):
        _forget_shared_failures(submission_ids)
    for test_set_id in sorted(to_rank):
        queue.request(Job.Kind.RANK, test_set_id)


def _forget_shared_failures(submission_ids: Sequence[int]) -> None:
    """Delete failed jobs for all slow metrics, now that each metric has a job of its own."""
    shared = Job.objects.filter(kind=Job.Kind.SCORE_SLOW, metric="", target__in=submission_ids)
    shared.filter(state=Job.State.FAILED).delete()


def request_missed(submission: Submission) -> None:
    """Ask for the scores that an entry missed while it was out of the running.

    A failed job is left to the organizers, as its entry may have used no quota.
    """
    jobs = list(Job.objects.filter(kind__in=Job.SCORING_KINDS, target=submission.pk))
    wanted = set()
    for _, measure in _lacking(submission):
        stored = scoring_jobs.find(jobs, measure)
        if stored is None or not stored.failed:
            wanted.add(ScoringJob.of(measure))
    for job in sorted(wanted):
        queue.request(job.kind, submission.pk, metric=job.metric)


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


def compute_fast(submission_id: int, progress: Progress) -> Store:
    return _compute(submission_id, ScoringJob(Job.Kind.SCORE), progress)


def compute_slow(metric: str, submission_id: int, progress: Progress) -> Store:
    return _compute(submission_id, ScoringJob(Job.Kind.SCORE_SLOW, metric), progress)


def split_by_metric(submission_id: int, progress: Progress) -> Store:
    """Do an earlier release's job for all slow metrics, by asking for a job for each."""
    submission = Submission.objects.select_related("test_set").get(pk=submission_id)
    names = sorted({measure.name for _, measure in _lacking(submission) if measure.slow})

    def store() -> None:
        for name in names:
            queue.request(Job.Kind.SCORE_SLOW, submission_id, metric=name)
        queue.request(Job.Kind.RANK, submission.test_set_id)

    return store


def _compute(submission_id: int, job: ScoringJob, progress: Progress) -> Store:
    """Score the submission by this job's metrics, wherever it lacks their statistics."""
    submission = Submission.objects.select_related("test_set").get(pk=submission_id)
    due = [pair for pair in _lacking(submission) if ScoringJob.of(pair[1]) == job]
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
        row = queue.find(job.kind, submission_id, metric=job.metric)
        delay = row.delay if row else queue.NO_DELAY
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
        if (version.pk, measure.signature) not in done and kinds.kind_of(measure).is_for(submission)
    ]


def versions_alike(
    history: Sequence[Version], measure: Measure, digest: str, scored_positions: ArrayLike
) -> list[Version]:
    """Return the versions whose statistics hold for one with this digest and scored segments.

    For a metric that reads no reference, it is enough that the same segments are scored. Whether
    the source is the same is for `with_same_source` to say.
    """
    if measure.reads_reference:
        return [one for one in history if one.digest == digest]
    return [
        one for one in history if np.array_equal(versions.scored_positions(one), scored_positions)
    ]


def _from_earlier_version(
    submission: Submission, version: Version, measure: Measure
) -> bytes | memoryview | None:
    """Return the submission's packed statistics from a version that is alike, if it has any."""
    if version.number == 1:
        return None
    history, scored = submission.test_set.history, versions.scored_positions(version)
    alike = versions_alike(history, measure, version.digest, scored)
    alike = with_same_source(version, measure, alike)
    earlier = submission.statistics.filter(version__in=alike, signature=measure.signature)
    return earlier.values_list("npy", flat=True).first()


def _index(version: Version, measure: Measure, references: Callable[[], References]) -> Scorer:
    """Return the metric's scorer. A worker makes it once, however many submissions follow."""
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
    sources = versions.sources(version) if metric.reads_source else None
    return index_texts(metric, references, sources)


def request_ranking_after_failure(submission_id: int) -> None:
    """Have the test set ranked again, as a scoring job has given up on this submission.

    Another entry may now be its team's primary one, or a new version may now be complete.
    """
    submission = Submission.objects.filter(pk=submission_id).only("test_set").first()
    if submission:
        queue.request(Job.Kind.RANK, submission.test_set_id)
