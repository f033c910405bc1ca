"""Leasing entries to scorers, one at a time, so that no two scorers get the same one."""

from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Self

from django.conf import settings
from django.db import transaction
from django.db.models import Exists, Max, OuterRef, QuerySet
from django.utils import timezone

from leaderboard.evaluation import backlogs, live_texts, rankings, versions
from leaderboard.evaluation.kinds.live import Live
from leaderboard.evaluation.resegmenting import cuts
from leaderboard.models import LiveMetric, LiveScores, Measure, Submission, Task, TestSet, User
from leaderboard.organizing.live import enrolling, presence
from leaderboard.organizing.live.enrolling import Declaration
from leaderboard.rules import entries, locks

MOST_ATTEMPTS = 5
_STOPS_EVERY_SCORER = (
    f"Its scorer stopped without a word {MOST_ATTEMPTS} times while it was scoring this entry. "
    "It may need more memory than the machine has."
)


@dataclass(frozen=True)
class LeasedEntry:
    """All that a scorer learns of an entry. It names no team and no system."""

    claim: int
    submission: int
    test_set: str
    source_lang: str
    target_lang: str
    lease_seconds: int
    sources: list[str] | None
    references: list[list[str]]
    output: list[str]


@dataclass(frozen=True)
class ClaimOutcome:
    label: str
    entry: LeasedEntry | None
    # These count the entries of the scorer's test sets that have no score.
    waiting: int  # with those that scorers are working on
    failed: int
    notes: list[str]


@dataclass(frozen=True)
class Workload:
    """The test sets that have one live metric now, and what is left to do for them."""

    metric: LiveMetric
    measures: dict[TestSet, Measure]
    serving: list[int]  # the ids of the versions whose scores count
    alike: list[int]  # and of those whose failures count

    @classmethod
    def of(cls, metric: LiveMetric, test_sets: list[TestSet]) -> Self:
        measures, serving, alike = {}, [], []
        for test_set in test_sets:
            version = test_set.version
            measure = Live.measure_in(version, metric)
            if (
                measure
                and measure.scores_key == metric.scores_key
                and Live(measure).can_rank(version)
            ):
                measures[test_set] = measure
                serving += live_texts.serving(version, measure)
                alike += live_texts.alike(version)
        return cls(metric, measures, serving, alike)

    @property
    def rows(self) -> QuerySet[LiveScores]:
        return LiveScores.objects.filter(key=self.metric.scores_key, version__in=self.serving)

    @property
    def failures(self) -> QuerySet[LiveScores]:
        return self.rows.filter(step=LiveScores.Step.FAILED, version__in=self.alike)

    @property
    def leases(self) -> QuerySet[LiveScores]:
        return self.rows.filter(step=LiveScores.Step.CLAIMED, lease_until__gt=timezone.now())

    @property
    def unscored(self) -> QuerySet[Submission]:
        wanted = backlogs.to_be_scored().filter(test_set__in=list(self.measures))
        return wanted.exclude(_has(self.rows.filter(step=LiveScores.Step.DONE)))

    def failures_for(self, process: str) -> QuerySet[LiveScores]:
        """Return the failures, except for other scorers' timeouts that this one may make good."""
        return self.failures.filter(holder__in=["", process])

    def free_for(self, process: str) -> QuerySet[Submission]:
        """Return the entries that this scorer may be given."""
        of_others = self.leases.exclude(holder=process)
        free = self.unscored.exclude(_has(self.failures_for(process))).exclude(_has(of_others))
        for test_set in self.measures:
            if test_set.version.cut_digest:
                free = free.exclude(pk__in=cuts.uncut(test_set.version))
        return free


def claim(user: User, task: Task, declared: Declaration, *, retry: bool = False) -> ClaimOutcome:
    """Lease the most urgent entry to the scorer. With `retry`, failed entries wait again first.

    A scorer that asks while it holds an entry gets the same one, as it has missed the reply.
    """
    enrolment = enrolling.enrol(user, task, declared)
    presence.note_arrival(enrolment, declared)
    metric, leased = enrolment.metric, None
    workload = Workload.of(metric, enrolment.test_sets)
    if retry:
        workload.failures.delete()
    unscored = workload.unscored.count()
    # On SQLite a transaction takes the write lock, so a scorer with nothing to do starts none.
    if unscored and (entry_ids := _most_urgent_first(workload, declared.process)):
        with transaction.atomic():
            locks.lock(task)
            metric.refresh_from_db()
            workload = Workload.of(metric, enrolling.covered(task, declared))
            row = _lease_next(workload, declared.process, entry_ids)
        leased = _with_text(row, workload.measures[row.version.test_set]) if row else None
    failures = workload.failures_for(declared.process)
    failed = workload.unscored.filter(_has(failures)).count() if unscored else 0
    return ClaimOutcome(metric.label, leased, max(0, unscored - failed), failed, enrolment.notes)


def lease_end() -> datetime:
    return timezone.now() + timedelta(seconds=settings.LEASE_SECONDS)


def _has(rows: QuerySet[LiveScores]) -> Exists:
    return Exists(rows.filter(submission=OuterRef("pk")))


def _lease_next(workload: Workload, process: str, entry_ids: list[int]) -> LiveScores | None:
    """Lease the first entry that is still free. Fail those that have outlasted too many scorers."""
    test_sets = {test_set.pk: test_set for test_set in workload.measures}
    test_set_of_free = dict(workload.free_for(process).values_list("pk", "test_set"))
    for entry_id in filter(test_set_of_free.__contains__, entry_ids):
        test_set, now = test_sets[test_set_of_free[entry_id]], timezone.now()
        row = workload.rows.filter(submission=entry_id, version__in=workload.alike).first()
        if row is None:
            row = LiveScores(submission_id=entry_id, key=workload.metric.scores_key)
        is_repeated = row.holder == process
        if row.attempts >= MOST_ATTEMPTS and not is_repeated:
            row.step, row.holder = LiveScores.Step.FAILED, ""
            row.error, row.finished_at = _STOPS_EVERY_SCORER, now
            row.save()
            rankings.request(test_set)
            continue
        if not is_repeated:
            row.attempts += 1
        row.step, row.version, row.holder = LiveScores.Step.CLAIMED, test_set.version, process
        row.claimed_at, row.lease_until = now, lease_end()
        row.save()
        return row
    return None


def _most_urgent_first(workload: Workload, process: str) -> list[int]:
    """Return the free entries' ids, with primaries and baselines first, and the teams in turns."""
    free = list(workload.free_for(process).only("test_set", "team", "received_at"))
    if not free:
        return []
    test_sets = {test_set.pk: test_set for test_set in workload.measures}
    official = {
        entry.pk
        for test_set_id in {entry.test_set_id for entry in free}
        for entry in entries.official(test_sets[test_set_id])
    }
    held = set(workload.leases.filter(holder=process).values_list("submission", flat=True))
    by_team = workload.rows.order_by().values_list("submission__team").annotate(Max("claimed_at"))
    last_turn = {team_id: at.timestamp() for team_id, at in by_team}

    def urgency(entry: Submission) -> tuple[bool, bool, float, datetime]:
        turn = last_turn.get(entry.team_id, 0)
        return entry.pk not in held, entry.pk not in official, turn, entry.received_at

    return [entry.pk for entry in sorted(free, key=urgency)]


def _with_text(row: LiveScores, measure: Measure) -> LeasedEntry:
    version, test_set = row.version, row.version.test_set
    return LeasedEntry(
        claim=row.pk,
        submission=row.submission_id,
        test_set=test_set.slug,
        source_lang=test_set.source_lang,
        target_lang=test_set.target_lang,
        lease_seconds=settings.LEASE_SECONDS,
        sources=versions.sources(version) if measure.reads_source else None,
        references=live_texts.references(version, measure),
        output=versions.output(version, row.submission_id),
    )
