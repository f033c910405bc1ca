"""A corpus less every sentence of its task's test sets, as one zip file."""

import shutil
import zipfile
from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import asdict
from tempfile import TemporaryFile
from typing import IO

from django.core.files import File
from django.db import transaction

from leaderboard.jobs import queue
from leaderboard.jobs.lease import Progress, Store
from leaderboard.models import Corpus, Job, TrainingData, User
from leaderboard.organizing.corpora import files, kept_out, leftovers, samples
from leaderboard.rules import audit, uploads
from scoring import testsets as sampling
from scoring.formats.streams.files import base_name

# Reading the corpus takes about this share of the job, and packing the files the rest.
_READING_SHARE = 0.6


def stored(corpus: Corpus) -> TrainingData | None:
    """Return the corpus's training data. Offer it only if `why_outdated` has nothing to say."""
    return TrainingData.objects.filter(corpus=corpus).first()


def is_begun(corpus: Corpus) -> bool:
    """Return whether the corpus has training data, or a job for it that is not done."""
    job = queue.find(Job.Kind.TRAINING, corpus.pk)
    return bool(job and (job.unfinished or job.failed)) or stored(corpus) is not None


def why_outdated(data: TrainingData) -> str:
    """Return what has become of the task's test sets since the data was written, if anything."""
    return kept_out.what_changed(data)


@transaction.atomic
def request(corpus: Corpus) -> None:
    """Have the training data written, unless that is under way or it is up to date."""
    files.lock(corpus)
    job, data = queue.find(Job.Kind.TRAINING, corpus.pk), stored(corpus)
    if job and job.unfinished:
        return
    if data and not why_outdated(data) and is_in_storage(data):
        return
    queue.request(Job.Kind.TRAINING, corpus.pk)
    leftovers.remove_training_file(corpus.pk)


def is_in_storage(data: TrainingData) -> bool:
    return bool(data.file.storage.exists(str(data.file.name)))


@transaction.atomic
def delete(user: User, corpus: Corpus) -> bool:
    """Delete the training data or give up writing it, and return whether there was either to do."""
    files.lock(corpus)
    if not is_begun(corpus):
        return False
    leftovers.remove_training_data(corpus)
    audit.record(user, corpus.task, f"Deleted the training data from the corpus {corpus}.")
    return True


def write(corpus_id: int, progress: Progress) -> Store:
    """Write the training data, in the place of any that was written before."""
    job = queue.find(Job.Kind.TRAINING, corpus_id)
    corpus = Corpus.objects.get(pk=corpus_id)
    reader = files.reader(corpus)
    digests = kept_out.digests(corpus.task_id)
    data = TrainingData(corpus=corpus, kept_out=digests, avoids=corpus.confirmed_draw_ids())
    names = sampling.training_names(reader)
    with ExitStack() as stack:
        sides = [stack.enter_context(TemporaryFile()) for _ in names]
        packed = stack.enter_context(TemporaryFile())
        counts = sampling.write_training(
            reader,
            samples.read_all(data.avoids),
            sides,
            kept_out=kept_out.sentences(corpus.task_id),
            progress=lambda share: progress(_READING_SHARE * share),
        )
        _pack(names, sides, packed, progress)
        data.counts = asdict(counts)
        uploads.store("training.zip", File(packed), data.file)
    if job and not Job.objects.filter(pk=job.pk).exists():
        uploads.delete_on_commit(data.file)  # The job was deleted, so nothing will be stored.

    def store() -> None:
        leftovers.remove_training_file(corpus_id)
        if Corpus.objects.filter(pk=corpus_id).exists():
            data.save()
        else:
            uploads.delete_on_commit(data.file)

    return store


def _pack(
    names: Sequence[str], sides: Sequence[IO[bytes]], target: IO[bytes], progress: Progress
) -> None:
    with zipfile.ZipFile(target, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for done, (name, side) in enumerate(zip(names, sides, strict=True), 1):
            side.seek(0)
            with archive.open(base_name(name), "w", force_zip64=True) as member:
                shutil.copyfileobj(side, member)
            progress(_READING_SHARE + (1 - _READING_SHARE) * done / len(names))
