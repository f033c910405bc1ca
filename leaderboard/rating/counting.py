"""Which of a round's answers count. The scores, the export and a pair's errors all ask here.

For each passage only one rater counts, so that no system meets a harsher one than its rivals. That
is the first to finish it, or else the one who came furthest. Of that rater's segments, those count
whose every output has its scores. A spoiled copy never does.
"""

from django.db.models import Count, Exists, F, OuterRef, Q, QuerySet

from leaderboard.models import Assignment, Item, Round


def counted_items(round_: Round) -> QuerySet[Item]:
    real = Item.objects.filter(is_spoiled=False)
    unanswered_beside = real.filter(
        assignment=OuterRef("assignment"), position=OuterRef("position"), answered_at=None
    )
    return real.filter(~Exists(unanswered_beside), assignment__in=_counted_assignments(round_))


def _counted_assignments(round_: Round) -> list[int]:
    best_first = (
        Assignment.objects.filter(round_rater__round=round_, round_rater__left_out=False)
        .annotate(answered=Count("items", filter=Q(items__answered_at__isnull=False)))
        .order_by(F("finished_at").asc(nulls_last=True), "-answered", "pk")
    )
    by_passage: dict[int, int] = {}
    for passage_id, assignment_id in best_first.values_list("passage", "pk"):
        by_passage.setdefault(passage_id, assignment_id)
    return list(by_passage.values())
