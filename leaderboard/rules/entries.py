"""Which submissions are in the running, and which of them are primary."""

from collections.abc import Iterable
from dataclasses import dataclass

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from leaderboard.jobs import queue
from leaderboard.models import Job, Statistics, Submission, Task, Team, TestSet, User
from leaderboard.rules import audit, emails
from leaderboard.rules.access import Role
from scoring.errors import InputError


@dataclass(frozen=True)
class Filter:
    """Which entries a ranking is among. Baselines without a track pass every filter."""

    primary: bool = False
    track: str = ""
    derived: bool = False  # with systems made from the others, which no official group holds

    @property
    def key(self) -> str:
        kind = "derived" if self.derived else "primary" if self.primary else "all"
        return f"{kind}:{self.track}" if self.track else kind

    def admits(self, entry: Submission, primaries: set[int]) -> bool:
        if entry.derived:
            return self.derived
        in_every_track = entry.team.of_organizers and not entry.track
        in_track = not self.track or entry.track == self.track or in_every_track
        return in_track and (not self.primary or entry.pk in primaries)


OFFICIAL = Filter(primary=True)
WITH_DERIVED = Filter(primary=True, derived=True)


def filters(task: Task) -> list[Filter]:
    return [Filter(primary, track) for track in ("", *task.tracks) for primary in (False, True)]


def active(test_set: TestSet) -> QuerySet[Submission]:
    """Latest first."""
    return test_set.submissions.filter(withdrawn=False, disqualified_for="").select_related("team")


def failed(test_set: TestSet) -> set[int]:
    """Submissions that a worker gave up on before they ever had their main score."""
    main = test_set.version.measures[0]
    kind = Job.Kind.SCORE_SLOW if main.slow else Job.Kind.SCORE
    submissions = test_set.submissions.values("pk")
    jobs = Job.objects.filter(kind=kind, state=Job.State.FAILED, target__in=submissions)
    ids = set(jobs.values_list("target", flat=True))
    if not ids:
        return ids
    signatures = {version.measures[0].signature for version in test_set.history}
    scored = Statistics.objects.filter(submission__in=ids, signature__in=signatures)
    return ids - set(scored.values_list("submission", flat=True))


def primaries(test_set: TestSet, latest_first: Iterable[Submission]) -> set[int]:
    """Each team's chosen entry, or else its latest; and all of the organizers' baselines."""
    lost = failed(test_set)
    by_team: dict[int, Submission] = {}
    baselines = set()
    for entry in latest_first:
        if not entry.active or entry.derived or entry.pk in lost:
            continue
        if entry.team.of_organizers:
            baselines.add(entry.pk)
        elif entry.chosen or entry.team_id not in by_team:
            by_team[entry.team_id] = entry
    return baselines | {entry.pk for entry in by_team.values()}


@transaction.atomic
def choose_primary(role: Role, submission: Submission) -> None:
    _require_say(role, submission)
    if not submission.active or submission.pk in failed(submission.test_set):
        raise InputError("Only an entry that is in the running can be the primary one.")
    if submission.team.of_organizers:
        raise InputError("All of the organizers' baselines count as primary.")
    make_primary(role.user, submission)


def make_primary(user: User, submission: Submission) -> None:
    """For a caller that has checked the rules, and holds the team's lock."""
    submission.team.submissions.filter(test_set=submission.test_set).update(chosen=False)
    _update(user, submission, "Made {} primary.", chosen=True)


@transaction.atomic
def withdraw(role: Role, submission: Submission) -> None:
    _require_say(role, submission)
    if not role.owns(submission.team):
        raise InputError("Only its team can withdraw an entry. Organizers disqualify it.")
    if not submission.withdrawn:
        _update(role.user, submission, "Withdrew {}.", withdrawn=True)


@transaction.atomic
def disqualify(user: User, submission: Submission, reason: str) -> None:
    """An empty reason lets the entry back in."""
    if reason != submission.disqualified_for:
        event = "Disqualified {}: " if reason else "Reinstated {}."
        _update(user, submission, event, reason, disqualified_for=reason)
        emails.disqualified(submission)


def _require_say(role: Role, submission: Submission) -> None:
    if reason := role.why_no_entries(timezone.now()):
        raise InputError(f"{reason} Ask the organizers to change an entry.")
    Team.objects.select_for_update(no_key=True).get(pk=submission.team_id)


def _update(
    user: User, submission: Submission, event: str, detail: str = "", **values: bool | str
) -> None:
    for name, value in values.items():
        setattr(submission, name, value)
    submission.save(update_fields=list(values))
    what = f"“{submission}” (no. {submission.pk}) of the team “{submission.team}”"
    audit.record(user, submission.test_set, event.format(what) + detail)
    queue.request(Job.Kind.RANK, submission.test_set_id)
