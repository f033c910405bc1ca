"""A submission, with the file that it came in and the text that was read from it."""

from django.db import models
from django.urls import reverse
from django.utils import timezone

from leaderboard.models.accounts import User
from leaderboard.models.tasks import Task
from leaderboard.models.teams import Team
from leaderboard.models.testsets import TestSet
from leaderboard.models.validators import LONGEST_TRACK


class Upload(models.Model):
    """A file as it was sent. It is kept apart, so that a list of submissions need not load it."""

    task = models.ForeignKey(Task, models.CASCADE, related_name="uploads")
    name = models.CharField(max_length=255)
    content = models.BinaryField()

    def __str__(self) -> str:
        return self.name


class Submission(models.Model):
    """One system's output for one test set."""

    test_set = models.ForeignKey(TestSet, models.CASCADE, related_name="submissions")
    team = models.ForeignKey(Team, models.RESTRICT, related_name="submissions")
    submitted_by = models.ForeignKey(User, models.SET_NULL, null=True, related_name="submissions")
    name = models.CharField(max_length=200)
    description = models.TextField(blank=True, max_length=5000)
    track = models.CharField(max_length=LONGEST_TRACK, blank=True)
    upload = models.ForeignKey(Upload, models.RESTRICT, related_name="submissions")
    digest = models.CharField(max_length=64, help_text="Of all that was sent, to spot a repeat.")
    warnings = models.JSONField(default=list)
    received_at = models.DateTimeField(default=timezone.now)

    chosen = models.BooleanField(default=False, help_text="Picked by its team as the primary.")
    derived = models.BooleanField(default=False, help_text="Made from the other outputs.")
    withdrawn = models.BooleanField(default=False)
    disqualified_for = models.TextField(blank=True, max_length=2000)
    mail_result = models.BooleanField(default=False, db_index=True, help_text="Until it is sent.")

    class Meta:
        ordering = ["-received_at", "-pk"]

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("submission", args=[self.test_set.task.slug, self.test_set.slug, self.pk])

    @property
    def active(self) -> bool:
        """Return whether it is still in the running."""
        return not self.withdrawn and not self.disqualified_for


class Output(models.Model):
    """A submission's text as it was read, so that a change to a reader can't change its score."""

    submission = models.OneToOneField(Submission, models.CASCADE, primary_key=True)
    segments = models.JSONField(help_text="One string for each segment, scored or not.")

    def __str__(self) -> str:
        return f"output of {self.submission}"
