"""What a test set's board says about its live metrics."""

from collections.abc import Collection
from dataclasses import dataclass

from django.urls import reverse

from leaderboard.evaluation import awaited_scores
from leaderboard.evaluation.backlogs import Backlog
from leaderboard.models import Measure
from leaderboard.results import scorer_news
from leaderboard.results.visible import RankingQuery
from leaderboard.web.presenters import wording
from leaderboard.web.presenters.elements import Link, Notice
from scoring.wording import listed

# Besides the metric that is shown, this many get a notice of their own.
_MOST_OTHERS = 2


@dataclass(frozen=True)
class ScorerNotices:
    notices: list[Notice]
    under_way: set[str]  # the names of the metrics for which a running scorer has work


def present(query: RankingQuery, shown: Measure) -> ScorerNotices:
    """Tell of each live metric that lacks scores, and of the `shown` one in any case."""
    latest = query.test_set.version
    if query.version != query.test_set.shown_version:
        return ScorerNotices([], set())
    link = None
    if query.role.organizes:
        link = Link("Scorers", reverse("scorers", args=[query.role.task.slug]))
    backlogs = awaited_scores.backlogs(latest)
    lacking = {one: _who_lacks_it(query, one, backlog) for one, backlog in backlogs.items()}
    told = [one for one in backlogs if one.name == shown.name]
    others = [one for one in backlogs if lacking[one] and one.name != shown.name]
    notices = []
    for measure in told + others[:_MOST_OTHERS]:
        backlog = backlogs[measure]
        sentences = lacking[measure] or [f"{measure.label} is computed by the organizers' scorer."]
        is_stuck = backlog.waiting and not backlog.has_scorer
        text = " ".join([*sentences, scorer_news.last_seen(backlog)])
        notices.append(Notice(text, "warning" if is_stuck else "", link))
    if labels := [measure.label for measure in others[_MOST_OTHERS:]]:
        notices.append(Notice(f"Some entries also lack a score by {listed(labels, 'or')}."))
    at_work = (one for one, backlog in backlogs.items() if backlog.waiting and backlog.has_scorer)
    return ScorerNotices(notices, {measure.name for measure in at_work})


def _who_lacks_it(query: RankingQuery, measure: Measure, backlog: Backlog) -> list[str]:
    sentences = []
    if waiting := _in_words(query, backlog.waiting):
        sentences.append(f"Waiting for a score by {measure.label}: {waiting}.")
    if failed := _in_words(query, backlog.failed):
        sentences.append(f"{measure.label} could not score {failed}.")
    return sentences


def _in_words(query: RankingQuery, entry_ids: Collection[int]) -> str:
    """Name those of the entries that the page lists, as this visitor may know them.

    While the scores are hidden they are only counted. Primary entries are scored first, so their
    names would tell each team's choice.
    """
    if not entry_ids:
        return ""
    names = [label.full_name for one, label in query.entered.items() if int(one) in entry_ids]
    if not names:
        return ""
    return listed(names) if query.part else wording.entries(len(names))
