"""Removing what was made from a corpus, with its jobs and its stored files.

Call these in a transaction. Each deletes its jobs first: that waits for a worker which is storing
its result, and a worker which is not that far yet then stores nothing.
"""

from collections.abc import Iterable

from django.db.models import QuerySet

from leaderboard.models import Corpus, Draw, Job, TrainingData
from leaderboard.rules import uploads


def remove_jobs(kind: Job.Kind, targets: Iterable[int]) -> None:
    Job.objects.filter(kind=kind, target__in=list(targets)).delete()


def remove_draws(draws: QuerySet[Draw]) -> None:
    remove_jobs(Job.Kind.DRAW, draws.values_list("pk", flat=True))
    draws.only("pk").delete()


def remove_training_data(corpus: Corpus) -> None:
    remove_jobs(Job.Kind.TRAINING, [corpus.pk])
    remove_training_file(corpus.pk)


def remove_training_file(corpus_id: int) -> None:
    """Remove the training data but not its job, which the caller has locked to write it anew."""
    for data in TrainingData.objects.filter(corpus=corpus_id):
        uploads.delete_on_commit(data.file)
        data.delete()


def remove_all(corpus: Corpus) -> None:
    """Remove all that rests on how the corpus was read, but for the test sets themselves."""
    remove_jobs(Job.Kind.SURVEY, [corpus.pk])
    remove_draws(corpus.draws.all())
    remove_training_data(corpus)
