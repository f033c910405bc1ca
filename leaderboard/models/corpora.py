"""Corpora and what is made from them. These alone keep files outside the database."""

from uuid import uuid4

from django.db import models
from django.urls import reverse

from leaderboard.models.blocks import TextBlock
from leaderboard.models.fields import LongJSONField
from leaderboard.models.tasks import Task
from leaderboard.models.testsets import FileRole, TestSet


def storage_name(instance: models.Model, filename: str) -> str:
    """Return a name that is never used twice, and owes nothing to what the user typed."""
    return f"corpora/{uuid4().hex}"


class Corpus(models.Model):
    task = models.ForeignKey(Task, models.CASCADE, related_name="corpora")
    name = models.CharField(max_length=255)
    # By this an upload that is sent twice is known. Earlier releases left it blank.
    digest = models.CharField(max_length=64, blank=True)
    # This is null until the columns are chosen.
    selection = models.JSONField(null=True)
    # This is null until a worker has read the corpus through.
    survey = LongJSONField(null=True)
    # These sentences say which columns the survey read. Earlier releases left none.
    readings = models.JSONField(default=list)
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["pk"]
        verbose_name_plural = "corpora"

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("corpus", args=[self.task.slug, self.pk])

    def confirmed_draw_ids(self) -> list[int]:
        """Return the ids of the draws that have become test sets."""
        return list(self.draws.exclude(test_set=None).values_list("pk", flat=True))


class CorpusFile(models.Model):
    corpus = models.ForeignKey(Corpus, models.CASCADE, related_name="files")
    role = models.CharField(max_length=20, choices=FileRole)
    name = models.CharField(max_length=255)
    file = models.FileField(upload_to=storage_name)

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return self.name


class Draw(models.Model):
    """A sample of a corpus: a preview until it is confirmed as a test set."""

    corpus = models.ForeignKey(Corpus, models.CASCADE, related_name="draws")
    plan = models.JSONField()
    # This is null until a worker has drawn the sample, whose rows are in the blocks.
    report = LongJSONField(null=True)
    # These are the ids of the confirmed draws that it keeps clear of.
    avoids = models.JSONField(default=list)
    # This has a digest of the text of each test set that the task had, by its id. Earlier releases
    # left it null, and kept clear of `avoids` alone.
    kept_out = models.JSONField(null=True)
    # These are the ids of the test sets, for other languages, whose sources it may have too.
    shares_sources_with = models.JSONField(default=list)
    test_set = models.OneToOneField(TestSet, models.SET_NULL, null=True, related_name="draw")

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return f"draw from {self.corpus}"

    def get_absolute_url(self) -> str:
        return reverse("draw", args=[self.corpus.task.slug, self.pk])


class DrawBlock(TextBlock):
    """A piece of a drawn sample.

    The columns are "line", "side 0" (the source) and so on, and any "document" and "domain".
    """

    draw = models.ForeignKey(Draw, models.CASCADE, related_name="blocks", db_index=False)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["draw", "column", "start"], name="draw_block_place")
        ]


class TrainingData(models.Model):
    """A corpus less the text of its task's test sets, as a zip file."""

    corpus = models.OneToOneField(Corpus, models.CASCADE, related_name="training_data")
    file = models.FileField(upload_to=storage_name)
    counts = models.JSONField()
    # These are the ids of the confirmed draws that it leaves out.
    avoids = models.JSONField()
    # This is as for a draw.
    kept_out = models.JSONField(null=True)

    def __str__(self) -> str:
        return f"training data from {self.corpus}"


class OverlapCheck(models.Model):
    """A search for a test set's sentences in a training file, which is deleted afterwards."""

    test_set = models.ForeignKey(TestSet, models.CASCADE, related_name="overlap_checks")
    name = models.CharField(max_length=255)
    # By this the same file is known, if it is sent again for the same version.
    digest = models.CharField(max_length=64, blank=True)
    file = models.FileField(upload_to=storage_name, blank=True)
    result = LongJSONField(null=True)

    class Meta:
        ordering = ["-pk"]

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("overlap", args=[self.test_set.task.slug, self.test_set.slug, self.pk])
