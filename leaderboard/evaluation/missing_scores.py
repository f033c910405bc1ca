"""The scores that a version still lacks, and whether it can be shown without them."""

from collections.abc import Sequence
from dataclasses import dataclass

from leaderboard.evaluation import kinds
from leaderboard.jobs import queue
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
    """Return each pair of an entry and a computed metric that has no statistics in `version`."""
    jobs = Job.objects.filter(
        kind__in=Job.SCORING_KINDS, target__in=version.test_set.submissions.values("pk")
    )
    # Jobs are read before statistics, so a job that ends between the two reads shows in the second.
    states = {(job.kind, job.target): job.state for job in jobs.only("kind", "target", "state")}
    scored = set(version.statistics.values_list("signature", "submission"))
    return [
        MissingScore(entry, measure, states.get((measure.job_kind, entry.pk)))
        for measure in kinds.scored_by_workers(version)
        for entry in active
        if (measure.signature, entry.pk) not in scored
    ]


def request(missing: Sequence[MissingScore]) -> None:
    """Ask for the scores that no job is working on. A failed job is left to the organizers."""
    jobs = [
        (score.measure.job_kind, score.entry.pk)
        for score in missing
        if not score.has_failed and not score.is_under_way
    ]
    for job_kind, submission_id in dict.fromkeys(jobs):
        queue.request(job_kind, submission_id)


def can_show(version: Version, missing: Sequence[MissingScore], failed: set[int]) -> bool:
    """Return whether `version` can take the place of the one that is shown now.

    It cannot while an entry from before the version waits for a score. Nor can it if a failure
    would take an entry off the board, by the official metric or by one that is shown now.
    `failed` are the entries that never had their official score, and so are not on the board.
    """
    shown = version.test_set.shown_version
    on_board = set(shown.statistics.values_list("submission", flat=True)) - failed
    vital_metrics = {version.measures[0].name, *(measure.name for measure in shown.measures)}

    def holds_it_up(score: MissingScore) -> bool:
        if score.has_failed:
            return score.measure.name in vital_metrics and score.entry.pk in on_board
        return score.entry.received_at <= version.created_at

    return not any(holds_it_up(score) for score in missing)
