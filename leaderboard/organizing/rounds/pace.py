"""How fast a task's own raters have worked. It reads their times, and never their scores."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from operator import attrgetter

from leaderboard.models import Assignment, Item, Round, Task
from scoring.rating.effort import (
    Chores,
    Pace,
    SegmentToRate,
    TimedStep,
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
    latest = list(
        finished.order_by("-finished_at").values_list("pk", flat=True)[:_MOST_ASSIGNMENTS]
    )
    answered = Item.objects.filter(assignment__in=latest, answered_at__isnull=False)
    in_order = answered.order_by("-assignment_id", "answered_at", "pk")
    items = list(in_order.defer("scores", "errors", "submission_ids")[:_MOST_ITEMS])
    assignments = (
        Assignment.objects.select_related("passage", "round_rater__round")
        .defer("passage__outputs", "passage__sources_before", "passage__sources_after")
        .defer("round_rater__round__instructions")
        .in_bulk({item.assignment_id for item in items})
    )
    return observed_pace(
        step
        for assignment_id, its_items in groupby(items, attrgetter("assignment_id"))
        for step in _steps(assignments[assignment_id], list(its_items))
    )


def _steps(assignment: Assignment, items: Sequence[Item]) -> Iterator[TimedStep]:
    """Yield a step for each moment at which some of the items, in this order, were answered."""
    passage, chores = assignment.passage, chores_of(assignment.round_rater.round)
    unread = {}
    for position, source, audio in zip(
        passage.positions, passage.sources, passage.audio, strict=True
    ):
        outputs = [item.text for item in items if item.position == position]
        unread[position] = seconds_for_source(SegmentToRate(source, outputs, bool(audio)))
    before = items[0].started_at
    for moment, answered in groupby(items, attrgetter("answered_at")):
        expected = [chores.seconds_for(one.text) + unread.pop(one.position, 0) for one in answered]
        yield TimedStep(len(expected), (moment - before).total_seconds(), sum(expected))
        before = moment
