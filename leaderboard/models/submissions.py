"""A submission, with the file that it came in and the text that was read from it."""

from django.core.validators import MaxLengthValidator
from django.db import models
from django.urls import reverse
from django.utils import timezone

from leaderboard.models.accounts import User
from leaderboard.models.fields import LongJSONField
from leaderboard.models.names import fold_name
from leaderboard.models.systems import System
from leaderboard.models.tasks import Task
from leaderboard.models.teams import Team
from leaderboard.models.testsets import TestSet
from leaderboard.models.validators import (
    LONGEST_DISQUALIFICATION,
    LONGEST_SYSTEM_DESCRIPTION,
    LONGEST_TRACK,
)


class Upload(models.Model):
    """A file as it was sent. It is kept apart, so that a list of submissions need not load it."""

    task = models.ForeignKey(Task, models.CASCADE, related_name="uploads")
    name = models.CharField(max_length=255)
    content = models.BinaryField()

    def __str__(self) -> str:
        return self.name


class Submission(models.Model):
    """One system's output for one test set."""

    # This finds the submissions whose `active` is true.
    ACTIVE = models.Q(withdrawn=False, disqualified_for="") & ~models.Q(
        team__state=Team.Approval.DECLINED
    )

    test_set = models.ForeignKey(TestSet, models.CASCADE, related_name="submissions")
    team = models.ForeignKey(Team, models.RESTRICT, related_name="submissions")
    system = models.ForeignKey(System, models.RESTRICT, related_name="submissions")
    submitted_by = models.ForeignKey(User, models.SET_NULL, null=True, related_name="submissions")
    name = models.CharField(max_length=200)
    description = models.TextField(
        blank=True,
        max_length=LONGEST_SYSTEM_DESCRIPTION,
        validators=[MaxLengthValidator(LONGEST_SYSTEM_DESCRIPTION)],
    )
    track = models.CharField(max_length=LONGEST_TRACK, blank=True)
    # An entry that is only rated may have no text. It then has no upload, and no `Output` either.
    upload = models.ForeignKey(Upload, models.RESTRICT, null=True, related_name="submissions")
    # A digest of all that was sent lets us spot a repeat.
    digest = models.CharField(max_length=64)
    warnings = models.JSONField(default=list)
    # This says which columns were read. It is blank if the file left nothing to choose.
    reading = models.TextField(blank=True)
    received_at = models.DateTimeField(default=timezone.now)

    # Its team picked it as the primary for this test set, whichever system is primary in others.
    chosen = models.BooleanField(default=False)
    # It came to a standing board, so it is never official.
    after_results = models.BooleanField(default=False)
    # It was made from the other outputs.
    derived = models.BooleanField(default=False)
    # No metric scores it, as with a human reference. It is ranked only by uploaded scores.
    rated_only = models.BooleanField(default=False, db_default=False)
    withdrawn = models.BooleanField(default=False)
    disqualified_for = models.TextField(
        blank=True,
        max_length=LONGEST_DISQUALIFICATION,
        validators=[MaxLengthValidator(LONGEST_DISQUALIFICATION)],
    )
    # The organizers have given its slot back, so it counts for no quota.
    slot_given_back = models.BooleanField(default=False)
    # This is true until the email with the result is sent.
    mail_result = models.BooleanField(default=False, db_index=True)

    class Meta:
        ordering = ["-received_at", "-pk"]

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("submission", args=[self.test_set.task.slug, self.test_set.slug, self.pk])

    @property
    def active(self) -> bool:
        """Return whether it is still in the running, which a declined team's entries are not."""
        return not (self.withdrawn or self.disqualified_for or self.is_of_declined_team)

    @property
    def is_of_declined_team(self) -> bool:
        return self.team.state == Team.Approval.DECLINED

    @property
    def has_output(self) -> bool:
        return self.upload_id is not None

    def differences_from(self, system: System) -> list[str]:
        """Return those of `System.DETAILS` in which it does not follow the system."""
        is_same = {
            "name": fold_name(self.name) == fold_name(system.name),
            "description": self.description == system.description,
            "track": self.track == system.track,
        }
        return [detail for detail in System.DETAILS if not is_same[detail]]


class Output(models.Model):
    """A submission's text as it was read, so that a change to a reader can't change its score."""

    submission = models.OneToOneField(Submission, models.CASCADE, primary_key=True)
    # There is one string for each segment, scored or not, or else one for each of `documents`.
    segments = LongJSONField()
    # An output that came by document has the document id that each segment had at that time.
    documents = LongJSONField(null=True)

    def __str__(self) -> str:
        return f"output of {self.submission}"

    def in_first_segments(self) -> list[str]:
        """Return a string for each segment. A document's first segment has all of its text."""
        if self.documents is None:
            return list(self.segments)
        texts = dict(zip(dict.fromkeys(self.documents), self.segments, strict=True))
        return [texts.pop(document, "") for document in self.documents]


class Cut(models.Model):
    """A submission's text, cut to the references' segments. It is as secret as they are."""

    submission = models.ForeignKey(Submission, models.CASCADE, related_name="cuts", db_index=False)
    # It serves each version whose `cut_digest` this is.
    digest = models.CharField(max_length=64)
    # There is one string for each segment, scored or not.
    segments = LongJSONField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["submission", "digest"], name="cut_key")]

    def __str__(self) -> str:
        return f"cut of {self.submission}"
