"""Sentences on who waits for a live metric's score, and on whether a scorer is there."""

from django.utils import timezone
from django.utils.timesince import timesince

from leaderboard.evaluation.backlogs import Backlog
from leaderboard.models import Measure, SeenScorer


def last_seen(backlog: Backlog) -> str:
    """Return a sentence on the scorers. It names no machine, as anyone may read it."""
    if not backlog.scorers:
        return "No scorer has been seen for this test set."
    if backlog.has_scorer:
        latest = next(scorer for scorer in backlog.scorers if scorer.is_present)
        return f"A scorer is running, and was last seen {how_long_ago(latest)}."
    return f"No scorer is running. One was last seen {how_long_ago(backlog.scorers[0])}."


def how_long_ago(scorer: SeenScorer) -> str:
    if (timezone.now() - scorer.seen_at).total_seconds() < 60:
        return "less than a minute ago"
    return f"{timesince(scorer.seen_at, depth=1)} ago".replace("\N{NO-BREAK SPACE}", " ")


def why_it_waits(measure: Measure, backlog: Backlog) -> str:
    return f"The score by {measure.label} is still to come. {last_seen(backlog)}"


def why_it_failed(measure: Measure, error: str, *, for_organizer: bool) -> str:
    """Return what a reader is told of a failure. The scorer's own words may quote a reference."""
    if for_organizer:
        return f"{measure.label} could not score this submission: {error}"
    return (
        f"{measure.label} could not score this submission. "
        "The organizers can see why and try again."
    )
