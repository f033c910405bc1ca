"""A task, with the settings that hold in all of its phases."""

import secrets
from zoneinfo import ZoneInfo

from django.core.validators import MaxLengthValidator
from django.db import models
from django.urls import reverse

from leaderboard.models.accounts import User
from leaderboard.models.validators import (
    LONGEST_MARKDOWN,
    validate_time_zone,
    validate_tracks,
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

    class Anonymity(models.TextChoices):
        NONE = "none", "Entries show their names"
        OPTIONAL = "optional", "Each team chooses"
        ALL = "all", "All entries are anonymous"

    # What organizers can set and change. The form, the API and the log all follow this list.
    SETTINGS = (
        "title",
        "description",
        "contact",
        "visibility",
        "needs_approval",
        "terms",
        "time_zone",
        "tracks",
        "anonymity",
    )

    slug = models.SlugField(
        "address",
        max_length=60,
        unique=True,
        help_text="As in /tasks/wmt-general/: letters, digits and hyphens. "
        "If it changes, old links keep working.",
        error_messages={"unique": ADDRESS_IS_TAKEN},
    )
    title = models.CharField(max_length=200)
    description = models.TextField(
        blank=True,
        max_length=LONGEST_MARKDOWN,
        validators=[MaxLengthValidator(LONGEST_MARKDOWN)],
        help_text="In Markdown: what the task is, and its rules.",
    )
    contact = models.CharField(
        max_length=200,
        blank=True,
        help_text="An email address or a link by which to reach the organizers. The task's "
        "page shows it.",
    )
    organizers = models.ManyToManyField(User, related_name="organized_tasks", blank=True)
    created_at = models.DateTimeField(auto_now_add=True)

    visibility = models.CharField(max_length=20, choices=Visibility, default=Visibility.PUBLIC)
    # It is off the home page and takes no more teams or entries, but its pages stay.
    archived = models.BooleanField(default=False)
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
    tracks = models.JSONField(default=list, blank=True, validators=[validate_tracks])
    anonymity = models.CharField(max_length=20, choices=Anonymity, default=Anonymity.NONE)

    class Meta:
        ordering = ["-created_at", "-pk"]

    def __str__(self) -> str:
        return self.title

    def get_absolute_url(self) -> str:
        return reverse("task", args=[self.slug])

    @property
    def zone(self) -> ZoneInfo:
        return ZoneInfo(self.time_zone)


class TaskAddress(models.Model):
    """An address that a task has or has had, in lower case. It leads to that task alone."""

    task = models.ForeignKey(Task, models.CASCADE, related_name="addresses")
    slug = models.SlugField(max_length=60, unique=True)

    class Meta:
        verbose_name_plural = "task addresses"

    def __str__(self) -> str:
        return self.slug
