"""What a campaign leaves behind: its log and its published findings."""

from functools import cached_property
from typing import Self

from django.db import models
from django.db.models.functions import MD5, Cast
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


class PublicationQuerySet(models.QuerySet["Publication"]):
    def without_results(self) -> Self:
        """Leave the results, which can be megabytes, until they are read."""
        return self.defer("results").annotate(has_results=models.Q(results__isnull=False))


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

    objects = PublicationQuerySet.as_manager()

    class Meta:
        ordering = ["-number"]
        constraints = [models.UniqueConstraint(fields=["task", "number"], name="findings_number")]

    def __str__(self) -> str:
        return f"findings {self.number} of {self.task}"

    def get_absolute_url(self) -> str:
        return reverse("findings", args=[self.task.slug, self.number])

    @cached_property
    def has_results(self) -> bool:
        """Return whether a worker has filled it in. `without_results` knows that beforehand."""
        return self.results is not None

    @cached_property
    def results_digest(self) -> str:
        """Return a key for whatever is made from the results, without loading them."""
        digest = MD5(Cast("results", models.TextField()))
        return str(Publication.objects.values_list(digest, flat=True).get(pk=self.pk))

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
