"""From an uploaded corpus to a test set."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import asdict

from django.conf import settings
from django.core.files.uploadedfile import UploadedFile
from django.db import transaction

from leaderboard.evaluation import versions
from leaderboard.jobs import queue
from leaderboard.jobs.lease import Progress, Store
from leaderboard.models import Corpus, CorpusFile, Draw, Job, Task, TestSet, TrainingData, User
from leaderboard.organizing import testsets
from leaderboard.rules import audit, uploads
from scoring import formats
from scoring import testsets as sampling
from scoring.errors import InputError


def save(
    user: User, task: Task, files: Iterable[tuple[str, UploadedFile[bytes]]], choose: bool
) -> Corpus:
    rows = []
    try:
        for role, upload in files:  # outside the transaction, as copying may take minutes
            rows.append(row := CorpusFile(role=role, name=uploads.name_of(upload)))
            row.file.save(row.name, upload, save=False)
        source = uploads.stored(rows[0].name, rows[0].file)
        choose = formats.preview(source, limits=settings.LIMITS) is not None or choose
        with transaction.atomic():
            corpus = task.corpora.create(name=", ".join(row.name for row in rows)[:255])
            corpus.files.add(*rows, bulk=False)
            audit.record(user, task, f"Uploaded the corpus {corpus}.")
            if not choose:
                select(corpus, formats.Selection())
    except Exception:
        for row in rows:
            uploads.delete_on_commit(row.file)
        raise
    return corpus


def preview(corpus: Corpus, selection: formats.Selection) -> formats.Preview | None:
    return formats.preview(_files(corpus).source, selection=selection, limits=settings.LIMITS)


@transaction.atomic
def select(corpus: Corpus, selection: formats.Selection) -> None:
    if confirmed(corpus):
        raise InputError("A test set was drawn from this corpus, so its columns must stay.")
    corpus.draws.all().delete()
    corpus.selection, corpus.survey = asdict(selection), None
    corpus.save()
    queue.request(Job.Kind.SURVEY, corpus.pk)


def reader(corpus: Corpus) -> formats.CorpusReader:
    parts = _files(corpus)
    return formats.CorpusReader(
        [parts.source, *parts.references],
        parts.documents,
        selection=formats.Selection(**corpus.selection or {}),
        limits=settings.LIMITS,
    )


def run_survey(corpus_id: int, progress: Progress) -> Store:
    corpus = Corpus.objects.get(pk=corpus_id)
    survey = sampling.survey(reader(corpus), progress=progress)
    if survey.sides < 2:
        raise InputError(
            f"{corpus} has only one side. A parallel corpus needs a source and its translation."
        )
    unchanged = Corpus.objects.filter(pk=corpus_id, selection=corpus.selection)
    return lambda: unchanged.update(survey=asdict(survey))


@transaction.atomic
def start_draw(corpus: Corpus, plan: sampling.Plan) -> Draw:
    draw = corpus.draws.create(plan=plan.as_dict())
    queue.request(Job.Kind.DRAW, draw.pk)
    return draw


def confirmed(corpus: Corpus) -> list[int]:
    return list(corpus.draws.exclude(test_set=None).values_list("pk", flat=True))


def samples(draw_ids: list[int]) -> list[sampling.Sample]:
    rows = Draw.objects.filter(pk__in=draw_ids).values_list("sample", flat=True)
    return [sampling.Sample.from_dict(row) for row in rows if row]


def run_draw(draw_id: int, progress: Progress) -> Store:
    draw = Draw.objects.get(pk=draw_id)
    avoids = [pk for pk in confirmed(draw.corpus) if pk != draw_id]
    plan = sampling.Plan.from_dict(draw.plan)
    sample = sampling.draw(reader(draw.corpus), plan, taken=samples(avoids), progress=progress)
    if len(sample.lines) > settings.LIMITS.segments:
        raise settings.LIMITS.refusal("segments", "The test set")
    still_open = Draw.objects.filter(pk=draw_id, test_set=None)
    return lambda: still_open.update(sample=sample.as_dict(), avoids=avoids)


def text_of(sample: sampling.Sample) -> formats.TestSetText:
    breaks = any("\n" in source for source in sample.sides[0])
    return formats.TestSetText(
        sample.sides[0],
        sample.sides[1:],
        sample.documents,
        sample.domains,
        ids=[str(number) for number in range(1, len(sample.lines) + 1)] if breaks else None,
        format="jsonl" if breaks else "text",
    )


def is_outdated(draw: Draw) -> bool:
    """Whether another test set was drawn since this preview, so that the two may overlap."""
    return bool(set(confirmed(draw.corpus)) - {*draw.avoids, draw.pk})


@transaction.atomic
def redo(draw: Draw) -> None:
    if Draw.objects.filter(pk=draw.pk, test_set=None).update(sample=None):
        queue.request(Job.Kind.DRAW, draw.pk)


@transaction.atomic
def confirm(user: User, draw: Draw, test_set: TestSet, scoring: versions.Scoring) -> None:
    Corpus.objects.select_for_update().get(pk=draw.corpus_id)
    draw.refresh_from_db()
    if draw.test_set_id:
        raise InputError("This draw is a test set already.")
    if draw.sample is None or is_outdated(draw):
        raise InputError("Another test set was drawn from this corpus meanwhile. Draw again.")
    sample = sampling.Sample.from_dict(draw.sample)
    test_set.origin = {
        "corpus": draw.corpus.name,
        "plan": draw.plan,
        "lines": sample.lines,
        "report": draw.sample["report"],
    }
    draw.test_set = testsets.create(user, test_set, text_of(sample), scoring)
    draw.save()


@transaction.atomic
def delete(user: User, corpus: Corpus) -> None:
    """Its test sets stay, with the record of how they were drawn."""
    for row in corpus.files.all():
        uploads.delete_on_commit(row.file)
    for training in TrainingData.objects.filter(corpus=corpus):
        uploads.delete_on_commit(training.file)
    audit.record(user, corpus.task, f"Deleted the corpus {corpus}.")
    corpus.delete()


def _files(corpus: Corpus) -> uploads.Parallel:
    return uploads.Parallel.from_roles(
        (row.role, uploads.stored(row.name, row.file)) for row in corpus.files.all()
    )
