"""Email that waits to be sent."""

from django.db import models


class Mail(models.Model):
    """An email that waits for a worker to send it."""

    recipient = models.EmailField()
    subject = models.TextField()
    body = models.TextField()

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return self.subject
