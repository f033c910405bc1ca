"""A corpus's files: storing them, choosing their columns, surveying and deleting them."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import asdict

from django.conf import settings
from django.core.files.uploadedfile import UploadedFile
from django.db import transaction

from leaderboard.jobs import queue
from leaderboard.jobs.lease import Progress, Store
from leaderboard.models import Corpus, CorpusFile, Job, Task, TrainingData, User
from leaderboard.rules import audit, uploads
from scoring import formats
from scoring import testsets as sampling
from scoring.errors import InputError


def save(
    user: User, task: Task, files: Iterable[tuple[str, UploadedFile[bytes]]], choose: bool
) -> Corpus:
    """Store the files, which come with their roles and the source first.

    Unless there are columns to choose, or the organizer asks to `choose`, a worker reads them next.
    """
    files = list(files)
    _, source = files[0]
    # The upload itself is read, so that a fault in reading the stored copy cannot cost the corpus.
    has_columns = formats.preview(uploads.in_place(source), limits=settings.LIMITS) is not None
    rows: list[CorpusFile] = []
    try:
        # Copying may take minutes, so it happens outside the transaction.
        for role, upload in files:
            row = CorpusFile(role=role, name=uploads.name_of(upload))
            rows.append(row)
            uploads.store(row.name, upload, row.file)
        with transaction.atomic():
            corpus = task.corpora.create(name=", ".join(row.name for row in rows)[:255])
            corpus.files.add(*rows, bulk=False)
            audit.record(user, task, f"Uploaded the corpus {corpus}.")
            if not has_columns and not choose:
                select(corpus, formats.Selection())
    except Exception:
        for row in rows:
            uploads.delete_on_commit(row.file)
        raise
    return corpus


def preview(corpus: Corpus, selection: formats.Selection) -> formats.Preview | None:
    """Return the first rows and the columns to choose from, or None if there is no choice."""
    return formats.preview(_files(corpus).source, selection=selection, limits=settings.LIMITS)


@transaction.atomic
def select(corpus: Corpus, selection: formats.Selection) -> None:
    """Keep the choice of columns, discard what was drawn with another, and ask for a survey."""
    if corpus.confirmed_draw_ids():
        raise InputError("A test set was drawn from this corpus, so its columns must stay.")
    corpus.draws.all().delete()
    corpus.selection = asdict(selection)
    corpus.survey = None
    corpus.save()
    queue.request(Job.Kind.SURVEY, corpus.pk)


def reader(corpus: Corpus) -> formats.CorpusReader:
    files = _files(corpus)
    return formats.CorpusReader(
        [files.source, *files.references],
        files.documents,
        selection=formats.Selection(**(corpus.selection or {})),
        limits=settings.LIMITS,
    )


def survey_of(corpus: Corpus) -> sampling.Survey | None:
    """Return what the corpus holds, once a worker has read it through."""
    return sampling.Survey(**corpus.survey) if corpus.survey else None


def run_survey(corpus_id: int, progress: Progress) -> Store:
    """Count what the corpus holds. The result is dropped if its columns have changed."""
    corpus = Corpus.objects.get(pk=corpus_id)
    survey = sampling.survey(reader(corpus), progress=progress)
    if survey.sides < 2:
        raise InputError(
            f"{corpus} has only one side. A parallel corpus needs a source and its translation."
        )
    unchanged = Corpus.objects.filter(pk=corpus_id, selection=corpus.selection)
    return lambda: unchanged.update(survey=asdict(survey))


@transaction.atomic
def delete(user: User, corpus: Corpus) -> None:
    """Delete the corpus. Its test sets stay, with the record of how they were drawn."""
    for row in corpus.files.all():
        uploads.delete_on_commit(row.file)
    for training in TrainingData.objects.filter(corpus=corpus):
        uploads.delete_on_commit(training.file)
    audit.record(user, corpus.task, f"Deleted the corpus {corpus}.")
    corpus.delete()


def _files(corpus: Corpus) -> uploads.ParallelFiles:
    return uploads.ParallelFiles.from_roles(
        (row.role, uploads.stored(row.name, row.file)) for row in corpus.files.all()
    )
