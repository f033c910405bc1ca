"""From an uploaded file to a submission that waits for a worker."""

import hashlib
import json
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from functools import cached_property

from django.conf import settings
from django.db import transaction
from django.db.models import Max

from leaderboard.accounts import ratelimit
from leaderboard.evaluation import kinds, rankings, statistics, versions
from leaderboard.models import Output, Submission, Team, TestSet, Upload
from leaderboard.models.validators import validate_fields
from leaderboard.participating import systems, teams
from leaderboard.rules import audit, entries, locks, quotas, schedule
from leaderboard.rules.access import Role
from scoring import formats
from scoring.errors import InputError


@dataclass(frozen=True)
class NewEntry:
    """A submission that is not saved yet, with its file and the output that was read from it."""

    submission: Submission
    upload: Upload
    output: formats.SystemOutput
    shares_upload: bool = False  # The file holds the outputs for other test sets too.

    @property
    def test_set(self) -> TestSet:
        return self.submission.test_set

    @cached_property
    def digest(self) -> str:
        """Return a digest of all that was typed, and of all that was sent for this test set."""
        submission = self.submission
        typed = json.dumps([submission.name, submission.description, submission.track])
        digest = hashlib.sha256(typed.encode())
        if self.shares_upload:
            digest.update(json.dumps(self.output.segments).encode())
        else:
            digest.update(self.upload.content)
        return digest.hexdigest()


@dataclass(frozen=True)
class Receipt:
    """The submission that an entry became, or the earlier one that it repeats."""

    submission: Submission
    is_repeat: bool


def check(role: Role, test_set: TestSet, upload: Upload) -> formats.SystemOutput:
    """Return the file's one output, with all warnings. It reads no reference and uses no quota."""
    role.in_phase(test_set.phase).require_source()
    count_upload(role)
    file = formats.File.from_bytes(upload.name, bytes(upload.content))
    handed_out = versions.handed_out(test_set)
    outputs = formats.read_outputs(file, handed_out, limits=settings.LIMITS)
    return with_warnings(only_output(upload.name, outputs), handed_out, test_set.target_lang)


def count_upload(role: Role) -> None:
    """Count an upload against the visitor's rate limit, however many files it has."""
    if not role.organizes:
        ratelimit.spend("upload", role.user.pk)


def only_output(label: str, outputs: Sequence[formats.SystemOutput]) -> formats.SystemOutput:
    """Return the one output of a file, or refuse a file that holds several systems."""
    if len(outputs) > 1:
        names = ", ".join(str(output.name) for output in outputs)
        raise InputError(f"{label} holds {len(outputs)} systems ({names}). Submit one at a time.")
    return outputs[0]


def with_warnings(
    output: formats.SystemOutput, handed_out: formats.TestSetText, lang: str
) -> formats.SystemOutput:
    """Return the output with the warnings added that a look at it beside the source gives."""
    found = formats.check_output(output.segments, handed_out, lang=lang)
    return replace(output, warnings=list(dict.fromkeys([*output.warnings, *found])))


def submit(role: Role, submission: Submission, upload: Upload, at: datetime) -> Submission:
    """Accept a file received at `at`. Sent twice in a row, it is one submission."""
    _require_open(role, [submission], at)
    entry = NewEntry(submission, upload, check(role, submission.test_set, upload))
    with transaction.atomic():
        [receipt] = accept(role, [entry], at)
        stored = receipt.submission
        if submission.chosen and not stored.chosen and not stored.team.of_organizers:
            entries.make_primary(role.user, stored)
    return stored


@transaction.atomic
def accept(
    role: Role, new: Sequence[NewEntry], at: datetime, *, for_system: bool = False
) -> list[Receipt]:
    """Accept one system's entries for different test sets, all received at `at`, or none of them.

    An entry that repeats the team's last one for its test set makes no submission. With
    `for_system`, the description and the track become the system's even if it is entered for other
    test sets. The team stays locked until the caller's transaction ends.
    """
    _require_open(role, [entry.submission for entry in new], at)
    # The lock makes counting and saving one step, so uploads at once can't beat a quota.
    team = locks.lock(teams.for_submitting(role))
    originals = repeated(team, new, at)
    fresh = [entry for entry in new if entry.test_set not in originals]
    if refusals := quotas.refusals([entry.test_set for entry in fresh], team, at):
        by_test_set = [f"{test_set.slug}: {reason}" for test_set, reason in refusals.items()]
        raise InputError("\n".join(by_test_set if len(new) > 1 else refusals.values()))
    for entry in new:
        submission = entry.submission
        submission.team, submission.submitted_by, submission.received_at = team, role.user, at
        submission.after_results = schedule.is_standing(entry.test_set.phase, at)
        submission.chosen = submission.chosen and not submission.after_results
        submission.mail_result = submission.mail_result and settings.HAS_MAIL_SERVER
    if fresh:
        _attach(fresh)
        _store(fresh)
        _log(role, [entry.submission for entry in fresh])
    if official := next(
        (one.submission for one in fresh if not one.submission.after_results), None
    ):
        elsewhere = official.system.submissions.exclude(test_set=official.test_set)
        if for_system or not elsewhere.exists():
            systems.follow(role, official, at)
    return [
        Receipt(originals.get(entry.test_set, entry.submission), entry.test_set in originals)
        for entry in new
    ]


def repeated(team: Team, new: Sequence[NewEntry], at: datetime) -> dict[TestSet, Submission]:
    """Return the team's last submission to each test set, where a new entry repeats it.

    One that is out of the running can be sent again, and is left out. So is one that came after
    the results, if the organizers have since put those off.
    """
    by_test_set = {entry.test_set.pk: entry for entry in new}
    own = team.submissions.filter(test_set__in=by_test_set).order_by()
    last_ids = own.values("test_set").annotate(last=Max("pk")).values("last")
    found = {}
    for last in team.submissions.filter(Submission.ACTIVE, pk__in=last_ids):
        entry = by_test_set[last.test_set_id]
        if last.after_results and not schedule.is_standing(entry.test_set.phase, at):
            continue
        if last.digest == entry.digest and last.pk not in entries.failed(entry.test_set):
            last.test_set = entry.test_set
            found[entry.test_set] = last
    return found


def enter_text(submission: Submission, output: formats.SystemOutput) -> Submission:
    """Store an organizers' entry whose output came in no file of its own, and have it scored."""
    enter_all([NewEntry(submission, as_upload(submission.name, output), output)])
    return submission


def as_upload(name: str, output: formats.SystemOutput) -> Upload:
    """Return a file that holds the output, as a row that is not saved yet."""
    data, suffix = formats.write_segments(output.segments)
    return Upload(name=name + suffix, content=data)


@transaction.atomic
def enter_all(new: Sequence[NewEntry]) -> None:
    """Store entries that the rules have let in, each of its own system, and have them scored."""
    for entry in new:
        _attach([entry])
    _store(new)


def _attach(of_one_system: Sequence[NewEntry]) -> None:
    """Check and digest what was typed for the entries, and then give them their system."""
    first = of_one_system[0].submission
    validate_fields(first, ["name", "description", "track"])
    for entry in of_one_system:
        entry.submission.digest = entry.digest
    systems.attach(first)
    for entry in of_one_system:
        entry.submission.system, entry.submission.description = first.system, first.description


def _store(new: Sequence[NewEntry]) -> None:
    """Store the entries, and have them scored, in a few statements for them all."""
    submissions = [entry.submission for entry in new]
    for entry in new:
        entry.upload.task = entry.test_set.task
        entry.submission.upload = entry.upload
        entry.submission.warnings = entry.output.warnings
        if entry.submission.chosen:
            entries.forget_choice(entry.submission)
    uploads = {id(entry.upload): entry.upload for entry in new if entry.upload.pk is None}
    Upload.objects.bulk_create(uploads.values())
    Submission.objects.bulk_create(submissions)
    Output.objects.bulk_create(
        Output(submission=entry.submission, segments=entry.output.segments) for entry in new
    )
    _request_scores(submissions)


def _request_scores(submissions: Sequence[Submission]) -> None:
    by_kinds_of_job = defaultdict(list)
    for submission in submissions:
        measures = kinds.scored_by_workers(submission.test_set.version)
        if measures:
            by_kinds_of_job[frozenset(measure.job_kind for measure in measures)].append(submission)
        else:  # No scoring job will ask for the ranking, yet this may be its team's new primary.
            rankings.request(submission.test_set)
    for alike in by_kinds_of_job.values():
        statistics.request_many([one.pk for one in alike], alike[0].test_set.version)


def _log(role: Role, submissions: Sequence[Submission]) -> None:
    first = submissions[0]
    if len(submissions) == 1:
        event = f"Submitted “{first}” (no. {first.pk}) for the team “{first.team}”."
        audit.record(role.user, first.test_set, event)
    else:
        places = ", ".join(f"{one.test_set.slug} (no. {one.pk})" for one in submissions)
        event = f"Submitted “{first}” for the team “{first.team}” to {places}."
        audit.record(role.user, role.task, event)


def _require_open(role: Role, submissions: Sequence[Submission], at: datetime) -> None:
    for phase in dict.fromkeys(submission.test_set.phase for submission in submissions):
        if reason := role.in_phase(phase).why_no_entries(at):
            raise InputError(reason)
    systems.require_track(role.task, submissions[0].track, is_baseline=role.organizes)
