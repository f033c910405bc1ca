"""A phase of a task, with the rules that may differ from one phase to the next."""

from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models

from leaderboard.models.tasks import Task
from leaderboard.models.teams import Team
from leaderboard.models.validators import MAX_QUOTA, validate_year


class Phase(models.Model):
    """A stretch of a task, such as dev or test. Every task has at least one.

    The modules in `rules` give its settings their meaning.
    """

    class Board(models.TextChoices):
        WHOLE = "whole", "Scores on the whole test set"
        PART = "part", "Scores on a public part; the rest stays hidden"
        NONE = "none", "No scores"

    DATES = ("opens_at", "deadline", "results_at")
    # A task with one phase offers these among its own settings, on its page and in the API.
    RULES = (
        *DATES,
        "stays_open",
        "quota_total",
        "quota_daily",
        "primary_in_each_track",
        "board",
        "public_percent",
        "final_on_whole",
        "releases_data",
    )
    # What organizers can set and change. The forms, the API and the log all follow this list.
    SETTINGS = ("title", "slug", "official", *RULES, "missing_counts_as_worst")

    task = models.ForeignKey(Task, models.CASCADE, related_name="phases")
    slug = models.SlugField(
        "short name",
        max_length=60,
        default="main",
        help_text="Such as dev or test. Links, the API and bundles name the phase by it.",
    )
    # These are the short names that it has had before, in lower case.
    former_slugs = models.JSONField(default=list, blank=True)
    title = models.CharField(max_length=200, default="Main phase")
    official = models.BooleanField(
        default=True, help_text="Otherwise the phase is for practice, and has no findings."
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
    stays_open = models.BooleanField(
        "stay open after the results",
        default=False,
        help_text="As a standing board. Later entries are marked, and stay out of the official "
        "ranking and the findings.",
    )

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
    primary_in_each_track = models.BooleanField(
        "a team has a primary system in each track",
        default=True,
        help_text="Otherwise it has one for all tracks together.",
    )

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

    missing_counts_as_worst = models.BooleanField(
        "a missing test set counts as the worst score",
        default=False,
        help_text="Otherwise a system that lacks one is left out of the overall ranking.",
    )

    class Meta:
        ordering = [models.F("opens_at").asc(nulls_first=True), "pk"]
        constraints = [models.UniqueConstraint(fields=["task", "slug"], name="phase_slug")]

    def __str__(self) -> str:
        return self.title


class Extension(models.Model):
    """A team's own deadline in one phase."""

    phase = models.ForeignKey(Phase, models.CASCADE, related_name="extensions")
    team = models.ForeignKey(Team, models.CASCADE, related_name="extensions")
    until = models.DateTimeField(validators=[validate_year], help_text="The team's own deadline.")

    class Meta:
        ordering = ["pk"]
        constraints = [models.UniqueConstraint(fields=["phase", "team"], name="one_extension")]

    def __str__(self) -> str:
        return f"extension of {self.team}"
