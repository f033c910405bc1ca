"""How test sets are divided into a public part and a hidden one."""

from django.db import models

from leaderboard.models.tasks import Task


class Split(models.Model):
    """What decides the public part of a phase's test sets that have the same sources.

    A split never changes, so rankings and findings can name it by its id. To draw it again makes
    a new one. `rules.splits` gives the fields their meaning.
    """

    task = models.ForeignKey(Task, models.CASCADE, related_name="splits")
    sources_digest = models.CharField(max_length=64)
    # A unit is a document, or a segment by itself. This is the number of each segment's unit,
    # from 0, or -1 for a segment that is never public.
    units = models.JSONField()
    # So many units had a scored segment when the split was drawn. They have the lowest numbers.
    scored_units = models.PositiveIntegerField()
    # No page, reply or log may show it. Without one the split is a plain stride, which anyone can
    # work out. Only a test set from before there were secrets can have that.
    secret = models.CharField(max_length=64, blank=True)

    def __str__(self) -> str:
        return f"split {self.pk} of {self.task}"
