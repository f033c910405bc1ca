"""Each rater's progress, pace and attention. Nothing here tells of a system's score."""

from collections import defaultdict
from dataclasses import dataclass
from datetime import datetime
from statistics import fmean, median

from django.db.models import Count, Max, QuerySet

from leaderboard.models import Item, Round, RoundRater
from scoring.rating.attention import Attention, attention


@dataclass(frozen=True)
class RaterReport:
    """What one rater has done in one round, whether or not it counts."""

    round_rater: RoundRater
    passages: int  # that they have finished
    items: int  # that have all of their scores, with the spoiled copies
    median_seconds: float | None  # for an item
    last_active: datetime | None
    attention: Attention


def of_round(round_: Round) -> list[RaterReport]:
    """Return a report on each of the round's raters. It takes three queries for any number."""
    return _reports(round_.raters.all())


def of_one(round_rater: RoundRater) -> RaterReport:
    [report] = _reports(round_rater.round.raters.filter(pk=round_rater.pk))
    return report


def _reports(round_raters: QuerySet[RoundRater]) -> list[RaterReport]:
    answered = Item.objects.filter(assignment__round_rater__in=round_raters)
    answered = answered.exclude(answered_at=None).order_by()
    seconds, drops = _seconds_by_rater(answered), _drops_by_rater(answered)
    with_totals = round_raters.select_related("rater__team").annotate(
        finished=Count("assignments__finished_at"), last_active=Max("assignments__active_at")
    )
    return [
        RaterReport(
            round_rater=one,
            passages=one.finished,
            items=len(seconds[one.pk]),
            median_seconds=median(seconds[one.pk]) if seconds[one.pk] else None,
            last_active=one.last_active,
            attention=attention(drops[one.pk]),
        )
        for one in with_totals.order_by("pk")
    ]


def _seconds_by_rater(answered: QuerySet[Item]) -> defaultdict[int, list[float]]:
    seconds = defaultdict(list)
    times = answered.values_list("assignment__round_rater", "started_at", "answered_at")
    for rater_id, start, end in times:
        seconds[rater_id].append((end - start).total_seconds() if start and end else 0.0)
    return seconds


def _drops_by_rater(answered: QuerySet[Item]) -> defaultdict[int, list[float]]:
    """Return how far each spoiled copy lies below its original, in the mean of the criteria."""
    answers = answered.values_list(
        "assignment__round_rater", "position", "submission_ids", "is_spoiled", "scores"
    )
    originals, copies = {}, []
    for rater_id, position, submission_ids, is_spoiled, scores in answers:
        output = rater_id, position, frozenset(submission_ids)
        if is_spoiled:
            copies.append((rater_id, output, fmean(scores)))
        else:
            originals[output] = fmean(scores)
    drops = defaultdict(list)
    for rater_id, output, score in copies:
        if output in originals:
            drops[rater_id].append(originals[output] - score)
    return drops
