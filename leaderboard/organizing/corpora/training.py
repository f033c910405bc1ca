"""A corpus less its test sets and their duplicates, as one zip file."""

import shutil
import zipfile
from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import asdict
from tempfile import TemporaryFile
from typing import IO

from django.core.files import File

from leaderboard.jobs.lease import Progress, Store
from leaderboard.models import Corpus, TrainingData
from leaderboard.organizing.corpora import files, samples
from leaderboard.rules import uploads
from scoring import testsets as sampling
from scoring.formats.streams.files import base_name

# Reading the corpus takes about this share of the job, and packing the files the rest.
_READING_SHARE = 0.6


def current(corpus: Corpus) -> TrainingData | None:
    """Return the corpus's training data, unless it may hold sentences of a test set drawn since."""
    data = TrainingData.objects.filter(corpus=corpus).first()
    return data if data and data.avoids == corpus.confirmed_draw_ids() else None


def write(corpus_id: int, progress: Progress) -> Store:
    """Write the training data, in the place of any that was written before."""
    corpus = Corpus.objects.get(pk=corpus_id)
    reader = files.reader(corpus)
    data = TrainingData(corpus=corpus, avoids=corpus.confirmed_draw_ids())
    names = sampling.training_names(reader)
    with ExitStack() as stack:
        sides = [stack.enter_context(TemporaryFile()) for _ in names]
        packed = stack.enter_context(TemporaryFile())
        counts = sampling.write_training(
            reader,
            samples.read_all(data.avoids),
            sides,
            progress=lambda share: progress(_READING_SHARE * share),
        )
        _pack(names, sides, packed, progress)
        data.counts = asdict(counts)
        uploads.store("training.zip", File(packed), data.file)

    def store() -> None:
        for old in TrainingData.objects.filter(corpus=corpus_id):
            uploads.delete_on_commit(old.file)
            old.delete()
        if Corpus.objects.select_for_update().filter(pk=corpus_id).exists():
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
