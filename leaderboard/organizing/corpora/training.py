"""A corpus less its test sets and their duplicates, as one zip file."""

import shutil
import zipfile
from contextlib import ExitStack
from dataclasses import asdict
from tempfile import TemporaryFile

from django.core.files import File

from leaderboard.jobs.lease import Progress, Store
from leaderboard.models import Corpus, TrainingData
from leaderboard.organizing.corpora import drawing
from leaderboard.rules import uploads
from scoring import testsets as sampling
from scoring.formats.streams.files import base_name


def current(corpus: Corpus) -> TrainingData | None:
    """None if there is none, or if it may hold sentences of a test set drawn since."""
    data = TrainingData.objects.filter(corpus=corpus).first()
    return data if data and data.avoids == drawing.confirmed(corpus) else None


def write(corpus_id: int, progress: Progress) -> Store:
    corpus = Corpus.objects.get(pk=corpus_id)
    reader = drawing.reader(corpus)
    data = TrainingData(corpus=corpus, avoids=drawing.confirmed(corpus))
    names = sampling.training_names(reader)
    with ExitStack() as stack:
        packed, *sides = [stack.enter_context(TemporaryFile()) for _ in range(len(names) + 1)]
        counts = sampling.write_training(
            reader, drawing.samples(data.avoids), sides, progress=lambda done: progress(0.6 * done)
        )
        with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
            for done, (name, side) in enumerate(zip(names, sides, strict=True), 1):
                side.seek(0)
                with archive.open(base_name(name), "w", force_zip64=True) as member:
                    shutil.copyfileobj(side, member)
                progress(0.6 + 0.4 * done / len(names))
        data.counts = asdict(counts)
        data.file.save("training.zip", File(packed), save=False)

    def store() -> None:
        for old in TrainingData.objects.filter(corpus=corpus_id):
            uploads.delete_on_commit(old.file)
            old.delete()
        if Corpus.objects.select_for_update().filter(pk=corpus_id).exists():
            data.save()
        else:
            uploads.delete_on_commit(data.file)

    return store
