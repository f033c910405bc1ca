"""Statistics, and the rankings that the workers make from them."""

from django.db import models

from leaderboard.models.phases import Phase
from leaderboard.models.score_uploads import ScoresUpload
from leaderboard.models.submissions import Submission
from leaderboard.models.testsets import Version


class Statistics(models.Model):
    """A submission's counts for one metric: a row for each scored segment, as a `.npy` file."""

    submission = models.ForeignKey(Submission, models.CASCADE, related_name="statistics")
    version = models.ForeignKey(Version, models.CASCADE, related_name="statistics")
    signature = models.TextField()
    npy = models.BinaryField()

    class Meta:
        verbose_name_plural = "statistics"
        constraints = [
            models.UniqueConstraint(
                fields=["version", "signature", "submission"], name="statistics_key"
            )
        ]

    def __str__(self) -> str:
        return f"{self.signature} of {self.submission}"


class OutsideScores(models.Model):
    """One layer of a submission's uploaded scores. It lies over those with lower ids.

    A layer never changes. It covers dropped segments too, and so fits any version.
    """

    submission = models.ForeignKey(Submission, models.CASCADE, related_name="outside_scores")
    # This is the measure's `scores_key`, or the signature of a measure without one.
    signature = models.TextField()
    npy = models.BinaryField()
    # The lowest layer has no upload if it came from a round, a bundle or an early release.
    upload = models.ForeignKey(ScoresUpload, models.CASCADE, null=True, related_name="layers")
    # The layers below it do not show through where it has no score.
    is_opaque = models.BooleanField(default=False, db_default=False)
    # If its upload turned the metric's direction, this is the direction of the layers below it.
    higher_was_better = models.BooleanField(null=True)
    # This is a digest of `npy`. Only the layers of uploads and of rounds have one.
    digest = models.CharField(max_length=64, default="", db_default="")

    class Meta:
        verbose_name_plural = "outside scores"
        constraints = [
            models.UniqueConstraint(
                fields=["signature", "submission", "upload"], name="outside_layer"
            )
        ]

    def __str__(self) -> str:
        return f"{self.signature} of {self.submission}"


class Screening(models.Model):
    """How many of a submission's scored segments are empty, and how many copy a reference.

    It tells of the references, so it is for the organizers alone.
    """

    submission = models.OneToOneField(Submission, models.CASCADE, primary_key=True)
    version = models.ForeignKey(Version, models.CASCADE, related_name="screenings")
    empty = models.PositiveIntegerField()
    copied = models.PositiveIntegerField()

    def __str__(self) -> str:
        return f"screening of {self.submission}"


class Part(models.TextChoices):
    """Which of a test set's segments a ranking rests on."""

    ALL = "all", "Whole test set"
    PUBLIC = "public", "Public part"
    HIDDEN = "hidden", "Hidden part"


class BaseRanking(models.Model):
    """A ranking as a worker last stored it. It holds ids, and `results` adds the names."""

    metric = models.CharField(max_length=100)
    segments = models.CharField(max_length=100, choices=Part)
    # This is the ranking's JSON, without the pairs.
    summary = models.JSONField()
    # The pairs are kept apart and packed, because they grow with the square of the systems.
    pairs = models.BinaryField()
    # This is a digest of all that the ranking was built from.
    fingerprint = models.CharField(max_length=64)

    class Meta:
        abstract = True


class TestSetRanking(BaseRanking):
    version = models.ForeignKey(Version, models.CASCADE, related_name="rankings")
    # This is the key of an `entries.Filter`.
    systems = models.CharField(max_length=100)

    class Meta:
        db_table = "leaderboard_ranking"
        constraints = [
            models.UniqueConstraint(
                fields=["version", "metric", "segments", "systems"], name="ranking_key"
            )
        ]

    def __str__(self) -> str:
        return f"{self.metric} on {self.version}"


class OverallRanking(BaseRanking):
    phase = models.ForeignKey(Phase, models.CASCADE, related_name="overall_rankings")
    # This is the key of an `entries.Filter`.
    systems = models.CharField(max_length=100, default="primary")

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["phase", "metric", "segments", "systems"], name="overall_key"
            )
        ]

    def __str__(self) -> str:
        return f"{self.metric} on {self.phase}"
