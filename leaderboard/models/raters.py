"""The people who rate, the work that each was handed, and their answers."""

from string import ascii_uppercase

from django.db import models
from django.utils import timezone

from leaderboard.models.rounds import Passage, Round
from leaderboard.models.tasks import Task
from leaderboard.models.teams import Team


class Rater(models.Model):
    """A person with a link and no account. One link serves all their rounds of a task."""

    task = models.ForeignKey(Task, models.CASCADE, related_name="raters")
    # Only the organizers and the rater see it.
    name = models.CharField(max_length=100)
    # The rater is kept from this team's outputs.
    team = models.ForeignKey(Team, models.SET_NULL, null=True, blank=True, related_name="raters")
    # This is the hash of the link's token. It is blank once the link is revoked.
    digest = models.CharField(max_length=64, blank=True, db_index=True)
    # Each replacement raises it, so that a form which comes again cannot bring an old link back.
    link_number = models.PositiveIntegerField(default=1)

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return self.name


class RoundRater(models.Model):
    """A rater's part in one round."""

    round = models.ForeignKey(Round, models.CASCADE, related_name="raters")
    rater = models.ForeignKey(Rater, models.CASCADE, related_name="in_rounds")
    # None of their answers counts, and they get no more work. The answers stay, to undo this.
    left_out = models.BooleanField(default=False)
    # These are the ids of their team's submissions at the close, or when their team was set after
    # it. Until the round is closed it is null, and the team as it is now decides.
    kept_from = models.JSONField(null=True, blank=True)

    class Meta:
        ordering = ["pk"]
        constraints = [models.UniqueConstraint(fields=["round", "rater"], name="round_rater_key")]

    def __str__(self) -> str:
        return f"{self.rater} in {self.round}"


class Assignment(models.Model):
    """A passage that was handed to a rater. Nobody gets the same one twice."""

    round_rater = models.ForeignKey(RoundRater, models.CASCADE, related_name="assignments")
    passage = models.ForeignKey(Passage, models.CASCADE, related_name="assignments")
    # This is when the rater last took it up or answered in it.
    active_at = models.DateTimeField(default=timezone.now)
    finished_at = models.DateTimeField(null=True)

    class Meta:
        ordering = ["pk"]
        constraints = [
            models.UniqueConstraint(fields=["round_rater", "passage"], name="assignment_key")
        ]

    def __str__(self) -> str:
        return f"{self.passage} for {self.round_rater}"


class Item(models.Model):
    """One text for a rater to score, with the answer. Nothing but its text may reach the rater."""

    assignment = models.ForeignKey(Assignment, models.CASCADE, related_name="items", db_index=False)
    # Both count from 1: the screen within the assignment, and the place on that screen.
    screen = models.PositiveIntegerField()
    place = models.PositiveSmallIntegerField()
    # This says where its segment stands in the test set's source, counted from 0.
    position = models.PositiveIntegerField()
    text = models.TextField()
    # These are the ids of all submissions that have this text, or had it before it was spoiled.
    submission_ids = models.JSONField()
    is_spoiled = models.BooleanField(default=False)

    # There is a score or a null for each of the round's criteria. It is empty before any answer.
    scores = models.JSONField(default=list)
    # Each marked error is [start, end, severity], in the code points of `text` and without `end`.
    # The severity is "minor" or "major". Start and end are null for something that is missing.
    errors = models.JSONField(default=list)
    # This is when the answer was given, in milliseconds by the site's clock. An answer that comes
    # without a higher number has been overtaken, and is not stored.
    revision = models.PositiveBigIntegerField(default=0)
    # These span the time from the rater's step before it until it had all of its scores. While a
    # score is lacking, it has no `answered_at`, and its `started_at` is only a lower bound.
    started_at = models.DateTimeField(null=True)
    answered_at = models.DateTimeField(null=True)

    class Meta:
        ordering = ["assignment_id", "screen", "place"]
        constraints = [
            models.UniqueConstraint(fields=["assignment", "screen", "place"], name="item_key")
        ]

    def __str__(self) -> str:
        return f"item {self.screen}.{self.place} of {self.assignment}"

    @property
    def name(self) -> str:
        """Return what its screen calls it."""
        return f"Text {ascii_uppercase[self.place - 1]}"
