"""Turning an upload into one system's submissions to several test sets."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any, Self

from django.db import transaction

from leaderboard.models import Submission, Upload
from leaderboard.participating import submitting, systems
from leaderboard.participating.new_entries import NewEntry
from leaderboard.participating.submitting import Receipt
from leaderboard.participating.uploading import plan
from leaderboard.participating.uploading.choices import TestSetChoices
from leaderboard.participating.uploading.plan import UploadPlan
from leaderboard.rules import locks, schedule
from leaderboard.rules.access import Role
from scoring.formats import File
from scoring.formats.common.model import NO_SELECTION, Selection
from scoring.formats.streams.files import base_name


@dataclass(frozen=True)
class UploadDetails:
    """What the sender says once, for all of the upload's entries."""

    name: str
    description: str = ""
    track: str = ""
    primary: bool = False
    mail_result: bool = False

    @classmethod
    def from_form(cls, typed: Mapping[str, Any]) -> Self:
        """Take the values of a form, which lacks the fields that mean nothing in its task."""
        return cls(
            name=typed["name"],
            description=typed["description"],
            track=typed.get("track", ""),
            primary=typed.get("chosen", False),
            mail_result=typed.get("mail_result", False),
        )


def check(
    role: Role,
    sent: Sequence[File],
    at: datetime,
    *,
    phase: str = "",
    skip_unmatched: bool = False,
    selection: Selection = NO_SELECTION,
) -> UploadPlan:
    """Return where each file would go, or refuse the upload. It uses no quota."""
    choices = TestSetChoices.of(role, at, phase)
    submitting.count_upload(role)
    made = plan.make(choices, sent, skip_unmatched=skip_unmatched, selection=selection)
    made.require_sound()
    return made


def submit(made: UploadPlan, details: UploadDetails) -> list[Receipt]:
    """Accept all that the plan places, or nothing, and return a receipt for each placement."""
    made.require_sound()
    role, at = made.choices.role, made.choices.at
    new = new_entries(made, details)
    with transaction.atomic():
        locks.lock(role.task)
        receipts = submitting.accept(role, new, at, for_system=len(new) > 1 or details.primary)
        if details.primary and not role.organizes:
            _make_primary(role, receipts, at)
    return receipts


def new_entries(made: UploadPlan, details: UploadDetails) -> list[NewEntry]:
    """Return an entry for each output that fits its test set. Those of one file share its row."""
    uploads: dict[str, Upload] = {}
    new = []
    for placement in made.placements:
        if placement.test_set is None or placement.output is None:
            continue
        file = placement.portion.file
        if file.name not in uploads:
            with file.reading() as stream:
                uploads[file.name] = Upload(name=base_name(file.name)[-255:], content=stream.read())
        submission = Submission(
            test_set=placement.test_set,
            name=details.name,
            description=details.description,
            track=details.track,
            mail_result=details.mail_result,
        )
        is_shared = bool(placement.portion.records)
        new.append(NewEntry(submission, uploads[file.name], placement.output, is_shared))
    return new


def _make_primary(role: Role, receipts: Sequence[Receipt], at: datetime) -> None:
    """Make the system primary in each phase that it went to, unless that is a standing board."""
    by_phase = {receipt.submission.test_set.phase: receipt.submission for receipt in receipts}
    for phase, submission in by_phase.items():
        if not schedule.is_standing(phase, at):
            systems.make_primary(role.user, submission.system, phase)
