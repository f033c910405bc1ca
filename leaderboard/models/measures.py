"""What a version of a test set records about each of its metrics."""

from dataclasses import dataclass

from leaderboard.models.jobs import Job


@dataclass(frozen=True)
class Measure:
    """A metric as one version uses it. Pages show this, so they never load the metric itself."""

    name: str
    label: str
    signature: str
    higher_is_better: bool
    slow: bool
    kind: str  # says where its statistics come from; see `evaluation.kinds`

    @property
    def job_kind(self) -> Job.Kind:
        """Return the kind of scoring job that suits the metric's speed."""
        return Job.Kind.SCORE_SLOW if self.slow else Job.Kind.SCORE
