"""Outputs that wait for their sender to look them over."""

from django.db import models
from django.urls import reverse

from leaderboard.models.accounts import User
from leaderboard.models.tasks import Task
from leaderboard.models.testsets import TestSet
from leaderboard.models.waiting_files import WaitingFile


class HeldUpload(models.Model):
    """Nothing in it counts, and only its sender sees it.

    In a task, a person has at most one for all test sets, and one for each single test set.
    """

    task = models.ForeignKey(Task, models.CASCADE, related_name="held_uploads")
    user = models.ForeignKey(User, models.CASCADE, related_name="held_uploads")
    # It was sent to this one test set. Null means any of the task's.
    test_set = models.ForeignKey(TestSet, models.CASCADE, null=True, related_name="held_uploads")
    # This is what was typed into the form beside the files, by the name of each field.
    typed = models.JSONField()
    # These are the chosen columns, by the number of the file once archives are opened.
    selections = models.JSONField(default=dict)
    # These two keep the changes on the page of the review while its visitor chooses columns: the
    # values of its fields, and the test set that was picked for each placement.
    retyped = models.JSONField(default=dict)
    picks = models.JSONField(default=dict)
    received_at = models.DateTimeField(db_index=True)

    def __str__(self) -> str:
        return f"upload of {self.user} to {self.task}"

    def get_absolute_url(self) -> str:
        return reverse("review-upload", args=[self.task.slug, self.pk])

    def columns_url(self, number: int = 1) -> str:
        """Return the address at which the columns of one of its files are chosen."""
        return reverse("upload-columns", args=[self.task.slug, self.pk, number])


class HeldFile(WaitingFile):
    upload = models.ForeignKey(HeldUpload, models.CASCADE, related_name="files")
