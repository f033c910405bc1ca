"""Keeping a correction while an organizer looks at its preview."""

from dataclasses import fields
from datetime import timedelta
from typing import Any

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from leaderboard.evaluation import new_versions
from leaderboard.models import HeldCorrection, TestSet, User, Version
from leaderboard.organizing.corrections.applying import OvertakenError, apply, work_out
from leaderboard.organizing.corrections.base import Correction, NoChangeError
from leaderboard.organizing.corrections.likeness import grave_warnings
from leaderboard.organizing.corrections.metrics import GoingBack, ScoresRemoval
from leaderboard.organizing.corrections.preview import CorrectionReport
from leaderboard.organizing.corrections.references import (
    ReferenceEdit,
    ReferenceRemoval,
    ReferenceUpload,
)
from leaderboard.organizing.corrections.segments import (
    DocumentsRemoval,
    DocumentsUpload,
    ScoredChange,
)
from leaderboard.organizing.corrections.sources import SourceRemoval, SourceUpload
from scoring import formats
from scoring.errors import InputError

KEPT_HOURS = 24

_KINDS: tuple[type[Correction], ...] = (
    ReferenceUpload,
    ReferenceEdit,
    ReferenceRemoval,
    ScoredChange,
    DocumentsUpload,
    DocumentsRemoval,
    SourceUpload,
    SourceRemoval,
    GoingBack,
    ScoresRemoval,
)


def hold(user: User, test_set: TestSet, correction: Correction) -> HeldCorrection:
    """Check the correction and keep it, in place of any other of this person's that waits here."""
    correction = correction.as_previewed_on(test_set.version)
    made = work_out(test_set.version, correction)
    asked = {"based_on": made.follows.number, **_as_fields(correction)}
    grave = grave_warnings(made)
    with transaction.atomic():
        new_versions.lock([test_set])
        earlier = waiting(user, test_set)
        if same := earlier.filter(**asked).first():
            same.grave_warnings, same.held_at = grave, timezone.now()
            same.save(update_fields=["grave_warnings", "held_at"])
            return same
        earlier.delete()
        return test_set.held_corrections.create(user=user, grave_warnings=grave, **asked)


def waiting(user: User, test_set: TestSet) -> QuerySet[HeldCorrection]:
    """Return this person's correction that is neither applied nor discarded, if there is one."""
    return test_set.held_corrections.filter(user=user, applied_as=None).defer("content")


def find(user: User, test_set: TestSet, pk: int) -> HeldCorrection:
    """Return this person's correction if it still waits, and else refuse with what became of it."""
    held = test_set.held_corrections.filter(user=user, pk=pk).first()
    if held is None:
        raise InputError(
            "That correction no longer waits. It was discarded, a later preview took its place, "
            f"or it is over {KEPT_HOURS} hours old. The versions show what has been applied."
        )
    if held.applied_as:
        raise NoChangeError(f"That correction is already applied, as version {held.applied_as}.")
    return held


def report(held: HeldCorrection) -> CorrectionReport:
    """Return what the correction will do. It is refused if another version has come since."""
    made = work_out(held.test_set.version, _as_correction(held), held.based_on)
    return CorrectionReport.of(made, held.grave_warnings)


def renew(held: HeldCorrection) -> HeldCorrection:
    """Hold the correction again, for the latest version."""
    return hold(held.user, held.test_set, _as_correction(held))


def confirm(held: HeldCorrection) -> CorrectionReport:
    """Apply the correction, unless another version has come since its preview."""

    def require_waiting() -> None:
        find(held.user, held.test_set, held.pk)

    def mark_applied(version: Version) -> None:
        require_waiting()
        row = HeldCorrection.objects.filter(pk=held.pk)
        row.update(applied_as=version.number, values={}, content=b"")

    try:
        made = apply(held.user, held.test_set, _as_correction(held), held.based_on, mark_applied)
    except OvertakenError:
        require_waiting()  # The version that came may be this very correction, sent twice.
        raise
    return CorrectionReport.of(made, held.grave_warnings)


@transaction.atomic
def discard(held: HeldCorrection) -> None:
    new_versions.lock([held.test_set])
    find(held.user, held.test_set, held.pk).delete()


def discard_abandoned() -> None:
    """Delete the corrections that were held long ago. The sweeper calls this."""
    old = HeldCorrection.objects.filter(held_at__lt=timezone.now() - timedelta(hours=KEPT_HOURS))
    if old.exists():  # On SQLite, even a deletion of nothing takes the write lock.
        old.delete()


def _as_fields(correction: Correction) -> dict[str, Any]:
    values = {field.name: getattr(correction, field.name) for field in fields(correction)}
    name, content = "", b""
    if file := values.pop("file", None):
        with file.reading() as stream:
            name, content = file.name, stream.read()
    return {"kind": correction.kind, "values": values, "file_name": name, "content": content}


def _as_correction(held: HeldCorrection) -> Correction:
    kind = next(one for one in _KINDS if one.kind == held.kind)
    values = dict(held.values)
    if held.file_name:
        values["file"] = formats.File.from_bytes(held.file_name, bytes(held.content))
    return kind(**values)
