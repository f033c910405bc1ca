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
from scoring.formats.common.limits import LimitError
from scoring.formats.common.model import SourceMeta
from scoring.formats.streams import archives, compression

_GONE = "This corpus was deleted meanwhile."
_LANGUAGES = "languages"  # A stored survey has this key beside its counts.
COLUMNS_MUST_STAY = (
    "A test set was drawn from this corpus, so its columns must stay. "
    "To use other columns, upload the corpus again."
)


def save(
    user: User,
    task: Task,
    files: Iterable[tuple[str, UploadedFile[bytes]]],
    choose: bool,
    lang: str = "",
) -> Corpus:
    """Store the files, which come with their roles and the source first.

    Unless there are columns to choose, or the organizer asks to `choose`, a worker reads them next.
    If the task has these very files, and has not used them yet, that corpus is returned instead.
    `lang` picks among references in several languages.
    """
    files = list(files)
    # The upload itself is read, so that a fault in reading the stored copy cannot cost the corpus.
    sent = [(role, uploads.in_place(upload)) for role, upload in files]
    for _, file in sent:
        _refuse_large_compressed_tar(file)
    uploaded = uploads.ParallelFiles.from_roles(sent)
    inferred = formats.Selection(lang=lang or None)
    is_to_choose = choose or uploaded.need_choice(lambda: _open(uploaded, inferred))
    digest = digests.of_uploads(
        (upload for _, upload in files), [role for role, _ in files], choose or lang or False
    )
    twins = task.corpora.filter(digest=digest, draws=None)
    if is_to_choose:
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
            if not is_to_choose:
                _keep_selection(corpus, inferred)
    except Exception:
        _delete_stored(rows)
        raise
    return corpus


def _refuse_large_compressed_tar(file: formats.File) -> None:
    """Such a tar is unpacked whole to find its files, which would keep a page waiting too long."""
    with file.reading() as stream:
        if not compression.is_compressed(compression.start_of(stream)):
            return
    try:
        archives.files_in(file, settings.LIMITS, streamed=False)
    except LimitError as error:
        advice = "That holds for a compressed tar. Pack it as a zip, or upload the sides as files."
        raise InputError(f"{error} {advice}") from None


def preview(corpus: Corpus, selection: formats.Selection) -> formats.Preview | None:
    """Return the first rows and the columns to choose from, or None if there is no choice."""
    return _files(corpus).preview(selection)


def check(corpus: Corpus, selection: formats.Selection) -> None:
    """Refuse a choice of columns with which the start of the files cannot be read."""
    _open(_files(corpus), selection)


def _open(files: uploads.ParallelFiles, selection: formats.Selection) -> formats.CorpusReader:
    return formats.CorpusReader(
        files.sides, files.documents, selection=selection, limits=settings.LIMITS
    )


def select(corpus: Corpus, selection: formats.Selection) -> None:
    """Keep the choice of columns, discard what was made with another, and ask for a survey."""
    check(corpus, selection)
    _keep_selection(corpus, selection)


@transaction.atomic
def _keep_selection(corpus: Corpus, selection: formats.Selection) -> None:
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
    opened = _open(_files(corpus), selection_of(corpus) or formats.Selection())
    if len(opened.names) < 2:
        raise InputError(
            f"{corpus} has only one side. A parallel corpus needs a source and its translation."
        )
    return opened


def survey_of(corpus: Corpus) -> sampling.Survey | None:
    """Return what the corpus holds, once a worker has read it through."""
    counts = {key: value for key, value in (corpus.survey or {}).items() if key != _LANGUAGES}
    return sampling.Survey(**counts) if counts else None


def languages_of(corpus: Corpus) -> SourceMeta:
    """Return the languages that the files state. A survey by an earlier release has none."""
    stated: SourceMeta = (corpus.survey or {}).get(_LANGUAGES, {})
    return stated


def _stated_languages(opened: formats.CorpusReader) -> dict[str, object]:
    if opened.whole:
        return {key: opened.whole.meta.get(key, "") for key in ("source_lang", "target_lang")}
    table, chosen = opened.streams[0].table, opened.selection
    by_key = {column.key: column.language or "" for column in table.columns} if table else {}
    return {
        "source_lang": by_key.get(chosen.source or "", ""),
        "target_lang": by_key.get(next(iter(chosen.references), ""), ""),
    }


def run_survey(corpus_id: int, progress: Progress) -> Store:
    """Count what the corpus holds. The result is dropped if its columns have changed."""
    corpus = Corpus.objects.get(pk=corpus_id)
    with unclear_columns.advising("To choose the columns, read it another way."):
        opened = reader(corpus)
        survey = sampling.survey(opened, progress=progress)
    unchanged = Corpus.objects.filter(pk=corpus_id, selection=corpus.selection)
    found = asdict(survey) | {_LANGUAGES: _stated_languages(opened)}
    return lambda: unchanged.update(survey=found, readings=opened.readings)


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
