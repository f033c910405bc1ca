"""Scoring jobs: from a submission's text to its statistics."""

from collections.abc import Callable, Sequence
from typing import Any

from numpy.typing import NDArray

from leaderboard.config.lru import LruCache
from leaderboard.evaluation import arrays, versions
from leaderboard.jobs import queue
from leaderboard.jobs.lease import Progress, Store
from leaderboard.models import Job, Measure, Statistics, Submission, Version
from scoring.errors import InputError

Index = Callable[[Sequence[str]], NDArray[Any]]

_indexes: LruCache[Index] = LruCache(12)


def job_kind(measure: Measure) -> Job.Kind:
    return Job.Kind.SCORE_SLOW if measure.slow else Job.Kind.SCORE


def computed(version: Version) -> list[Measure]:
    """The metrics that workers can score this version by."""
    return [measure for measure in ranked(version) if not measure.outside]


def ranked(version: Version) -> list[Measure]:
    return [measure for measure in version.measures if version.reference_count or measure.outside]


def request(submission_id: int, version: Version) -> None:
    for kind in sorted(set(map(job_kind, computed(version)))):
        queue.request(kind, submission_id)


def compute_fast(submission_id: int, progress: Progress) -> Store:
    return _compute(submission_id, Job.Kind.SCORE, progress)


def compute_slow(submission_id: int, progress: Progress) -> Store:
    return _compute(submission_id, Job.Kind.SCORE_SLOW, progress)


def _compute(submission_id: int, kind: Job.Kind, progress: Progress) -> Store:
    submission = Submission.objects.select_related("test_set", "output").get(pk=submission_id)
    version = submission.test_set.version
    output = versions.output(version, submission)
    known = set(submission.statistics.filter(version=version).values_list("signature", flat=True))
    due = [m for m in computed(version) if job_kind(m) == kind and m.signature not in known]
    same_text = submission.statistics.filter(version__digest=version.digest)
    rows = []
    for measure in due:
        if version.number > 1 and (earlier := same_text.filter(signature=measure.signature)[:1]):
            npy = earlier[0].npy
        else:
            npy = arrays.pack(arrays.narrow(_index(version, measure)(output)))
        rows.append(
            Statistics(submission=submission, version=version, signature=measure.signature, npy=npy)
        )
        progress(len(rows) / len(due))

    def store() -> None:
        Statistics.objects.bulk_create(rows, ignore_conflicts=True)
        queue.request(Job.Kind.RANK, submission.test_set_id)

    return store


def _index(version: Version, measure: Measure) -> Index:
    """A worker indexes a version's references once, however many submissions follow."""
    key = (version.pk, version.created_at, measure.signature)
    return _indexes.get(key, lambda: _new_index(version, measure))


def _new_index(version: Version, measure: Measure) -> Index:
    metric = versions.Scoring.of(version).metric(measure.name)
    references = versions.references(version)
    if (signature := metric.signature(references)) != measure.signature:
        raise InputError(
            f"This worker's {measure.label} is {signature}, but the test set is scored by "
            f"{measure.signature}. Save the test set's settings to score everything by the new one."
        )
    return metric.index(references)
