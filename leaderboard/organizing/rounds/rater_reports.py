"""Each rater's progress, pace and attention. Nothing here tells of a system's score."""

import json
from collections import defaultdict
from dataclasses import dataclass
from datetime import datetime
from statistics import fmean, median
from typing import Any

from django.db.models import Count, FloatField, Func, Max, Q, QuerySet, TextField
from django.db.models.functions import Cast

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
    reports = _reports(RoundRater.objects.filter(pk=round_rater.pk))
    if not reports:
        raise RoundRater.DoesNotExist
    return reports[0]


def _reports(round_raters: QuerySet[RoundRater]) -> list[RaterReport]:
    """Leave the work on each answer to the database, as the page asks every few seconds."""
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
            median_seconds=round(median(seconds[one.pk]), 3) if seconds[one.pk] else None,
            last_active=one.last_active,
            attention=attention(drops[one.pk]),
        )
        for one in with_totals.order_by("pk")
    ]


class _Seconds(Func):
    """A time in seconds. On SQLite, Django would subtract two times by a slow call to Python."""

    template = "DATE_PART('epoch', %(expressions)s)"
    output_field = FloatField()

    def as_sqlite(self, compiler: Any, connection: Any, **context: Any) -> Any:
        return self.as_sql(compiler, connection, template="JULIANDAY(%(expressions)s) * 86400")


def _seconds_by_rater(answered: QuerySet[Item]) -> defaultdict[int, list[float]]:
    seconds = defaultdict(list)
    took = _Seconds("answered_at") - _Seconds("started_at")
    for rater_id, its_seconds in answered.values_list("assignment__round_rater", took):
        seconds[rater_id].append(its_seconds)
    return seconds


def _drops_by_rater(answered: QuerySet[Item]) -> defaultdict[int, list[float]]:
    """Return how far each spoiled copy lies below its original, in the mean of the criteria.

    A copy has its original's segment and submissions, so the two make a group of two items. Each
    maximum is then over one item, and only serves to pick its scores.
    """
    scores = Cast("scores", TextField())  # PostgreSQL has no maximum of JSON.
    pairs = (
        answered.values("assignment__round_rater", "position", "submission_ids")
        .annotate(
            items=Count("pk"),
            original=Max(scores, filter=Q(is_spoiled=False)),
            copy=Max(scores, filter=Q(is_spoiled=True)),
        )
        .filter(items=2)
        .values_list("assignment__round_rater", "original", "copy")
    )
    drops = defaultdict(list)
    for rater_id, original, copy in pairs:
        drops[rater_id].append(fmean(json.loads(original)) - fmean(json.loads(copy)))
    return drops
