"""Holding an output for one test set that has a grave warning, until its sender confirms it."""

from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Any

from django.db import transaction

from leaderboard.accounts import ratelimit
from leaderboard.models import HeldFile, HeldUpload, Submission, TestSet, Upload
from leaderboard.participating import submitting, systems
from leaderboard.participating.new_entries import NewEntry
from leaderboard.participating.uploading import holding
from leaderboard.rules import quotas, schedule
from leaderboard.rules.access import PhaseRole
from scoring.errors import InputError
from scoring.formats.checks import gravity


@dataclass(frozen=True)
class DoubtfulEntry:
    """A held file, read again, and the time that it counts from if it is confirmed now."""

    held: HeldUpload
    entry: NewEntry
    at: datetime


def submit_or_hold(
    role: PhaseRole, test_set: TestSet, typed: dict[str, Any], upload: Upload, at: datetime
) -> Submission | HeldUpload:
    """Accept a file received at `at`, or hold it if it has a grave warning.

    Either way it replaces the file that waited for this test set. `typed` has values of the
    submission's fields.
    """
    entry = submitting.checked(role, Submission(test_set=test_set, **typed), upload, at)
    if gravity.grave(entry.output.warnings) and not _is_repeat(role, entry, at):
        _require_quota(role, test_set, at)
        row = HeldFile(name=upload.name, content=upload.content)
        return holding.keep(role, test_set, [row], typed, at)
    with transaction.atomic():
        receipt = submitting.accept_one(role, entry, at)
        holding.own(role).filter(test_set=test_set).delete()
    return receipt.submission


def review(role: PhaseRole, test_set: TestSet, held: HeldUpload, now: datetime) -> DoubtfulEntry:
    """Return the entry that the held file would make, or refuse if it can make none any more."""
    at = _time_of_receipt(role, held, now)
    if reason := role.why_no_entries(at):
        raise InputError(reason)
    submission = Submission(test_set=test_set, **held.typed)
    systems.require_track(role.task, submission.track, is_baseline=role.organizes)
    ratelimit.spend("review", role.user.pk)
    file = held.files.first()
    if file is None:
        raise InputError(holding.GONE)
    upload = Upload(name=file.name, content=bytes(file.content))
    entry = NewEntry(submission, upload, submitting.read(test_set, upload))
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
