"""Where a submission stands, worked out from its jobs and the rankings that its reader may see."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from django.db.models import Q

from leaderboard.evaluation import statistics
from leaderboard.jobs import health
from leaderboard.models import Job, Measure, Submission, TestSet
from leaderboard.results.visible import RankingQuery
from leaderboard.rules import entries
from leaderboard.rules.access import Role

LABELS = {
    "queued": "Queued",
    "scoring": "Scoring",
    "ranked": "Ranked",
    "scored": "Scored",  # where the task shows no scores yet
    "received": "Awaits references",
    "unrated": "Not rated",  # by an outside metric
    "failed": "Failed",
    "withdrawn": "Withdrawn",
    "disqualified": "Disqualified",
}
_OUR_FAULT = "The site could not score this submission. The organizers can see why and try again."


@dataclass(frozen=True)
class Outcome:
    """One submission under one metric."""

    measure: Measure
    state: str
    place: dict[str, Any] | None = None
    systems: int = 0
    error: str = ""

    @property
    def label(self) -> str:
        return LABELS[self.state]


@dataclass(frozen=True)
class Standing:
    submission: Submission
    outcomes: list[Outcome]
    jobs: list[Job]
    primary: bool

    @property
    def state(self) -> str:
        """One of `LABELS`."""
        if not self.submission.active:
            return "disqualified" if self.submission.disqualified_for else "withdrawn"
        if self.outcomes[0].state == "failed":
            return "failed"
        states = {outcome.state for outcome in self.outcomes}
        order = ("ranked", "scored", "scoring", "queued", "failed", "received", "unrated")
        return next(state for state in order if state in states)

    @property
    def label(self) -> str:
        return LABELS[self.state]

    @property
    def settled(self) -> bool:
        waits = any(outcome.state in ("queued", "scoring") for outcome in self.outcomes)
        return not waits or self.state in ("failed", "withdrawn", "disqualified")

    @property
    def errors(self) -> list[str]:
        return list(dict.fromkeys(outcome.error for outcome in self.outcomes if outcome.error))

    @property
    def why_stalled(self) -> str:
        return health.why_stalled(self.jobs)


@dataclass(frozen=True)
class Activity:
    """The scoring and ranking jobs of a test set that wait, run or have failed."""

    jobs: list[Job]

    @classmethod
    def of(cls, test_set: TestSet) -> "Activity":
        scoring = Q(kind__in=Job.SCORING_KINDS, target__in=test_set.submissions.values("pk"))
        ranking = Q(kind=Job.Kind.RANK, target=test_set.pk)
        states = [*Job.UNFINISHED, Job.State.FAILED]
        return cls(list(Job.objects.filter(scoring | ranking, state__in=states)))

    @property
    def busy(self) -> bool:
        return any(job.unfinished for job in self.jobs)

    @property
    def waiting(self) -> int:
        """How many submissions are still being scored."""
        return len({j.target for j in self.jobs if j.unfinished and j.kind in Job.SCORING_KINDS})

    @property
    def rank_job(self) -> Job | None:
        return next((job for job in self.jobs if job.kind == Job.Kind.RANK), None)

    @property
    def why_stalled(self) -> str:
        return health.why_stalled(self.jobs)


def standings(role: Role, test_set: TestSet, submissions: Sequence[Submission]) -> list[Standing]:
    if not submissions:
        return []
    # Jobs before rankings: a job that ends between the two reads then shows in the ranking.
    activity = Activity.of(test_set)
    vars(test_set).pop("history", None)
    by_target: dict[int, dict[str, Job]] = defaultdict(dict)
    for job in activity.jobs:
        if job.kind in Job.SCORING_KINDS:
            by_target[job.target][job.kind] = job
    view = RankingQuery.of(role, test_set)
    places = view.places()
    teams = {submission.team_id for submission in submissions}
    primaries = entries.primaries(test_set, entries.active(test_set).filter(team__in=teams))

    def outcome(submission: Submission, measure: Measure) -> Outcome:
        board = places.get(measure.name, {})
        if submission.active and (place := board.get(str(submission.pk))):
            return Outcome(measure, "ranked", place, len(board))
        if measure.outside:
            return Outcome(measure, "unrated" if test_set.version.ready else "scoring")
        if measure not in statistics.computed(test_set.version):
            return Outcome(measure, "received")
        own = by_target[submission.pk].get(statistics.job_kind(measure))
        job = own or (activity.rank_job if view.part else None)
        if job and job.failed:
            # An error may quote a reference.
            return Outcome(measure, "failed", error=job.error if role.organizes else _OUR_FAULT)
        if own and own.state == Job.State.WAITING:
            return Outcome(measure, "queued")
        return Outcome(measure, "scoring" if job or not test_set.version.ready else "scored")

    return [
        Standing(
            submission,
            [outcome(submission, measure) for measure in test_set.version.measures],
            [*by_target[submission.pk].values(), *filter(None, [activity.rank_job])],
            submission.pk in primaries,
        )
        for submission in submissions
    ]


def standing(role: Role, submission: Submission) -> Standing:
    return standings(role, submission.test_set, [submission])[0]
