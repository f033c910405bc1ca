"""A corpus's files: storing them, choosing their columns, surveying, renaming and deleting them."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import asdict

from django.conf import settings
from django.core.exceptions import ObjectDoesNotExist
from django.core.files.uploadedfile import UploadedFile
from django.db import transaction

from leaderboard.jobs import queue
from leaderboard.jobs.lease import Progress, Store
from leaderboard.models import Corpus, CorpusFile, Job, Task, User
from leaderboard.models.validators import validate_fields
from leaderboard.organizing.corpora import digests, leftovers
from leaderboard.rules import audit, locks, unclear_columns, uploads
from scoring import formats
from scoring import testsets as sampling
from scoring.errors import InputError

_GONE = "This corpus was deleted meanwhile."
COLUMNS_MUST_STAY = (
    "A test set was drawn from this corpus, so its columns must stay. "
    "To use other columns, upload the corpus again."
)


def save(
    user: User, task: Task, files: Iterable[tuple[str, UploadedFile[bytes]]], choose: bool
) -> Corpus:
    """Store the files, which come with their roles and the source first.

    Unless there are columns to choose, or the organizer asks to `choose`, a worker reads them next.
    If the task has these very files, and has not used them yet, that corpus is returned instead.
    """
    files = list(files)
    _, source = files[0]
    # The upload itself is read, so that a fault in reading the stored copy cannot cost the corpus.
    has_columns = formats.preview(uploads.in_place(source), limits=settings.LIMITS) is not None
    digest = digests.of_uploads(
        (upload for _, upload in files), [role for role, _ in files], choose
    )
    twins = task.corpora.filter(digest=digest, draws=None)
    if has_columns or choose:
        twins = twins.filter(selection__isnull=True)  # This upload may be for other columns.
    rows: list[CorpusFile] = []
    try:
        # Copying may take minutes, so it happens outside the transaction.
        for role, upload in files:
            row = CorpusFile(role=role, name=uploads.name_of(upload))
            rows.append(row)
            uploads.store(row.name, upload, row.file)
        with transaction.atomic():
            locks.lock(task)
            if twin := twins.first():
                _delete_stored(rows)
                return twin
            name = ", ".join(row.name for row in rows)[:255]
            corpus = task.corpora.create(name=name, digest=digest)
            corpus.files.add(*rows, bulk=False)
            audit.record(user, task, f"Uploaded the corpus {corpus}.")
            if not has_columns and not choose:
                select(corpus, formats.Selection())
    except Exception:
        _delete_stored(rows)
        raise
    return corpus


def preview(corpus: Corpus, selection: formats.Selection) -> formats.Preview | None:
    """Return the first rows and the columns to choose from, or None if there is no choice."""
    return _files(corpus).preview(selection)


@transaction.atomic
def select(corpus: Corpus, selection: formats.Selection) -> None:
    """Keep the choice of columns, discard what was made with another, and ask for a survey."""
    current = lock(corpus)
    if selection_of(current) == selection:
        if current.survey is None:
            queue.request(Job.Kind.SURVEY, corpus.pk)
        return
    if current.confirmed_draw_ids():
        raise InputError(COLUMNS_MUST_STAY)
    leftovers.remove_all(corpus)
    corpus.selection = asdict(selection)
    corpus.survey = None
    corpus.save(update_fields=["selection", "survey"])
    queue.request(Job.Kind.SURVEY, corpus.pk)


def selection_of(corpus: Corpus) -> formats.Selection | None:
    """Return the chosen columns, or None while the corpus waits for that choice."""
    return None if corpus.selection is None else formats.Selection(**corpus.selection)


def lock(corpus: Corpus) -> Corpus:
    """Take the task's lock, which guards the corpus and all made from it, and return a fresh copy.

    The corpus's own row will not do, as a worker locks that only after its job's.
    """
    try:
        locks.lock(corpus.task)
        return Corpus.objects.get(pk=corpus.pk)
    except ObjectDoesNotExist:
        raise InputError(_GONE) from None


def reader(corpus: Corpus) -> formats.CorpusReader:
    files = _files(corpus)
    opened = formats.CorpusReader(
        [files.source, *files.references],
        files.documents,
        selection=formats.Selection(**(corpus.selection or {})),
        limits=settings.LIMITS,
    )
    if len(opened.names) < 2:
        raise InputError(
            f"{corpus} has only one side. A parallel corpus needs a source and its translation."
        )
    return opened


def survey_of(corpus: Corpus) -> sampling.Survey | None:
    """Return what the corpus holds, once a worker has read it through."""
    return sampling.Survey(**corpus.survey) if corpus.survey else None


def run_survey(corpus_id: int, progress: Progress) -> Store:
    """Count what the corpus holds. The result is dropped if its columns have changed."""
    corpus = Corpus.objects.get(pk=corpus_id)
    with unclear_columns.advising("To choose the columns, read it another way."):
        opened = reader(corpus)
        survey = sampling.survey(opened, progress=progress)
    unchanged = Corpus.objects.filter(pk=corpus_id, selection=corpus.selection)
    return lambda: unchanged.update(survey=asdict(survey), readings=opened.readings)


@transaction.atomic
def rename(user: User, corpus: Corpus, name: str) -> bool:
    """Give the corpus this name, and return whether it had another."""
    validate_fields(Corpus(name=name), ["name"])
    former = lock(corpus).name
    if name == former:
        return False
    corpus.name = name
    corpus.save(update_fields=["name"])
    audit.record(user, corpus.task, f"Renamed the corpus {former} to {name}.")
    return True


@transaction.atomic
def delete(user: User, corpus: Corpus) -> None:
    """Delete the corpus. Its test sets stay, with the record of how they were drawn."""
    current = lock(corpus)
    leftovers.remove_all(current)
    _delete_stored(current.files.all())
    audit.record(user, corpus.task, f"Deleted the corpus {current}.")
    current.delete()


def _delete_stored(rows: Iterable[CorpusFile]) -> None:
    for row in rows:
        uploads.delete_on_commit(row.file)


def _files(corpus: Corpus) -> uploads.ParallelFiles:
    rows = list(corpus.files.all())
    if not rows:
        raise InputError(_GONE)
    return uploads.ParallelFiles.from_roles(
        (row.role, uploads.stored(row.name, row.file)) for row in rows
    )
