"""A correction to a test set, which waits for an organizer to look at its preview."""

from django.db import models
from django.urls import reverse
from django.utils import timezone

from leaderboard.models.accounts import User
from leaderboard.models.testsets import TestSet


class HeldCorrection(models.Model):
    """Only its sender sees it. A person has at most one that waits for a test set."""

    test_set = models.ForeignKey(TestSet, models.CASCADE, related_name="held_corrections")
    user = models.ForeignKey(User, models.CASCADE, related_name="held_corrections")
    # It can be applied only while the version of this number is the latest.
    based_on = models.PositiveIntegerField()
    # These are the kind of `Correction`, its fields, and its file if it has one.
    kind = models.CharField(max_length=30)
    values = models.JSONField()
    file_name = models.CharField(max_length=255, blank=True)
    content = models.BinaryField()
    # These take every entry's output to find, so they are found once for all pages of the preview.
    grave_warnings = models.JSONField(default=list)
    # This is the number of the version that it made. The row stays, to tell a second click so.
    applied_as = models.PositiveIntegerField(null=True)
    held_at = models.DateTimeField(default=timezone.now, db_index=True)

    def __str__(self) -> str:
        return f"correction of {self.test_set} by {self.user}"

    def get_absolute_url(self) -> str:
        test_set = self.test_set
        return reverse("correction", args=[test_set.task.slug, test_set.slug, self.pk])
