import secrets
from zoneinfo import ZoneInfo

from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models
from django.urls import reverse

from leaderboard.models.accounts import User


def new_invitation() -> str:
    return secrets.token_urlsafe(18)


class Task(models.Model):
    """One campaign. `access`, `schedule` and `quotas` give these settings their meaning."""

    class Visibility(models.TextChoices):
        PUBLIC = "public", "Public"
        INVITATION = "invitation", "By invitation"
        DRAFT = "draft", "Draft, for organizers only"

    class Board(models.TextChoices):
        WHOLE = "whole", "Scores on the whole test set"
        PART = "part", "Scores on a public part; the rest stays hidden"
        NONE = "none", "No scores"

    class Anonymity(models.TextChoices):
        NONE = "none", "Entries show their names"
        OPTIONAL = "optional", "Each team chooses"
        ALL = "all", "All entries are anonymous"

    slug = models.SlugField(max_length=60, unique=True)
    title = models.CharField(max_length=200)
    description = models.TextField(blank=True, max_length=100_000)
    organizers = models.ManyToManyField(User, related_name="organized_tasks", blank=True)
    created_at = models.DateTimeField(auto_now_add=True)

    visibility = models.CharField(max_length=20, choices=Visibility, default=Visibility.PUBLIC)
    invitation = models.CharField(max_length=40, default=new_invitation, unique=True)
    invited = models.ManyToManyField(User, related_name="invited_tasks", blank=True)
    needs_approval = models.BooleanField("organizers approve each team", default=False)
    terms = models.TextField(blank=True, max_length=100_000)

    time_zone = models.CharField(max_length=64, default="UTC")
    opens_at = models.DateTimeField("opening", null=True, blank=True)
    deadline = models.DateTimeField(null=True, blank=True)
    results_at = models.DateTimeField("results date", null=True, blank=True)
    results_announced = models.BooleanField(default=False)
    quota_total = models.PositiveIntegerField(
        "submissions in total", null=True, blank=True, validators=[MinValueValidator(1)]
    )
    quota_daily = models.PositiveIntegerField(
        "submissions a day", null=True, blank=True, validators=[MinValueValidator(1)]
    )

    tracks = models.JSONField(default=list, blank=True)
    anonymity = models.CharField(max_length=20, choices=Anonymity, default=Anonymity.NONE)
    board = models.CharField("live board", max_length=20, choices=Board, default=Board.WHOLE)
    public_percent = models.PositiveSmallIntegerField(
        "public part, in percent",
        default=30,
        validators=[MinValueValidator(1), MaxValueValidator(99)],
    )
    final_on_whole = models.BooleanField("final ranking on the whole test set", default=False)
    releases_data = models.BooleanField("release references and outputs", default=False)

    class Meta:
        ordering = ["-created_at", "-pk"]

    def __str__(self) -> str:
        return self.title

    def get_absolute_url(self) -> str:
        return reverse("task", args=[self.slug])

    @property
    def zone(self) -> ZoneInfo:
        return ZoneInfo(self.time_zone)
