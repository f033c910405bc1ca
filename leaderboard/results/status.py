"""Where a submission stands, worked out from its jobs and the rankings that its reader may see."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Self

from django.db.models import TextChoices

from leaderboard.evaluation import awaited_scores, screening
from leaderboard.evaluation.backlogs import Backlog
from leaderboard.evaluation.kinds import kind_of
from leaderboard.jobs import health, queue, scoring_jobs
from leaderboard.models import Job, Measure, Submission, TestSet, Version
from leaderboard.results import scorer_news
from leaderboard.results.activity import Activity
from leaderboard.results.visible import RankingQuery
from leaderboard.rules import entries
from leaderboard.rules.access import PhaseRole, Role
from scoring.inference import RankedSystem
from scoring.wording import decimals

_OUR_FAULT = "The site could not score this submission. The organizers can see why and try again."
_OUR_FAULT_IN_ONE_METRIC = (
    "The site could not score this submission by {}. The organizers can see why and try again."
)
_DECLINED = "The organizers have declined the team's registration, so its entries are not ranked."


class EntryState(TextChoices):
    QUEUED = "queued", "Queued"
    SCORING = "scoring", "Scoring"
    RANKED = "ranked", "Ranked"
    SCORED = "scored", "Scored"  # where the task shows no scores yet
    RECEIVED = "received", "Awaits references"
    AWAITING = "awaiting", "Awaits a scorer"  # which may take hours, so nobody waits for it
    UNRATED = "unrated", "Not rated"  # by a metric that no worker computes
    EXEMPT = "exempt", "Only rated"  # by a metric that is not meant for it
    FAILED = "failed", "Failed"
    WITHDRAWN = "withdrawn", "Withdrawn"
    DISQUALIFIED = "disqualified", "Disqualified"
    DECLINED = "declined", "Team declined"


# A submission as a whole is in the first of these states that any of its metrics is in, or else in
# that of the official metric.
_FURTHEST_FIRST = (EntryState.RANKED, EntryState.SCORED, EntryState.SCORING, EntryState.QUEUED)
# A measure that combines others is in the first of these states that any of them is in.
_LEAST_FAR_FIRST = (
    EntryState.FAILED,
    EntryState.RECEIVED,
    EntryState.AWAITING,
    EntryState.QUEUED,
    EntryState.SCORING,
)
_WAITING = (EntryState.QUEUED, EntryState.SCORING)
_OUT_OF_THE_RUNNING = (
    EntryState.FAILED,
    EntryState.WITHDRAWN,
    EntryState.DISQUALIFIED,
    EntryState.DECLINED,
)


@dataclass(frozen=True)
class Outcome:
    """Where one submission stands under one metric."""

    measure: Measure
    state: EntryState
    place: RankedSystem | None = None  # its line of the ranking, without its name
    systems: int = 0  # how many that ranking has
    decimals: int = 2  # with which that ranking is written
    error: str = ""
    note: str = ""  # on the scorer that it waits for
    has_scorer: bool = False  # That scorer is running.
    in_words: str = ""  # This stands for the state's label, where more can be said.

    @property
    def label(self) -> str:
        return self.in_words or str(self.state.label)


@dataclass(frozen=True)
class Standing:
    """Where one submission stands as a whole."""

    submission: Submission
    outcomes: list[Outcome]  # the official metric first
    jobs: list[Job]
    primary: bool
    flag: str  # why the organizers should look at it; others never get one
    team_primary: int | None = None  # the id of the primary among the entries that it competes with

    @property
    def state(self) -> EntryState:
        if state := why_out(self.submission):
            return state
        official = self.outcomes[0].state
        if official == EntryState.FAILED:
            return official
        states = {outcome.state for outcome in self.outcomes}
        return next((state for state in _FURTHEST_FIRST if state in states), official)

    @property
    def label(self) -> str:
        return str(self.state.label)

    @property
    def settled(self) -> bool:
        """Return whether there is nothing more to wait for."""
        waits = any(outcome.state in _WAITING for outcome in self.outcomes)
        return not waits or self.state in _OUT_OF_THE_RUNNING

    @property
    def errors(self) -> list[str]:
        return list(dict.fromkeys(outcome.error for outcome in self.outcomes if outcome.error))

    @property
    def scorer_notes(self) -> list[str]:
        return [outcome.note for outcome in self.outcomes if outcome.note]

    @property
    def why_stalled(self) -> str:
        return health.why_stalled(self.jobs)

    @property
    def why_declined(self) -> str:
        return _DECLINED if self.submission.is_of_declined_team else ""


def why_out(submission: Submission) -> EntryState | None:
    """Return the state of an entry that is not active, and None for one that is."""
    if submission.disqualified_for:
        return EntryState.DISQUALIFIED
    if submission.withdrawn:
        return EntryState.WITHDRAWN
    return EntryState.DECLINED if submission.is_of_declined_team else None


def standing(role: Role, submission: Submission) -> Standing:
    return standings(role, submission.test_set, [submission])[0]


def standings(role: Role, test_set: TestSet, submissions: Sequence[Submission]) -> list[Standing]:
    """Return where each submission stands, by the same few queries for any number of them."""
    if not submissions:
        return []
    board = BoardSnapshot.of(role, test_set)
    teams = {submission.team_id for submission in submissions}
    running = list(entries.rankable(test_set).filter(team__in=teams))
    primaries = entries.primaries(test_set, running)

    def contest(entry: Submission) -> tuple[int, str | None]:
        return entry.team_id, entries.competing_track(test_set.phase, entry.track)

    of_teams = [entry for entry in running if not entry.team.of_organizers]
    team_primaries = {contest(entry): entry.pk for entry in of_teams if entry.pk in primaries}
    measures = test_set.version.measures
    flags = screening.flags(test_set) if role.organizes else {}
    return [
        Standing(
            submission,
            outcomes=[board.outcome(submission, measure) for measure in measures],
            jobs=board.jobs_of(submission),
            primary=submission.pk in primaries,
            flag=flags.get(submission, ""),
            team_primary=team_primaries.get(contest(submission)),
        )
        for submission in submissions
    ]


class BoardSnapshot:
    """A test set's jobs and the rankings that one visitor may see, each read once."""

    def __init__(
        self,
        role: PhaseRole,
        version: Version,
        activity: Activity,
        systems_by_metric: Mapping[str, Mapping[str, RankedSystem]],
    ) -> None:
        self._role = role
        self._version = version
        self._shows_scores = role.default_part is not None
        self._systems_by_metric = systems_by_metric
        self._decimals = {
            metric: decimals(system.score for system in systems.values())
            for metric, systems in self._systems_by_metric.items()
        }
        self._rank_job = activity.rank_job
        self._scoring_jobs: dict[int, list[Job]] = defaultdict(list)
        for job in activity.scoring_jobs:
            self._scoring_jobs[job.target].append(job)

    @classmethod
    def of(cls, role: Role, test_set: TestSet) -> Self:
        # Jobs are read first, so a job that ends between the reads shows in the versions and
        # the rankings.
        activity = Activity.of(test_set)
        test_set.reload_history()
        query = RankingQuery.of(role, test_set)
        return cls(query.role, test_set.version, activity, query.nameless_systems())

    def jobs_of(self, submission: Submission) -> list[Job]:
        """Return the jobs that the submission waits for, or that have failed it."""
        jobs = list(self._scoring_jobs[submission.pk])
        if self._rank_job:
            jobs.append(self._rank_job)
        return jobs

    def outcome(self, submission: Submission, measure: Measure) -> Outcome:
        kind = kind_of(measure)
        if not kind.is_for(submission):  # A ranking may hold it until that is computed again.
            return Outcome(measure, EntryState.EXEMPT)
        systems = self._systems_by_metric.get(measure.name, {})
        if submission.active and (place := systems.get(str(submission.pk))):
            return Outcome(
                measure, EntryState.RANKED, place, len(systems), self._decimals[measure.name]
            )
        if not kind.can_rank(self._version):
            return Outcome(measure, EntryState.RECEIVED)
        if kind.is_rated_here:
            return self._outcome_in_round(submission, measure)
        if kind.has_scoring_job:
            return self._outcome_by_jobs(submission, measure)
        if submission.active and (backlog := self._backlogs.get(measure)):
            return self._outcome_by_scorers(submission, measure, backlog)
        if measure.parts:
            return self._outcome_by_parts(submission, measure)
        return Outcome(measure, EntryState.UNRATED if self._version.ready else EntryState.SCORING)

    @cached_property
    def _backlogs(self) -> dict[Measure, Backlog]:
        return awaited_scores.backlogs(self._version)

    def _outcome_in_round(self, entry: Submission, measure: Measure) -> Outcome:
        """Return the outcome of an entry that the reader's ranking by a closed round lacks.

        It must not depend on whether the entry was in the round, as that can tell who leads.
        """
        is_due = (self._rank_job and self._rank_job.unfinished) or not self._version.ready
        if not self._shows_scores:
            words = "Not shown yet"
        elif not entry.active:
            words = "Not ranked"
        elif self._systems_by_metric.get(measure.name):
            words = "Not rated in this round"
        elif is_due:
            return Outcome(measure, EntryState.SCORING)
        else:
            words = "Not scored on these segments"
        return Outcome(measure, EntryState.UNRATED, in_words=words)

    def _outcome_by_scorers(self, entry: Submission, measure: Measure, backlog: Backlog) -> Outcome:
        """Only the official score is waited for, and only while a scorer is running."""
        if entry.pk in backlog.failed:
            error, organizes = backlog.failed[entry.pk], self._role.organizes
            told = scorer_news.why_it_failed(measure, error, for_organizer=organizes)
            return Outcome(measure, EntryState.FAILED, error=told)
        if entry.pk in backlog.waiting:
            state = EntryState.AWAITING
            if backlog.has_scorer and measure in self._version.deciding_measures:
                state = (
                    EntryState.SCORING if entry.pk in backlog.being_scored else EntryState.QUEUED
                )
            note = scorer_news.why_it_waits(measure, backlog)
            return Outcome(measure, state, note=note, has_scorer=backlog.has_scorer)
        if not self._shows_scores:
            return Outcome(measure, EntryState.SCORED)
        # Its scores may have come since the jobs were read.
        jobs = self._rank_job, queue.find(Job.Kind.RANK, entry.test_set_id)
        is_due = any(job and job.unfinished for job in jobs) or not self._version.ready
        return Outcome(measure, EntryState.SCORING if is_due else EntryState.SCORED)

    def _outcome_by_parts(self, submission: Submission, measure: Measure) -> Outcome:
        """Return the outcome under a measure that has a score once all that it combines have."""
        parts = [one for one in self._version.measures if one.name in measure.parts]
        outcomes = [self.outcome(submission, part) for part in parts]
        for state in _LEAST_FAR_FIRST:
            if behind := next((one for one in outcomes if one.state == state), None):
                return Outcome(measure, state, error=behind.error)
        if all(one.state == EntryState.SCORED for one in outcomes):
            return Outcome(measure, EntryState.SCORED)
        return Outcome(measure, EntryState.UNRATED if self._version.ready else EntryState.SCORING)

    def _outcome_by_jobs(self, submission: Submission, measure: Measure) -> Outcome:
        scoring_job = scoring_jobs.find(self._scoring_jobs[submission.pk], measure)
        # Once it is scored, it waits for the ranking, but only where the visitor would see that.
        job = scoring_job or (self._rank_job if self._shows_scores else None)
        if job and job.failed:
            return Outcome(measure, EntryState.FAILED, error=self._why_failed(job, measure))
        if scoring_job and scoring_job.state == Job.State.WAITING:
            return Outcome(measure, EntryState.QUEUED)
        if job or not self._version.ready:
            return Outcome(measure, EntryState.SCORING)
        return Outcome(measure, EntryState.SCORED)

    def _why_failed(self, job: Job, measure: Measure) -> str:
        """Return the job's error to organizers alone, as it may quote a reference."""
        if self._role.organizes:
            return f"{measure.label}: {job.error}" if job.metric else job.error
        return _OUR_FAULT_IN_ONE_METRIC.format(measure.label) if job.metric else _OUR_FAULT
