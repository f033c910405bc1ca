"""A test set, its versions and their text, and the uploaded files that become one."""

from functools import cached_property
from itertools import compress
from typing import Any

from django.db import models
from django.urls import reverse

from leaderboard.models.blocks import TextBlock, read_columns
from leaderboard.models.fields import LongJSONField
from leaderboard.models.measures import Measure
from leaderboard.models.origins import Origin
from leaderboard.models.phases import Phase
from leaderboard.models.splits import Split
from leaderboard.models.tasks import Task
from leaderboard.models.validators import validate_language
from leaderboard.models.waiting_files import WaitingFile
from scoring.inference import Method
from scoring.metrics import MetricOptions


class ShownTestSets(models.Manager["TestSet"]):
    def get_queryset(self) -> "models.QuerySet[TestSet]":
        """Leave out the columns that grow with the text, which few pages need."""
        shown = super().get_queryset().filter(hidden=False).defer("example", "meta", "origin")
        # To compare the sample, the database would load it.
        known = models.When(is_known_to_have_example=True, then=True)
        has_example = models.Case(known, default=~models.Q(example=""))
        return shown.annotate(has_example=has_example)  # type: ignore[no-redef]


class TestSet(models.Model):
    """One language pair or data set of a task. Versions hold its text and its metrics.

    `task.test_sets` and `phase.test_sets` leave the hidden ones out. `TestSet.objects` and
    `TestSet.all_in` have them too, and so has a join such as `test_set__phase`.
    """

    # What organizers can change without making a new version.
    DETAILS = ("title", "source_lang", "target_lang")

    task = models.ForeignKey(Task, models.CASCADE, related_name="test_sets")
    # The phase's task is repeated above, so that the database can keep addresses apart within it.
    phase = models.ForeignKey(Phase, models.RESTRICT, related_name="test_sets")
    slug = models.SlugField(
        "address", max_length=60, help_text="Such as en-de. If it changes, old links keep working."
    )
    # These are the addresses that it has had before, in lower case.
    former_slugs = models.JSONField(default=list, blank=True)
    title = models.CharField(max_length=200, help_text="Such as English to German.")
    source_lang = models.CharField(
        "source language",
        max_length=35,
        blank=True,
        validators=[validate_language],
        help_text="Such as en.",
    )
    target_lang = models.CharField(
        "target language",
        max_length=35,
        validators=[validate_language],
        help_text="Such as de. It picks BLEU's tokenizer.",
    )
    counts_overall = models.BooleanField("counts in the overall ranking", default=True)
    # Only the organizers know of it. It takes no entries, and is in no overall ranking.
    hidden = models.BooleanField(default=False)
    method_options = models.JSONField(default=dict)
    format = models.CharField(max_length=20)
    # This is a `SourceMeta`, with which the source is written again.
    meta = LongJSONField(default=dict)
    source_formats = models.JSONField(default=list)
    segment_count = models.PositiveIntegerField()
    split = models.ForeignKey(Split, models.RESTRICT, related_name="test_sets")
    # This holds the fields of an `Origin`, and is empty for an uploaded test set.
    origin = LongJSONField(default=dict)
    # Anyone may download this output.
    example = models.TextField(blank=True)
    # One that an earlier release stored may have a sample without this.
    is_known_to_have_example = models.BooleanField(default=False, db_default=False)
    # This is the last estimate of the gap that the test set can detect.
    power = models.JSONField(null=True)
    created_at = models.DateTimeField(auto_now_add=True)

    # Django takes the first manager for `task.test_sets` and `phase.test_sets`.
    shown = ShownTestSets()
    objects = models.Manager["TestSet"]()
    objects.use_in_migrations = True

    class Meta:
        ordering = ["pk"]
        constraints = [models.UniqueConstraint(fields=["task", "slug"], name="test_set_slug")]

    def __str__(self) -> str:
        return self.title

    def save(self, *args: Any, **kwargs: Any) -> None:
        if self._state.adding:  # The sample never changes.
            self.is_known_to_have_example = bool(self.example)
        super().save(*args, **kwargs)

    def get_absolute_url(self) -> str:
        return reverse("ranking", args=[self.task.slug, self.slug])

    @staticmethod
    def all_in(scope: Task | Phase) -> "models.QuerySet[TestSet]":
        """Return `scope.test_sets` with the hidden ones. Those must not have been prefetched."""
        return scope.test_sets(manager="objects").all()

    @cached_property
    def history(self) -> list["Version"]:
        """Return the versions, earliest first. They are read once, or taken from a prefetch."""
        return list(self.versions.all())

    def reload_history(self) -> None:
        """Read the versions again, as one may have been added or become ready since."""
        self.history = list(self.versions.order_by("number"))

    @property
    def version(self) -> "Version":
        """Return the latest version, which the workers score against."""
        return self.history[-1]

    @property
    def shown_version(self) -> "Version":
        """Return the latest version whose rankings are complete."""
        return next(version for version in reversed(self.history) if version.ready)

    @property
    def method(self) -> Method:
        return Method(**self.method_options)

    @cached_property
    def has_example(self) -> bool:
        """Return whether there is a sample output. `ShownTestSets` tells without loading it."""
        return bool(self.example)

    @cached_property
    def drawn_from(self) -> Origin | None:
        """Return how it was drawn from a corpus, or None if it was uploaded."""
        return Origin.from_json(self.origin) if self.origin else None


class Version(models.Model):
    """A test set's content and metrics at one time. Its text never changes.

    Nor do its metrics, except that those with scores from outside can join the latest version.
    All versions have the same segments, so an output fits each of them.
    """

    class SourceKind(models.TextChoices):
        TEXT = "text"
        AUDIO = "audio"  # Links, file names or ids stand for it.
        NONE = "none"

    test_set = models.ForeignKey(TestSet, models.CASCADE, related_name="versions")
    number = models.PositiveIntegerField()
    # The note says what changed, and it is public.
    note = models.TextField(blank=True)
    # The note ends with this, which an organizer typed and may correct.
    reason = models.TextField(blank=True)
    # These are the fields of each `Measure`, with the official one first.
    metrics = models.JSONField()
    metric_options = models.JSONField(default=dict)
    # This is a digest of the references, and of which segments are scored.
    digest = models.CharField(max_length=64)
    # With resegmentation, this says whether outputs are cut by "word" or by "char".
    resegment = models.CharField(max_length=4, blank=True, default="", db_default="")
    # This is a digest of all that a `Cut` rests on. It is blank until a version has resegmentation.
    cut_digest = models.CharField(max_length=64, blank=True, default="", db_default="")
    scored_count = models.PositiveIntegerField()
    reference_count = models.PositiveIntegerField()
    source_kind = models.CharField(
        max_length=5, choices=SourceKind, default=SourceKind.TEXT, db_default=SourceKind.TEXT
    )
    # This is a digest of the source if that is not the first version's, and else blank.
    source_digest = models.CharField(max_length=64, blank=True, default="", db_default="")
    # Only the organizers see the warnings.
    warnings = models.JSONField(default=list)
    # A version is ready once the earlier submissions are scored against it.
    ready = models.BooleanField(default=False)
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["number"]
        constraints = [
            models.UniqueConstraint(fields=["test_set", "number"], name="version_number")
        ]

    def __str__(self) -> str:
        return f"{self.test_set}, version {self.number}"

    @property
    def measures(self) -> list[Measure]:
        """Return the version's metrics, the official one first."""
        return [Measure(**fields) for fields in self.metrics]

    @property
    def deciding_measures(self) -> list[Measure]:
        """Return the official measure, and those that it combines."""
        official, *others = self.measures
        return [official, *(measure for measure in others if measure.name in official.parts)]

    @property
    def has_source_text(self) -> bool:
        return self.source_kind == Version.SourceKind.TEXT

    @property
    def options(self) -> MetricOptions:
        return MetricOptions(**self.metric_options)

    @property
    def blocks(self) -> "models.QuerySet[TestSetBlock]":
        """Return the blocks that hold this version's text."""
        begun = TestSetBlock.objects.filter(
            test_set=self.test_set_id, first_version__lte=self.number
        )
        return begun.exclude(last_version__lt=self.number)

    @property
    def reference_columns(self) -> list[str]:
        """Return the name of each reference's column."""
        return [f"reference {number}" for number in range(1, self.reference_count + 1)]

    def columns(self, *names: str) -> dict[str, list[Any]]:
        """Return those of the named columns that the version has, with a value for each segment."""
        return read_columns(self.blocks.filter(column__in=names))

    def scored_columns(self, *names: str) -> dict[str, list[str]]:
        """Return the named columns for the scored segments. One that the version lacks is blank."""
        columns = self.columns("scored", *names)
        blank = [""] * len(columns["scored"])
        return {name: list(compress(columns.get(name, blank), columns["scored"])) for name in names}

    def scored_numbers(self) -> list[int]:
        """Return the number of each scored segment, counted from 1."""
        flags = self.columns("scored")["scored"]
        return list(compress(range(1, len(flags) + 1), flags))


class TestSetBlock(TextBlock):
    """A piece of a test set's text, which consecutive versions share for as long as it is the same.

    The columns are "scored", and "reference 1" and so on. "source" (which is only ever text),
    "audio", "label" (a segment's id in the organizer's file), "document" and "domain" are there
    only if some segment has one.
    """

    test_set = models.ForeignKey(TestSet, models.CASCADE, related_name="blocks", db_index=False)
    # These are the numbers of the versions that have it. The last is null while the latest has it.
    first_version = models.PositiveIntegerField()
    last_version = models.PositiveIntegerField(null=True)
    # This is a digest of the content, by which a new version finds the blocks that it can keep.
    digest = models.CharField(max_length=64)

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["test_set", "column", "start", "first_version"], name="test_set_block_place"
            )
        ]


class Draft(models.Model):
    """Uploaded files that wait for the organizer to look them over and make a test set."""

    task = models.ForeignKey(Task, models.CASCADE, related_name="drafts")
    # These are the chosen columns or languages.
    selection = models.JSONField(null=True)
    created_at = models.DateTimeField(auto_now_add=True)

    def __str__(self) -> str:
        return ", ".join(self.files.values_list("name", flat=True))

    def get_absolute_url(self) -> str:
        return reverse("draft", args=[self.task.slug, self.pk])


class FileRole(models.TextChoices):
    SOURCE = "source"
    REFERENCE = "reference"
    DOCUMENTS = "documents"


class DraftFile(WaitingFile):
    draft = models.ForeignKey(Draft, models.CASCADE, related_name="files")
    role = models.CharField(max_length=20, choices=FileRole)
