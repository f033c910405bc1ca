"""A round of human rating, with the text that it has fixed for its raters."""

from dataclasses import dataclass

from django.core.validators import MaxLengthValidator, MaxValueValidator
from django.db import models
from django.urls import reverse

from leaderboard.models.fields import LongJSONField
from leaderboard.models.submissions import Submission
from leaderboard.models.testsets import TestSet

LONGEST_INSTRUCTIONS = 20_000
MOST_SPOILED_PERCENT = 30
MOST_CRITERIA = 8
# This leaves room in a metric's label for the name of the round, and for that of its tie-break.
LONGEST_CRITERION = 30
LONGEST_CRITERION_DESCRIPTION = 500


@dataclass(frozen=True)
class Criterion:
    """One thing that raters score. A round with a single one may leave it without a name."""

    name: str = ""
    description: str = ""


class Round(models.Model):
    """One batch of human rating: which submissions, which documents and which raters."""

    # Each `scores_key` starts with this.
    KEY_PREFIX = "round."

    test_set = models.ForeignKey(TestSet, models.CASCADE, related_name="rounds")
    name = models.CharField(
        max_length=60, help_text="Its results get this name as a metric. Raters never see it."
    )
    instructions = models.TextField(
        blank=True,
        max_length=LONGEST_INSTRUCTIONS,
        validators=[MaxLengthValidator(LONGEST_INSTRUCTIONS)],
        help_text="Raters read these before they start. You can use Markdown.",
    )
    # These are the fields of each `Criterion`. Without any, raters give one score for quality.
    criteria_fields = models.JSONField(default=list, blank=True)
    marks_errors = models.BooleanField(
        "raters mark errors",
        default=False,
        help_text="They mark each as minor or major, as in WMT's ESA protocol. It takes longer.",
    )
    spoiled_percent = models.PositiveSmallIntegerField(
        "spoiled copies, in percent",
        default=10,
        validators=[MaxValueValidator(MOST_SPOILED_PERCENT)],
        help_text="These are outputs made worse on purpose. They never count, and show whether a "
        "rater pays attention.",
    )
    # This many segments were asked for. As passages are drawn whole, it has about as many.
    asked_segments = models.PositiveIntegerField(default=0)
    # By this digest of the request that opened it, the same request is known if it comes again.
    request_digest = models.CharField(max_length=64, blank=True, default="")
    submissions = models.ManyToManyField(Submission, related_name="rounds")
    breaks_tie_of = models.ForeignKey("self", models.SET_NULL, null=True, related_name="tie_breaks")
    opened_at = models.DateTimeField(auto_now_add=True)
    closed_at = models.DateTimeField(null=True)

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("round", args=[self.test_set.task.slug, self.test_set.slug, self.pk])

    @property
    def is_open(self) -> bool:
        return self.closed_at is None

    @property
    def criteria(self) -> list[Criterion]:
        """Return what raters score, which is at least one thing. Each becomes a metric."""
        return [Criterion(**fields) for fields in self.criteria_fields] or [Criterion()]

    @property
    def segment_count(self) -> int:
        """Return how many segments its passages have."""
        return sum(map(len, self.passages.values_list("positions", flat=True)))

    @property
    def labels(self) -> list[str]:
        """Return the label of each criterion's metric."""
        return [f"{self.name}: {one.name}" if one.name else self.name for one in self.criteria]

    @property
    def scores_keys(self) -> list[str]:
        return [self.scores_key(index) for index in range(len(self.criteria))]

    def scores_key(self, criterion_index: int) -> str:
        """Return what the scores of a criterion's metric are stored under."""
        return f"{self.KEY_PREFIX}{self.pk}.{criterion_index}"

    @staticmethod
    def id_in(scores_key: str) -> int:
        return int(scores_key.split(".")[1])


class Passage(models.Model):
    """A drawn document, or a run of a long one's segments. One rater scores all of its outputs.

    It holds a copy of its text, so no later correction changes what is rated.
    """

    round = models.ForeignKey(Round, models.CASCADE, related_name="passages")
    # This is blank in a test set without document ids.
    document = models.TextField(blank=True)
    # These say where each of its segments stands in the test set's source, counted from 0.
    positions = models.JSONField()
    # Each of these has a text for each position. Both are blank if the test set has no source.
    sources = LongJSONField()
    audio = LongJSONField()
    # These are the sources of the document's nearest segments on either side.
    sources_before = LongJSONField(default=list)
    sources_after = LongJSONField(default=list)
    # For the id of each submission, as text, this has its output for each position.
    outputs = LongJSONField()

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return f"passage no. {self.pk}"
