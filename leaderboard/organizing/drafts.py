"""Uploaded files on their way to a test set."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import asdict

from django.conf import settings
from django.core.files.uploadedfile import UploadedFile
from django.db import transaction

from leaderboard.evaluation.metric_choice import MetricChoice
from leaderboard.models import Draft, Task, TestSet, User
from leaderboard.organizing import testsets
from leaderboard.rules import uploads
from scoring import formats
from scoring.errors import InputError


@transaction.atomic
def save(task: Task, files: Iterable[tuple[str, UploadedFile[bytes]]], choose: bool) -> Draft:
    """Keep the files until the organizer confirms. Those that need no choice are read at once."""
    draft = Draft.objects.create(task=task)
    for role, upload in files:
        draft.files.create(role=role, name=uploads.name_of(upload), content=upload.read())
    if not choose and preview(draft, formats.Selection()) is None:
        select(draft, formats.Selection())
    return draft


def preview(draft: Draft, selection: formats.Selection) -> formats.Preview | None:
    """Return the first rows and the columns to choose from, or None if there is no choice."""
    return formats.preview(_files(draft).source, selection=selection, limits=settings.LIMITS)


def select(draft: Draft, selection: formats.Selection) -> None:
    """Keep the choice of columns, if the files can be read with it."""
    draft.selection = asdict(selection)
    read(draft)
    draft.save()


def read(draft: Draft) -> formats.TestSetText:
    files = _files(draft)
    text = formats.read_test_set(
        files.source,
        files.references,
        files.documents,
        selection=formats.Selection(**(draft.selection or {})),
        limits=settings.LIMITS,
    )
    if text.sources is None:
        raise InputError(f"{files.source.name} holds no source text.")
    return text


@transaction.atomic
def confirm(user: User, draft: Draft, test_set: TestSet, metrics: MetricChoice) -> None:
    """Make the test set from the draft's files, which are then deleted."""
    testsets.create(user, test_set, read(draft), metrics)
    draft.delete()


def _files(draft: Draft) -> uploads.ParallelFiles:
    return uploads.ParallelFiles.from_roles(
        (file.role, formats.File.from_bytes(file.name, bytes(file.content)))
        for file in draft.files.all()
    )
