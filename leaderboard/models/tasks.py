"""A task, with all of its settings."""

import secrets
from zoneinfo import ZoneInfo

from django.core.validators import MaxLengthValidator, MaxValueValidator, MinValueValidator
from django.db import models
from django.urls import reverse

from leaderboard.models.accounts import User
from leaderboard.models.validators import (
    LONGEST_MARKDOWN,
    MAX_QUOTA,
    validate_time_zone,
    validate_tracks,
    validate_year,
)

ADDRESS_IS_TAKEN = "Another task has this address."


def new_invitation() -> str:
    return secrets.token_urlsafe(18)


class Task(models.Model):
    """One campaign. The modules in `rules` give its settings their meaning."""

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

    # What organizers can set and change. The form, the API and the log all follow this list.
    SETTINGS = (
        "title",
        "description",
        "visibility",
        "needs_approval",
        "terms",
        "time_zone",
        "opens_at",
        "deadline",
        "results_at",
        "quota_total",
        "quota_daily",
        "tracks",
        "anonymity",
        "board",
        "public_percent",
        "final_on_whole",
        "releases_data",
    )
    DATES = ("opens_at", "deadline", "results_at")

    slug = models.SlugField(
        "address",
        max_length=60,
        unique=True,
        help_text="As in /tasks/wmt-general/: letters, digits and hyphens. It cannot change later.",
        error_messages={"unique": ADDRESS_IS_TAKEN},
    )
    title = models.CharField(max_length=200)
    description = models.TextField(
        blank=True,
        max_length=LONGEST_MARKDOWN,
        validators=[MaxLengthValidator(LONGEST_MARKDOWN)],
        help_text="In Markdown: what the task is, its rules, and whom to ask.",
    )
    organizers = models.ManyToManyField(User, related_name="organized_tasks", blank=True)
    created_at = models.DateTimeField(auto_now_add=True)

    visibility = models.CharField(max_length=20, choices=Visibility, default=Visibility.PUBLIC)
    invitation = models.CharField(max_length=40, default=new_invitation, unique=True)
    invited = models.ManyToManyField(User, related_name="invited_tasks", blank=True)
    needs_approval = models.BooleanField("organizers approve each team", default=False)
    terms = models.TextField(
        blank=True,
        max_length=LONGEST_MARKDOWN,
        validators=[MaxLengthValidator(LONGEST_MARKDOWN)],
        help_text="In Markdown. Each person accepts them before getting the source, "
        "and again after a change.",
    )

    time_zone = models.CharField(
        max_length=64,
        default="UTC",
        validators=[validate_time_zone],
        help_text="An IANA name; Etc/GMT+12 is Anywhere on Earth.",
    )
    opens_at = models.DateTimeField(
        "opening",
        null=True,
        blank=True,
        validators=[validate_year],
        help_text="The source comes out and submissions start.",
    )
    deadline = models.DateTimeField(null=True, blank=True, validators=[validate_year])
    results_at = models.DateTimeField(
        "results date",
        null=True,
        blank=True,
        validators=[validate_year],
        help_text="Hidden scores and names come out.",
    )
    results_announced = models.BooleanField(default=False)
    quota_total = models.PositiveIntegerField(
        "submissions in total",
        null=True,
        blank=True,
        validators=[MinValueValidator(1), MaxValueValidator(MAX_QUOTA)],
        help_text="For each team and test set.",
    )
    quota_daily = models.PositiveIntegerField(
        "submissions a day",
        null=True,
        blank=True,
        validators=[MinValueValidator(1), MaxValueValidator(MAX_QUOTA)],
    )

    tracks = models.JSONField(default=list, blank=True, validators=[validate_tracks])
    anonymity = models.CharField(max_length=20, choices=Anonymity, default=Anonymity.NONE)
    board = models.CharField(
        "live board",
        max_length=20,
        choices=Board,
        default=Board.WHOLE,
        help_text="What shows until the results date.",
    )
    public_percent = models.PositiveSmallIntegerField(
        "public part, in percent",
        default=30,
        validators=[MinValueValidator(1), MaxValueValidator(99)],
        help_text="Of the documents, spread evenly and picked in secret.",
    )
    final_on_whole = models.BooleanField(
        "final ranking on the whole test set",
        default=False,
        help_text="Otherwise on the hidden part alone, which nobody could tune to.",
    )
    releases_data = models.BooleanField(
        "release references and outputs",
        default=False,
        help_text="Everyone can then download them and compare systems segment by segment. "
        "This waits for the results date, or else for the last deadline. With no dates and "
        "no hidden scores, it takes effect at once.",
    )
    # The data was out after submissions had ended, whatever the settings say now.
    data_was_released = models.BooleanField(default=False)

    class Meta:
        ordering = ["-created_at", "-pk"]

    def __str__(self) -> str:
        return self.title

    def get_absolute_url(self) -> str:
        return reverse("task", args=[self.slug])

    @property
    def zone(self) -> ZoneInfo:
        return ZoneInfo(self.time_zone)
