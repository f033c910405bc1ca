"""What the files that wait at a preview have in common."""

from django.db import models


class WaitingFile(models.Model):
    """A file or an archive as it was sent, which is kept until its sender confirms it."""

    name = models.CharField(max_length=255)
    content = models.BinaryField()

    class Meta:
        abstract = True
        ordering = ["pk"]

    def __str__(self) -> str:
        return self.name
