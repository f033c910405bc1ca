"""From an uploaded file to a submission that waits for a worker."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import datetime

from django.conf import settings
from django.db import transaction
from django.db.models import Max

from leaderboard.accounts import ratelimit
from leaderboard.evaluation import metric_warnings, versions
from leaderboard.models import Output, Submission, Team, TestSet, Upload
from leaderboard.participating import new_entries, systems, teams
from leaderboard.participating.new_entries import NewEntry
from leaderboard.rules import audit, entries, locks, quotas, removals, schedule, uploads
from leaderboard.rules.access import Role
from scoring import formats
from scoring.errors import InputError
from scoring.formats.common.model import NO_SELECTION, Selection


@dataclass(frozen=True)
class Receipt:
    """The submission that an entry became, or the earlier one that it repeats."""

    submission: Submission
    is_repeat: bool


def check(
    role: Role, test_set: TestSet, upload: Upload, selection: Selection = NO_SELECTION
) -> formats.SystemOutput:
    """Return the file's one output, with all warnings. It reads no reference and uses no quota."""
    _let_in(role, test_set)
    return read(test_set, upload, selection)


def read(test_set: TestSet, upload: Upload, selection: Selection) -> formats.SystemOutput:
    """Do what `check` does, for a file that the rules have let in."""
    file, handed_out = uploads.kept(upload), versions.handed_out(test_set)
    selection = replace(selection, lang=test_set.target_lang)
    outputs = formats.read_outputs(file, handed_out, selection=selection, limits=settings.LIMITS)
    output = with_warnings(only_output(upload.name, outputs), handed_out, test_set.target_lang)
    return with_metric_warnings(output, test_set)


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


def with_metric_warnings(output: formats.SystemOutput, test_set: TestSet) -> formats.SystemOutput:
    """Return the output with a warning added if its layout would cost it in one of the metrics."""
    found = metric_warnings.for_participant(test_set.version, output.segments)
    return replace(output, warnings=[*output.warnings, *found])


def submit(
    role: Role,
    submission: Submission,
    upload: Upload,
    at: datetime,
    selection: Selection = NO_SELECTION,
) -> Submission:
    """Accept a file received at `at`. Sent twice in a row, it is one submission."""
    admit(role, submission, at)
    entry = NewEntry(submission, upload, read(submission.test_set, upload, selection))
    return accept_one(role, entry, at).submission


def admit(role: Role, submission: Submission, at: datetime) -> None:
    """Refuse an entry received at `at` if the rules keep it out, before its file is read."""
    _require_open(role, [submission], at)
    _let_in(role, submission.test_set)


def _let_in(role: Role, test_set: TestSet) -> None:
    role.in_phase(test_set.phase).require_source()
    count_upload(role)


@transaction.atomic
def accept_one(role: Role, entry: NewEntry, at: datetime) -> Receipt:
    """Do as `accept` does. If the entry is to be primary and is a repeat, the earlier one is."""
    [receipt] = accept(role, [entry], at)
    stored = receipt.submission
    if entry.submission.chosen and not stored.chosen and not stored.team.of_organizers:
        entries.make_primary(role.user, stored)
    return receipt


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
    removals.require_still_open(role, [entry.test_set for entry in new])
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
        new_entries.attach_system(fresh)
        new_entries.store(fresh)
        _log(role, [entry.submission for entry in fresh])
    if in_time := [entry.submission for entry in fresh if not entry.submission.after_results]:
        first = in_time[0]
        is_entered_elsewhere = first.system.submissions.exclude(test_set=first.test_set).exists()
        if for_system or not is_entered_elsewhere:
            systems.follow(role, first, at)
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
        if _is_same(last, entry) and last.pk not in entries.failed(entry.test_set):
            last.test_set = entry.test_set
            found[entry.test_set] = last
    return found


def _is_same(last: Submission, entry: NewEntry) -> bool:
    """Return whether the same was sent, and the same text was read from it."""
    if last.digest != entry.digest:
        return False
    segments: list[str] = Output.objects.get(submission=last).segments
    return segments == entry.output.segments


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
