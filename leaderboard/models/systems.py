"""What a team built, across all the test sets that it was entered for."""

from typing import Any

from django.core.validators import MaxLengthValidator
from django.db import models
from django.urls import reverse

from leaderboard.models.names import fold_name
from leaderboard.models.phases import Phase
from leaderboard.models.teams import Team
from leaderboard.models.validators import LONGEST_SYSTEM_DESCRIPTION, LONGEST_TRACK


class System(models.Model):
    """A team's system, or one of the organizers' baselines.

    Each of its submissions has a name, a description and a track of its own, which are these
    unless that test set differs. Rankings read those of the submission.
    """

    DETAILS = ("name", "description", "track")

    team = models.ForeignKey(Team, models.CASCADE, related_name="systems")
    name = models.CharField(max_length=200)
    folded_name = models.TextField(editable=False)
    description = models.TextField(
        blank=True,
        max_length=LONGEST_SYSTEM_DESCRIPTION,
        validators=[MaxLengthValidator(LONGEST_SYSTEM_DESCRIPTION)],
    )
    track = models.CharField(max_length=LONGEST_TRACK, blank=True)
    # The choice is made for each phase, so that it cannot change one that has closed.
    primary_in = models.ManyToManyField(Phase, related_name="primary_systems", blank=True)

    class Meta:
        ordering = ["pk"]
        constraints = [models.UniqueConstraint(fields=["team", "folded_name"], name="system_name")]

    def __str__(self) -> str:
        return self.name

    def save(self, **options: Any) -> None:
        self.folded_name = fold_name(self.name)
        super().save(**options)

    def get_absolute_url(self) -> str:
        return reverse("edit-system", args=[self.team.task.slug, self.pk])
