"""Which submissions are in the running, and which of them are primary."""

from collections import defaultdict
from collections.abc import Collection, Iterable
from dataclasses import dataclass

from django.db.models import Count, Exists, OuterRef, Q, QuerySet

from leaderboard.jobs import queue, scoring_jobs
from leaderboard.models import (
    Job,
    LiveScores,
    Measure,
    OutsideScores,
    Phase,
    Statistics,
    Submission,
    Task,
    TestSet,
    User,
    Version,
)
from leaderboard.rules import audit


@dataclass(frozen=True)
class Filter:
    """Which entries a ranking is among. Baselines without a track pass every filter."""

    primary: bool = False
    track: str = ""
    derived: bool = False  # with systems made from the others, which no official ranking holds

    @property
    def key(self) -> str:
        """Return the name under which this filter's rankings are stored."""
        if self.derived:
            among = "derived"
        elif self.primary:
            among = "primary"
        else:
            among = "all"
        return f"{among}:{self.track}" if self.track else among

    @property
    def in_words(self) -> str:
        """Return a phrase such as "primary entries in the track “open”"."""
        if self.derived:
            return "primary entries and the consensus"
        among = "primary entries" if self.primary else "all entries"
        return f"{among} in the track “{self.track}”" if self.track else among

    def admits(self, entry: Submission, primaries: set[int]) -> bool:
        if entry.derived:
            return self.derived
        in_every_track = entry.team.of_organizers and not entry.track
        in_track = not self.track or entry.track == self.track or in_every_track
        return in_track and (not self.primary or entry.pk in primaries)


WITH_DERIVED = Filter(primary=True, derived=True)


def filters(task: Task) -> list[Filter]:
    """Return the filters that every test set of the task is ranked under."""
    return [Filter(primary, track) for track in ("", *task.tracks) for primary in (False, True)]


def active(test_set: TestSet) -> QuerySet[Submission]:
    """Return the entries that are in the running, latest first."""
    return test_set.submissions.filter(Submission.ACTIVE).select_related("team")


def failed(test_set: TestSet) -> set[int]:
    """Return the ids of the entries that a worker gave up on before they had an official score."""
    ids: set[int] = set()
    for measure in scoring_jobs.behind_official(test_set.version):
        ids |= _failed_by(test_set, measure)
    return ids


def _failed_by(test_set: TestSet, measure: Measure) -> set[int]:
    """Return the entries whose job for this measure has failed, and that were never ranked."""
    job = scoring_jobs.ScoringJob.of(measure)
    failed_jobs = Job.objects.filter(
        kind__in=[job.kind, *Job.CUTTING_KINDS],
        metric__in=[job.metric, ""],
        state=Job.State.FAILED,
        target__in=test_set.submissions.filter(rated_only=False).values("pk"),
    )
    ids = set(failed_jobs.values_list("target", flat=True))
    if not ids:
        return ids
    # It keeps its place if it had the official score of some version, or this part of it.
    was_official = Q(signature=measure.signature)
    for version in test_set.history:
        for one in scoring_jobs.behind_official(version):
            if one.name in (measure.name, version.measures[0].name):
                was_official |= Q(version=version, signature=one.signature)
    scored = Statistics.objects.filter(was_official, submission__in=ids)
    return ids - set(scored.values_list("submission", flat=True))


def rankable(test_set: TestSet) -> QuerySet[Submission]:
    """Return the active entries that have not failed, latest first."""
    return active(test_set).exclude(pk__in=failed(test_set))


def of_version(version: Version, submissions: list[Submission]) -> list[Submission]:
    """Return those that the version ranks. One that came after its correction never met it."""
    later = [one for one in version.test_set.history if one.number > version.number]
    if not later:
        return submissions
    return [entry for entry in submissions if entry.received_at <= later[0].created_at]


def competing_track(phase: Phase, track: str) -> str | None:
    """Return the track in which a team has one primary, or None if it has one for all tracks."""
    return track if phase.primary_in_each_track else None


def primaries(test_set: TestSet, rankable_latest_first: Iterable[Submission]) -> set[int]:
    """Return the ids of the teams' primary entries, and of all baselines."""
    phase = test_set.phase
    primary_systems = {system.pk for system in phase.primary_systems.all()}
    return primaries_in(phase, primary_systems, rankable_latest_first)


def primaries_in(
    phase: Phase, primary_systems: Collection[int], rankable_latest_first: Iterable[Submission]
) -> set[int]:
    """Do what `primaries` does with no query, given the ids of the phase's primary systems.

    A team's primary is the entry that it chose for this test set, or else the latest of the system
    that it chose for the phase, or else its latest of all. Where it chose a system for each track,
    one that has since gone to another track gives way.
    """
    baselines = set()
    latest_track: dict[int, str] = {}  # by system
    rivals: dict[tuple[int, str | None], list[Submission]] = defaultdict(list)
    for entry in rankable_latest_first:
        if entry.derived or entry.after_results:
            continue
        if entry.team.of_organizers:
            baselines.add(entry.pk)
        else:
            rivals[entry.team_id, competing_track(phase, entry.track)].append(entry)
            latest_track.setdefault(entry.system_id, entry.track)

    def claim(entry: Submission) -> tuple[bool, bool, bool]:
        of_primary_system = entry.system_id in primary_systems
        has_stayed = entry.track == latest_track[entry.system_id]
        return entry.chosen, of_primary_system, of_primary_system and has_stayed

    return baselines | {max(latest_first, key=claim).pk for latest_first in rivals.values()}


def official(test_set: TestSet) -> list[Submission]:
    """Return the primary entries and the baselines, in the order of their arrival."""
    latest_first = list(rankable(test_set))
    ids = primaries(test_set, latest_first)
    return [entry for entry in reversed(latest_first) if entry.pk in ids]


def scored_by_team(submissions: QuerySet[Submission]) -> dict[int, int]:
    """Return, by the id of each team, how many of its submissions among these got a score.

    Withdrawn and disqualified ones count, as the team has seen how they did. So do those whose slot
    was given back.
    """
    computed = Exists(Statistics.objects.filter(submission=OuterRef("pk")))
    uploaded = Exists(OutsideScores.objects.filter(submission=OuterRef("pk")))
    live = Exists(LiveScores.objects.filter(submission=OuterRef("pk"), step=LiveScores.Step.DONE))
    scored = submissions.filter(computed | uploaded | live, team__of_organizers=False)
    return dict(scored.order_by().values_list("team").annotate(Count("pk")))


def make_primary(user: User, submission: Submission) -> None:
    """Make it the team's choice. The caller has checked the rules, and holds the team's lock."""
    forget_choice(submission)
    submission.chosen = True
    submission.save(update_fields=["chosen"])
    audit.record(user, submission.test_set, f"Made {described(submission)} primary.")
    queue.request(Job.Kind.RANK, submission.test_set_id)


def forget_choice(submission: Submission) -> None:
    """Undo the team's choice among the entries with which this one competes to be primary."""
    competing(submission, submission.track).update(chosen=False)


def competing(submission: Submission, track: str) -> QuerySet[Submission]:
    """Return the team's entries of which only one is primary, were this one in that track."""
    rivals = submission.team.submissions.filter(test_set=submission.test_set)
    return rivals.filter(track=track) if submission.test_set.phase.primary_in_each_track else rivals


def described(submission: Submission) -> str:
    """Return the words by which the log names an entry."""
    return f"“{submission}” (no. {submission.pk}) of the team “{submission.team}”"
