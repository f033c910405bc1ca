"""How fast a task's own raters have worked. It reads their times, and never their scores."""

from collections.abc import Sequence
from itertools import groupby
from operator import itemgetter

from django.db.models import F

from leaderboard.models import Assignment, Item, Round, Task
from scoring.rating.effort import (
    Chores,
    Pace,
    SegmentToRate,
    TimedSegment,
    observed_pace,
    seconds_for_source,
)

# The pace is that of the latest work, up to these limits.
_MOST_ASSIGNMENTS, _MOST_ITEMS = 200, 2000


def chores_of(round_: Round) -> Chores:
    return Chores(len(round_.criteria), round_.marks_errors, round_.spoiled_percent)


def pace_in(task: Task) -> Pace | None:
    """Return the pace of the raters who were not left out, once they have done enough."""
    finished = Assignment.objects.filter(
        round_rater__rater__task=task, round_rater__left_out=False, finished_at__isnull=False
    )
    latest = finished.order_by("-finished_at").values_list("pk", flat=True)[:_MOST_ASSIGNMENTS]
    rows = (
        Item.objects.filter(assignment__in=list(latest), answered_at__isnull=False)
        .order_by("-assignment_id", "position")
        .values_list("assignment", "position", "text", F("answered_at") - F("started_at"))
    )[:_MOST_ITEMS]
    assignments = (
        Assignment.objects.select_related("passage", "round_rater__round")
        .defer("passage__outputs", "passage__sources_before", "passage__sources_after")
        .defer("round_rater__round__instructions")
        .in_bulk({assignment_id for assignment_id, *_ in rows})
    )
    timed = []
    for (assignment_id, position), its_rows in groupby(rows, itemgetter(0, 1)):
        *_, texts, durations = zip(*its_rows, strict=True)
        seconds = sum(duration.total_seconds() for duration in durations)
        expected = _expected_seconds(assignments[assignment_id], position, texts)
        timed.append(TimedSegment(len(texts), seconds, expected))
    return observed_pace(timed)


def _expected_seconds(assignment: Assignment, position: int, texts: Sequence[str]) -> float:
    """Return how long these items of one segment would take at WMT24's pace."""
    passage, chores = assignment.passage, chores_of(assignment.round_rater.round)
    at = passage.positions.index(position)
    segment = SegmentToRate(passage.sources[at], texts, has_audio=bool(passage.audio[at]))
    return seconds_for_source(segment) + sum(map(chores.seconds_for, texts))
