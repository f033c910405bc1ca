"""The scores that scorers still owe the entries of findings."""

from collections.abc import Sequence
from dataclasses import dataclass

from leaderboard.evaluation import awaited_scores
from leaderboard.evaluation.backlogs import Backlog
from leaderboard.models import Measure, Submission, Version
from leaderboard.results import scorer_news
from scoring.wording import listed


@dataclass(frozen=True)
class LiveGap:
    """The primary entries and baselines that lack the score of one live metric."""

    measure: Measure
    backlog: Backlog
    waiting: list[Submission]
    failed: list[Submission]

    @property
    def is_closing(self) -> bool:
        """Return whether a running scorer is about to give some of the scores."""
        return bool(self.waiting) and self.backlog.has_scorer

    @property
    def in_words(self) -> str:
        sentences = []
        if self.waiting:
            sentences.append(
                f"Waiting for a score by {self.measure.label}: {_named(self.waiting)}."
            )
            sentences.append(scorer_news.last_seen(self.backlog))
        if self.failed:
            sentences.append(f"{self.measure.label} could not score {_named(self.failed)}.")
        return " ".join(sentences)


def find(version: Version, official: Sequence[Submission]) -> list[LiveGap]:
    gaps = []
    for measure, backlog in awaited_scores.backlogs(version).items():
        waiting = [entry for entry in official if entry.pk in backlog.waiting]
        failed = [entry for entry in official if entry.pk in backlog.failed]
        if waiting or failed:
            gaps.append(LiveGap(measure, backlog, waiting, failed))
    return gaps


def obstacle(version: Version, gaps: Sequence[LiveGap]) -> str:
    """Return why the findings must wait for a scorer, or nothing if they may do without.

    The official ranking must be whole. Any other may lack entries, unless their scores are on
    their way, as those would come in while the findings are computed.
    """
    test_set = version.test_set
    for gap in gaps:
        if gap.is_closing:
            return f"{test_set} is still being scored. {gap.in_words}"
        if gap.measure in version.deciding_measures:
            remedy = "Try again under Scorers, or disqualify" if gap.failed else "Run a scorer for"
            return (
                f"The official ranking of {test_set} is not whole. {gap.in_words} "
                f"{remedy} what lacks a score, or make another metric official."
            )
    if awaited_scores.hold_up(version, list(test_set.submissions.only("received_at"))):
        return f"Version {version.number} of {test_set} is still being scored by a scorer."
    return ""


def _named(entries: Sequence[Submission]) -> str:
    return listed([f"“{entry}” (no. {entry.pk})" for entry in entries])
