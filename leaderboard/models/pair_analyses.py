"""The details of a pair's page that a worker has worked out. They can always be made again."""

from django.db import models
from django.utils import timezone

from leaderboard.models.rankings import Part
from leaderboard.models.submissions import Submission
from leaderboard.models.testsets import Version


class PairAnalysis(models.Model):
    """Two entries compared by one metric. The row is made when a reader first asks for that."""

    # This is a digest of all that the result rests on.
    fingerprint = models.CharField(max_length=64, unique=True)
    version = models.ForeignKey(Version, models.CASCADE, related_name="pair_analyses")
    part = models.CharField(max_length=100, choices=Part)
    metric = models.CharField(max_length=100)
    a = models.ForeignKey(Submission, models.CASCADE, related_name="+")
    b = models.ForeignKey(Submission, models.CASCADE, related_name="+")
    # These are the ids of the entries on which the scores of the two depend.
    field = models.JSONField()
    # Only then does it have n-grams and blocks, which give the references away.
    with_text = models.BooleanField()

    # A worker fills in the next three. The leads are a `.npy` file with one for each segment.
    summary = models.JSONField(null=True)
    leads = models.BinaryField(default=b"")
    stored_bytes = models.BigIntegerField(default=0)
    used_at = models.DateTimeField(default=timezone.now)

    class Meta:
        verbose_name_plural = "pair analyses"

    def __str__(self) -> str:
        return f"entries no. {self.a_id} and {self.b_id}"


class PairBlock(models.Model):
    """One block of the compared segments, in one form. See `scoring.comparison.blocks`."""

    # An id can be used again after a restore, while a run from before it still writes blocks.
    analysis = models.ForeignKey(
        PairAnalysis, models.CASCADE, to_field="fingerprint", related_name="blocks", db_index=False
    )
    form = models.CharField(max_length=10)
    number = models.PositiveIntegerField()
    # It is compressed with Zstandard.
    content = models.BinaryField()

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["analysis", "form", "number"], name="pair_block_place")
        ]

    def __str__(self) -> str:
        return f"block {self.number}, {self.form}"
