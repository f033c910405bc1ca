"""Live metrics: the tokens and the scorers that serve them, and the scores that those post."""

from datetime import timedelta

from django.db import models
from django.utils import timezone

from leaderboard.models.accounts import BaseToken, User
from leaderboard.models.submissions import Submission
from leaderboard.models.tasks import Task
from leaderboard.models.testsets import TestSet, Version


class ScorerToken(BaseToken):
    """A token that can only score one task's entries."""

    task = models.ForeignKey(Task, models.CASCADE, related_name="scorer_tokens")
    # It works only for as long as this account organizes the task.
    user = models.ForeignKey(User, models.CASCADE, related_name="scorer_tokens")


class LiveMetric(models.Model):
    """A metric that scorers compute on the organizers' own machines, for a task's test sets."""

    class ReferencesRead(models.TextChoices):
        NONE = "none", "no reference"
        ONE = "one", "one reference"
        ALL = "all", "all references"

    task = models.ForeignKey(Task, models.CASCADE, related_name="live_metrics")
    # Its measures have this name. It stays when the label is corrected.
    name = models.CharField(max_length=100)
    label = models.CharField(max_length=60)
    higher_is_better = models.BooleanField()
    reads_source = models.BooleanField()
    references = models.CharField(max_length=10, choices=ReferencesRead)
    # This goes up when all entries are to be scored again, so that no ranking mixes two models.
    run = models.PositiveIntegerField(default=1)
    # It joins a test set only once, so it stays away from one that the organizers took it off.
    joined = models.ManyToManyField(TestSet, related_name="+")
    # The organizers have removed it from the whole task, and its scorers are refused.
    removed = models.BooleanField(default=False)

    class Meta:
        ordering = ["pk"]
        constraints = [models.UniqueConstraint(fields=["task", "name"], name="live_metric_name")]

    def __str__(self) -> str:
        return self.label

    @property
    def scores_key(self) -> str:
        """Return what the scores of the current run are stored under."""
        return f"{self.pk}.{self.run}"

    @staticmethod
    def id_in(scores_key: str) -> int:
        """Return the id of the metric that has or had this `scores_key`."""
        return int(scores_key.partition(".")[0])

    @staticmethod
    def run_in(scores_key: str) -> int:
        return int(scores_key.partition(".")[2])


class SeenScorer(models.Model):
    """One process of `deadheat scorer`, and when the site last heard from it."""

    # A scorer asks every few seconds. After this long without a word, it counts as absent.
    ABSENT_AFTER = timedelta(minutes=2)

    metric = models.ForeignKey(LiveMetric, models.CASCADE, related_name="scorers")
    # The process makes this up when it starts.
    process = models.CharField(max_length=64)
    machine = models.CharField(max_length=100, blank=True)
    # These are the ids of the test sets that it was told to cover. Null stands for all of them.
    only = models.JSONField(null=True)
    seen_at = models.DateTimeField()
    # It has said that it stops, or the sweeper has noticed its absence.
    has_left = models.BooleanField(default=False, db_index=True)

    class Meta:
        ordering = ["-seen_at"]
        constraints = [models.UniqueConstraint(fields=["process", "metric"], name="scorer_process")]

    def __str__(self) -> str:
        return self.machine

    @property
    def is_present(self) -> bool:
        return not self.has_left and timezone.now() - self.seen_at < self.ABSENT_AFTER

    def covers(self, test_set: TestSet) -> bool:
        return not test_set.hidden and (self.only is None or test_set.pk in self.only)


class LiveScores(models.Model):
    """A submission's scores by a live metric, from the moment that a scorer first claims it.

    Once they are stored they never change.
    """

    class Step(models.TextChoices):
        CLAIMED = "claimed"  # If the lease has run out, any scorer may claim it again.
        DONE = "done"
        FAILED = "failed"

    submission = models.ForeignKey(Submission, models.CASCADE, related_name="live_scores")
    # This is the `scores_key` of the measure.
    key = models.CharField(max_length=40)
    # The scorer got this version's text. The scores serve later ones that change nothing of it.
    version = models.ForeignKey(Version, models.CASCADE, related_name="live_scores")
    step = models.CharField(max_length=10, choices=Step, default=Step.CLAIMED)
    # This is the `SeenScorer.process` that claimed it last. A failure keeps that only after a first
    # timeout, which may be that scorer's own fault. Any other scorer can then claim it.
    holder = models.CharField(max_length=64, db_index=True)
    claimed_at = models.DateTimeField()
    lease_until = models.DateTimeField()
    attempts = models.PositiveIntegerField(default=0)
    finished_at = models.DateTimeField(null=True)
    # It may quote a reference, so only the organizers see it.
    error = models.TextField(blank=True)
    # These are statistics of `Mean`, with two zeros for each segment that the version has dropped.
    npy = models.BinaryField(default=b"")

    class Meta:
        verbose_name_plural = "live scores"
        constraints = [
            models.UniqueConstraint(fields=["key", "version", "submission"], name="live_key")
        ]

    def __str__(self) -> str:
        return f"live scores of {self.submission}"
