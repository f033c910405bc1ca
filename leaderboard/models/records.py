"""What a campaign leaves behind: its log and its published findings."""

from functools import cached_property

from django.db import models
from django.urls import reverse

from leaderboard.models.accounts import User
from leaderboard.models.phases import Phase
from leaderboard.models.plans import FindingsPlan
from leaderboard.models.tasks import Task
from leaderboard.models.testsets import TestSet


class Event(models.Model):
    """A line of the audit log."""

    task = models.ForeignKey(Task, models.CASCADE, related_name="events")
    phase = models.ForeignKey(Phase, models.SET_NULL, null=True, related_name="events")
    test_set = models.ForeignKey(TestSet, models.SET_NULL, null=True, related_name="events")
    user = models.ForeignKey(User, models.SET_NULL, null=True, related_name="events")
    # It was done from the command line.
    by_command = models.BooleanField(default=False)
    text = models.TextField()
    # It is shown beside the rankings.
    public = models.BooleanField(default=False)
    at = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["-pk"]

    def __str__(self) -> str:
        return self.text


class Publication(models.Model):
    """A phase's official rankings, frozen. It never changes once a worker has filled it in."""

    task = models.ForeignKey(Task, models.PROTECT, related_name="publications")
    phase = models.ForeignKey(Phase, models.PROTECT, related_name="publications")
    # Findings are numbered through the whole task.
    number = models.PositiveIntegerField()
    # This holds the fields of a FindingsPlan.
    plan_json = models.JSONField(db_column="plan")
    results = models.JSONField(null=True)
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["-number"]
        constraints = [models.UniqueConstraint(fields=["task", "number"], name="findings_number")]

    def __str__(self) -> str:
        return f"findings {self.number} of {self.task}"

    def get_absolute_url(self) -> str:
        return reverse("findings", args=[self.task.slug, self.number])

    @cached_property
    def plan(self) -> FindingsPlan:
        """Return the versions, segments, systems and methods that the findings rest on."""
        return FindingsPlan.from_json(self.plan_json)


class Archive(models.Model):
    """A publication's download."""

    publication = models.OneToOneField(Publication, models.CASCADE, primary_key=True)
    content = models.BinaryField()

    def __str__(self) -> str:
        return f"archive of {self.publication}"
