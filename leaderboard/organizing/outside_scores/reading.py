"""The score files of one upload, as they were read."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

from django.conf import settings

from leaderboard.organizing.outside_scores.answers import MetricAnswer
from leaderboard.organizing.outside_scores.naming import slug_of
from scoring.errors import InputError
from scoring.formats import File
from scoring.formats.scores import ScoreFiles, read_scores
from scoring.wording import listed

# The preview asks about each of these in one form.
MOST_METRICS = 50
MOST_PAIRS = 200


@dataclass(frozen=True)
class SentScores:
    names: str  # of the files, in a phrase
    content: ScoreFiles

    @classmethod
    def read(cls, files: Sequence[File]) -> Self:
        names = listed([file.name for file in files], most=3)
        sent = cls(names, read_scores(files, limits=settings.LIMITS))
        pairs = {score_set.lang_pair for score_set in sent.content.sets}
        if len(sent.metrics) > MOST_METRICS or len(pairs) > MOST_PAIRS:
            raise InputError(
                f"{names}: one upload may hold {MOST_METRICS} metrics and {MOST_PAIRS} language "
                f"pairs at most. This one has {len(sent.metrics):,} and {len(pairs):,}."
            )
        return sent

    @property
    def metrics(self) -> list[str]:
        """Return what the files call each metric, with "" for one that they do not name."""
        return list(dict.fromkeys(score_set.metric for score_set in self.content.sets))

    def only_metric(self, label: str) -> str:
        """Return the metric that a sender means who speaks of one, and gives it this label."""
        alike = [name for name in self.metrics if slug_of(name) == slug_of(label)]
        unnamed = [name for name in self.metrics if not name]
        meant = alike or unnamed or self.metrics
        if len(meant) > 1:
            raise InputError(
                f"{self.names}: there are scores by {listed(meant)}, and none by “{label}”. Name "
                "one of those, or upload all of them without a name."
            )
        return meant[0]

    def answers_for_one(self, answer: MetricAnswer) -> dict[str, MetricAnswer]:
        """Return answers that say this of the `only_metric`, and leave any others out."""
        meant = self.only_metric(answer.label)
        return {name: answer if name == meant else MetricAnswer(skip=True) for name in self.metrics}
