"""An upload of many files, which waits for the organizer to confirm it as several test sets."""

from django.db import models
from django.urls import reverse

from leaderboard.models.fields import LongJSONField
from leaderboard.models.tasks import Task


class BulkDraft(models.Model):
    task = models.ForeignKey(Task, models.CASCADE, related_name="bulk_drafts")
    name = models.CharField(max_length=255)
    # These are the fields of `Amendments`: where the organizer has overruled the files' names.
    amendments = LongJSONField(default=dict)
    # These are the page's other fields as they were last sent, each with its list of values.
    typed = LongJSONField(default=dict)
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("bulk-draft", args=[self.task.slug, self.pk])


class BulkDraftFile(models.Model):
    draft = models.ForeignKey(BulkDraft, models.CASCADE, related_name="files")
    path = models.TextField()
    content = models.BinaryField()

    def __str__(self) -> str:
        return self.path
