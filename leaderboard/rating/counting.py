"""Which of a round's answers count. The scores, the export and a pair's errors all ask here.

For each passage only one rater counts, so that no system meets a harsher one than its rivals. That
is the first to finish it, or else the one who came furthest. Of that rater's segments, those count
whose every output has its scores. A spoiled copy never does, nor a score for the rater's own team.
"""

from django.db.models import Case, Count, Exists, F, JSONField, OuterRef, Q, QuerySet, Value, When

from leaderboard.models import Assignment, Item, Round
from leaderboard.rating.claims import Claims
from leaderboard.rating.own_teams import OwnEntries


def counted_items(round_: Round) -> QuerySet[Item]:
    """Return the items that count, each with `counted_ids`: the submissions that it counts for.

    Those are fewer than its `submission_ids` if the rater's team was set after they got the item.
    """
    claims = Claims(round_)
    assignments = Assignment.objects.filter(round_rater__in=claims.counted_raters())
    one_for_each_passage = assignments.exclude(pk__in=_outdone(assignments))
    items = Item.objects.filter(
        _has_a_complete_segment(), assignment__in=one_for_each_passage, is_spoiled=False
    )
    without_own = _without_own_entries(claims.own_entries)
    counted = items.annotate(counted_ids=Case(*without_own, default=F("submission_ids")))
    return counted.exclude(counted_ids=[]) if without_own else counted


def _has_a_complete_segment() -> Q:
    """Return the condition on an item. It spares those of finished assignments the search."""
    unanswered_beside = Item.objects.filter(
        assignment=OuterRef("assignment"),
        position=OuterRef("position"),
        is_spoiled=False,
        answered_at=None,
    )
    return Q(assignment__finished_at__isnull=False) | Q(~Exists(unanswered_beside))


def _outdone(assignments: QuerySet[Assignment]) -> list[int]:
    """Return the ids of all but the one that counts, for each passage that had several raters."""
    shared = assignments.values("passage").alias(raters=Count("pk")).filter(raters__gt=1)
    is_real_answer = Q(items__answered_at__isnull=False, items__is_spoiled=False)
    best_first = (
        assignments.filter(passage__in=shared.values("passage"))
        .annotate(answered=Count("items", filter=is_real_answer))
        .order_by(F("finished_at").asc(nulls_last=True), "-answered", "pk")
    )
    seen, outdone = set(), []
    for passage_id, assignment_id in best_first.values_list("passage", "pk"):
        if passage_id in seen:
            outdone.append(assignment_id)
        seen.add(passage_id)
    return outdone


def _without_own_entries(own_entries: OwnEntries) -> list[When]:
    """Return what replaces each list of ids that has an entry of its rater's team.

    The database does the replacing, so that callers can go on to filter and to count.
    """
    own_ids = own_entries.ids_by_rater
    given = Item.objects.filter(assignment__round_rater__in=list(own_ids)).order_by()
    cases = []
    for rater_id, ids in given.values_list("assignment__round_rater", "submission_ids").distinct():
        others = [pk for pk in ids if pk not in own_ids[rater_id]]
        if others != ids:
            is_such = Q(assignment__round_rater=rater_id, submission_ids=ids)
            cases.append(When(is_such, then=Value(others, JSONField())))
    return cases
