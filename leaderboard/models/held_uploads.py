"""Outputs that wait for their sender to look them over."""

from django.db import models
from django.urls import reverse

from leaderboard.models.accounts import User
from leaderboard.models.tasks import Task
from leaderboard.models.testsets import TestSet


class HeldUpload(models.Model):
    """Nothing in it counts, and only its sender sees it.

    In a task, a person has at most one for all test sets, and one for each single test set.
    """

    task = models.ForeignKey(Task, models.CASCADE, related_name="held_uploads")
    user = models.ForeignKey(User, models.CASCADE, related_name="held_uploads")
    # It was sent to this one test set, and has a grave warning. Null means any of the task's.
    test_set = models.ForeignKey(TestSet, models.CASCADE, null=True, related_name="held_uploads")
    # This is what was typed into the form beside the files, by the name of each field.
    typed = models.JSONField()
    received_at = models.DateTimeField(db_index=True)

    def __str__(self) -> str:
        return f"upload of {self.user} to {self.task}"

    def get_absolute_url(self) -> str:
        return reverse("review-upload", args=[self.task.slug, self.pk])


class HeldFile(models.Model):
    """A file or an archive, as it was sent."""

    upload = models.ForeignKey(HeldUpload, models.CASCADE, related_name="files")
    name = models.CharField(max_length=255)
    content = models.BinaryField()

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return self.name
