"""Background jobs, and the workers that run them."""

from datetime import timedelta

from django.db import models
from django.utils import timezone


class Job(models.Model):
    """Work for a Celery worker. There is one row for each kind and target, used again and again.

    Slow scoring has a row for each metric too. See `jobs.scoring_jobs`.
    """

    class Kind(models.TextChoices):
        CUT = "cut"
        CUT_SLOW = "cut-slow"
        SCORE = "score"
        SCORE_SLOW = "score-slow"
        RANK = "rank"
        OVERALL = "overall"
        POWER = "power"
        SURVEY = "survey"
        DRAW = "draw"
        TRAINING = "training"
        OVERLAP = "overlap"
        PUBLISH = "publish"
        CONSENSUS = "consensus"
        MAIL = "mail"
        COMPARE = "compare"

    class State(models.TextChoices):
        WAITING = "waiting"
        RUNNING = "running"
        DONE = "done"
        FAILED = "failed"

    FAST_KINDS = (Kind.CUT, Kind.SCORE, Kind.RANK, Kind.OVERALL)
    CUTTING_KINDS = (Kind.CUT, Kind.CUT_SLOW)
    SCORING_KINDS = (*CUTTING_KINDS, Kind.SCORE, Kind.SCORE_SLOW)
    UNFINISHED = (State.WAITING, State.RUNNING)

    kind = models.CharField(max_length=20, choices=Kind)
    # This is the id of the row that the job is about.
    target = models.BigIntegerField()
    # This is the name of the one slow metric that the job computes. Other jobs have none.
    metric = models.TextField(blank=True, default="", db_default="")
    state = models.CharField(max_length=10, choices=State, default=State.WAITING, db_index=True)
    # The job was asked for once more while it ran.
    again = models.BooleanField(default=False)
    # Attempts are counted since the job was last asked for.
    attempts = models.PositiveIntegerField(default=0)
    # This count only rises, so it names a run.
    claims = models.PositiveIntegerField(default=0)
    # A running job is held until then. A waiting one that has this is not sent before then.
    lease_until = models.DateTimeField(null=True)
    requested_at = models.DateTimeField(default=timezone.now)
    # Jobs that are requested up to this much later go before it. See `jobs.turns`.
    delay = models.DurationField(default=timedelta)
    # A Celery message for the job was last sent at this time.
    notified_at = models.DateTimeField(null=True)
    progress = models.FloatField(default=0)
    error = models.TextField(blank=True)
    # The operator has seen that it failed, and wants no more alarm. A new request undoes this.
    dismissed = models.BooleanField(default=False, db_default=False)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["kind", "target", "metric"], name="job_key")]

    def __str__(self) -> str:
        return f"{self.kind} {self.target} {self.metric}".rstrip()

    @property
    def queue(self) -> str:
        return "fast" if self.kind in self.FAST_KINDS else "slow"

    @property
    def unfinished(self) -> bool:
        return self.state in self.UNFINISHED

    @property
    def failed(self) -> bool:
        return self.state == self.State.FAILED


class Worker(models.Model):
    """A sign of life from a worker, so that a page can say why a job waits."""

    name = models.CharField(max_length=300)
    queue = models.CharField(max_length=20)
    seen_at = models.DateTimeField()
    reaches_broker = models.BooleanField(default=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["name", "queue"], name="worker_key")]

    def __str__(self) -> str:
        return self.name
