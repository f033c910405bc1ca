"""Uploads of outside scores: those that were applied, and those that wait at their preview."""

from django.db import models
from django.urls import reverse
from django.utils import timezone

from leaderboard.models.accounts import User
from leaderboard.models.fields import LongJSONField
from leaderboard.models.tasks import Task
from leaderboard.models.waiting_files import WaitingFile


class ScoresUpload(models.Model):
    """Files whose scores were added to a task. Deleting the row takes those scores away again."""

    task = models.ForeignKey(Task, models.CASCADE, related_name="scores_uploads")
    user = models.ForeignKey(User, models.SET_NULL, null=True, related_name="scores_uploads")
    # This names the files in a phrase. They are not kept.
    files = models.TextField()
    # These are the ids of the entries that it added, which are only rated.
    added_entries = models.JSONField(default=list)
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["-pk"]

    def __str__(self) -> str:
        return self.files


class HeldScores(models.Model):
    """Nothing in it counts, and only its sender sees it. A person has at most one in a task."""

    task = models.ForeignKey(Task, models.CASCADE, related_name="held_scores")
    user = models.ForeignKey(User, models.CASCADE, related_name="held_scores")
    # These are the fields of the `ScoreAnswers` that were given so far.
    answers = LongJSONField()
    held_at = models.DateTimeField(default=timezone.now, db_index=True)

    class Meta:
        verbose_name_plural = "held scores"

    def __str__(self) -> str:
        return f"scores of {self.user} for {self.task}"

    def get_absolute_url(self) -> str:
        return reverse("scores-preview", args=[self.task.slug, self.pk])


class HeldScoresFile(WaitingFile):
    held = models.ForeignKey(HeldScores, models.CASCADE, related_name="files")
