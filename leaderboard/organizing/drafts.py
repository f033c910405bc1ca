"""Uploaded files on their way to a test set."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import asdict

from django.core.files.uploadedfile import UploadedFile
from django.db import transaction

from leaderboard.evaluation.metric_choice import MetricChoice
from leaderboard.models import Draft, DraftFile, Task, TestSet, User
from leaderboard.organizing import testsets
from leaderboard.rules import locks, uploads
from scoring import formats
from scoring.errors import InputError
from scoring.formats import speech

_GONE = "These files were made into a test set, or discarded, meanwhile."


def save(
    task: Task, files: Iterable[tuple[str, UploadedFile[bytes]]], choose: bool, lang: str = ""
) -> Draft:
    """Keep the files until the organizer confirms. Those that need no choice are read at once.

    `lang` picks among references in several languages.
    If these very files are waiting already, their draft is returned instead.
    """
    draft = Draft(task=task)
    rows = [
        DraftFile(role=role, name=uploads.name_of(upload), content=upload.read())
        for role, upload in files
    ]
    uploaded, inferred = _as_files(rows), formats.Selection(lang=lang or None)
    if not choose and not uploaded.need_choice(lambda: uploaded.read_test_set(inferred)):
        draft.selection = asdict(inferred)
    with transaction.atomic():
        locks.lock(task)
        if twin := _twin(draft, rows):
            return twin
        draft.save()
        draft.files.add(*rows, bulk=False)
    return draft


def preview(draft: Draft, selection: formats.Selection) -> formats.Preview | None:
    """Return the first rows and the columns to choose from, or None if there is no choice."""
    return _files(draft).preview(selection)


def check(draft: Draft, selection: formats.Selection) -> None:
    """Refuse a choice of columns with which the files cannot be read."""
    _files(draft).read_test_set(selection)


def select(draft: Draft, selection: formats.Selection) -> None:
    """Keep the choice of columns, if the files can be read with it."""
    check(draft, selection)
    draft.selection = asdict(selection)
    if not Draft.objects.filter(pk=draft.pk).update(selection=draft.selection):
        raise InputError(_GONE)


def selection_of(draft: Draft) -> formats.Selection | None:
    """Return the chosen columns, or None while the draft waits for that choice."""
    return None if draft.selection is None else formats.Selection(**draft.selection)


@transaction.atomic
def discard(draft: Draft) -> None:
    """Delete the draft with its files, and refuse if another request has taken it."""
    locks.lock(draft.task)
    deleted, _ = Draft.objects.filter(pk=draft.pk).delete()
    if not deleted:
        raise InputError(_GONE)


def read(draft: Draft) -> formats.TestSetText:
    return _files(draft).read_test_set(formats.Selection(**(draft.selection or {})))


def confirm(
    user: User, draft: Draft, test_set: TestSet, metrics: MetricChoice, *, drop_blank: bool = False
) -> None:
    """Make the test set from the draft's files, which are then deleted."""
    text = formats.drop_blank_segments(read(draft)) if drop_blank else read(draft)
    text = speech.for_resegmenting(text) if metrics.resegment else text
    first_version = testsets.prepare(test_set, text, metrics)
    with transaction.atomic():
        discard(draft)
        testsets.store(user, test_set, first_version)


def _twin(new: Draft, rows: Sequence[DraftFile]) -> Draft | None:
    """Return a waiting draft that has the same files, and reads them in the same way."""
    wanted = [(row.role, row.name, bytes(row.content)) for row in rows]
    for draft in new.task.drafts.filter(files__name=rows[0].name):
        stored = [(row.role, row.name, bytes(row.content)) for row in draft.files.all()]
        if stored == wanted and selection_of(draft) == selection_of(new):
            return draft
    return None


def _files(draft: Draft) -> uploads.ParallelFiles:
    rows = list(draft.files.all())
    if not rows:
        raise InputError(_GONE)
    return _as_files(rows)


def _as_files(rows: Iterable[DraftFile]) -> uploads.ParallelFiles:
    return uploads.ParallelFiles.from_roles(
        (row.role, formats.File.from_bytes(row.name, bytes(row.content))) for row in rows
    )
