"""Which entries of one version still lack the scores of a live metric, and who may give them."""

from dataclasses import dataclass
from typing import Self

from django.db.models import Q, QuerySet
from django.utils import timezone

from leaderboard.evaluation import live_texts
from leaderboard.models import LiveMetric, LiveScores, Measure, SeenScorer, Submission, Version


@dataclass(frozen=True)
class Backlog:
    """The entries in the running that have no score yet, by their ids."""

    waiting: set[int]  # with those that are being scored
    being_scored: set[int]
    failed: dict[int, str]  # The errors may quote a reference, so they are for organizers only.
    scorers: list[SeenScorer]  # that cover the test set, the one that was seen last first

    @classmethod
    def of(cls, version: Version, measure: Measure) -> Self:
        lacking = set(
            to_be_scored().filter(test_set=version.test_set_id).values_list("pk", flat=True)
        )
        seen = SeenScorer.objects.filter(metric=LiveMetric.id_in(measure.scores_key))
        scorers = [scorer for scorer in seen if scorer.covers(version.test_set)]
        running = {scorer.process for scorer in scorers if scorer.is_present}
        rows = LiveScores.objects.filter(key=measure.scores_key).defer("npy")
        alike, now = live_texts.alike(version), timezone.now()
        leased, errors = set(), {}
        for row in rows.filter(version__in=live_texts.serving(version, measure)):
            if row.step == LiveScores.Step.DONE:
                lacking.discard(row.submission_id)
            elif row.step == LiveScores.Step.CLAIMED and row.lease_until > now:
                leased.add(row.submission_id)
            elif row.step == LiveScores.Step.FAILED and row.version_id in alike:
                passes_to_another_scorer = row.holder and running - {row.holder}
                if not passes_to_another_scorer:
                    errors[row.submission_id] = row.error
        failed = {pk: error for pk, error in errors.items() if pk in lacking}
        waiting = lacking - failed.keys()
        return cls(waiting, waiting & leased, failed, scorers)

    @property
    def has_scorer(self) -> bool:
        """Return whether a scorer is running now, so that those who wait will get their turn."""
        return any(scorer.is_present for scorer in self.scorers)


def to_be_scored() -> QuerySet[Submission]:
    """Return the entries, of any test set, that live metrics are for."""
    return Submission.objects.filter(Submission.ACTIVE & Q(rated_only=False))
