"""Holding an output for one test set until its sender confirms it.

That is done if it has a grave warning, or if its columns are yet to be chosen.
"""

from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Any

from django.db import transaction

from leaderboard.accounts import ratelimit
from leaderboard.models import HeldFile, HeldUpload, Submission, TestSet, Upload
from leaderboard.participating import submitting, systems
from leaderboard.participating.new_entries import NewEntry
from leaderboard.participating.uploading import columns, holding
from leaderboard.rules import quotas, schedule, unclear_columns
from leaderboard.rules.access import PhaseRole
from scoring.errors import InputError
from scoring.formats import UnclearColumnsError
from scoring.formats.checks import gravity
from scoring.formats.common.model import NO_SELECTION, Selection


class UnreadFileError(InputError):
    """A held file that gives no output with the columns as they stand."""


@dataclass(frozen=True)
class DoubtfulEntry:
    """A held file, read again, and the time that it counts from if it is confirmed now."""

    held: HeldUpload
    entry: NewEntry
    at: datetime


@dataclass(frozen=True)
class SentFile:
    """A file for one test set, as it came. `typed` has values of the submission's fields."""

    test_set: TestSet
    upload: Upload
    typed: dict[str, Any]
    selection: Selection
    at: datetime


def submit_or_hold(
    role: PhaseRole, sent: SentFile, *, must_ask: bool = False
) -> Submission | HeldUpload:
    """Accept a file, or hold it if it has a grave warning or unclear columns.

    Either way it replaces the file that waited for this test set. With `must_ask`, a file is held
    although nothing seems wrong with it.
    """
    submission = _admitted(role, sent)
    try:
        output = submitting.read(sent.test_set, sent.upload, sent.selection)
    except UnclearColumnsError:
        return _keep(role, sent)
    entry = NewEntry(submission, sent.upload, output)
    if (must_ask or gravity.grave(output.warnings)) and not _is_repeat(role, entry, sent.at):
        return _keep(role, sent)
    with transaction.atomic():
        receipt = submitting.accept_one(role, entry, sent.at)
        holding.own(role).filter(test_set=sent.test_set).delete()
    return receipt.submission


def hold_unread(role: PhaseRole, sent: SentFile) -> HeldUpload:
    """Hold a file whose sender has asked to choose its columns."""
    _admitted(role, sent)
    return _keep(role, sent)


def _admitted(role: PhaseRole, sent: SentFile) -> Submission:
    """Return the submission that the file would make, or refuse if the rules keep it out."""
    submission = Submission(test_set=sent.test_set, **sent.typed)
    submitting.admit(role, submission, sent.at)
    return submission


def _keep(role: PhaseRole, sent: SentFile) -> HeldUpload:
    _require_quota(role, sent.test_set, sent.at)
    row = HeldFile(name=sent.upload.name, content=sent.upload.content)
    return holding.keep(role, sent.test_set, [row], sent.typed, sent.at, {1: sent.selection})


def reopen(role: PhaseRole, held: HeldUpload, now: datetime) -> Upload:
    """Return the held file to be read again, or refuse if it is too late to submit it."""
    if reason := role.why_no_entries(_time_of_receipt(role, held, now)):
        raise InputError(reason)
    ratelimit.spend("review", role.user.pk)
    file = held.files.first()
    if file is None:
        raise InputError(holding.GONE)
    return Upload(name=file.name, content=bytes(file.content))


def selection_of(held: HeldUpload) -> Selection:
    return columns.chosen_for(held).get(1, NO_SELECTION)


def review(role: PhaseRole, test_set: TestSet, held: HeldUpload, now: datetime) -> DoubtfulEntry:
    """Return the entry that the held file would make, or refuse if it can make none any more."""
    upload, at = reopen(role, held, now), _time_of_receipt(role, held, now)
    submission = Submission(test_set=test_set, **held.typed)
    systems.require_track(role.task, submission.track, is_baseline=role.organizes)
    try:
        entry = NewEntry(submission, upload, submitting.read(test_set, upload, selection_of(held)))
    except InputError as error:
        raise UnreadFileError(unclear_columns.without_options(error)) from None
    if not _is_repeat(role, entry, at):
        _require_quota(role, test_set, at)
    return DoubtfulEntry(held, entry, at)


@transaction.atomic
def confirm(role: PhaseRole, doubtful: DoubtfulEntry) -> Submission:
    """Submit the file with all that was typed beside it, and let go of it."""
    receipt = submitting.accept_one(role, doubtful.entry, doubtful.at)
    holding.release(doubtful.held)
    return receipt.submission


def confirm_until(role: PhaseRole, held: HeldUpload) -> datetime:
    """Return when the file is deleted, or before that when it could no longer be in time."""
    ends = [held.received_at + timedelta(hours=holding.KEPT_HOURS)]
    if not role.organizes and not schedule.is_standing(role.phase):
        end = holding.confirm_by(role, held, role.phase) or role.phase.results_at
        ends += [end] if end else []
    return min(ends)


def _time_of_receipt(role: PhaseRole, held: HeldUpload, now: datetime) -> datetime:
    """Return the time that the file counts from. A prompt answer keeps the time that it came at."""
    is_prompt = now <= held.received_at + timedelta(minutes=holding.REVIEW_MINUTES)
    was_revealed = schedule.revealed(role.phase, held.received_at)
    have_results_come = schedule.revealed(role.phase, now) and not was_revealed
    if is_prompt and not have_results_come and not role.why_no_entries(now):
        return held.received_at
    return holding.time_of_receipt(role, held, now)


def _is_repeat(role: PhaseRole, entry: NewEntry, at: datetime) -> bool:
    team = role.task.teams.filter(of_organizers=True).first() if role.organizes else role.team
    return team is not None and bool(submitting.repeated(team, [entry], at))


def _require_quota(role: PhaseRole, test_set: TestSet, at: datetime) -> None:
    if role.team and (refusal := quotas.allowance(test_set, role.team, at).refusal):
        raise InputError(refusal)
