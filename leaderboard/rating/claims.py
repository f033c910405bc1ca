"""Which of a round's passages are spoken for, and which are free to be handed out."""

from datetime import timedelta

from django.db.models import F, OuterRef, Q, QuerySet, Subquery
from django.utils import timezone

from leaderboard.models import Assignment, Passage, Round, RoundRater
from leaderboard.rating.own_teams import OwnEntries

# An unfinished passage is abandoned once its rater has done nothing in it for this long.
ABANDONED_AFTER = timedelta(hours=1)


class Claims:
    """A rater claims a passage by finishing it, and for as long as they are at work on it.

    One whose answers do not count claims none. One whose link is revoked keeps those that they
    have finished.
    """

    def __init__(self, round_: Round) -> None:
        self.round = round_
        self.own_entries = OwnEntries.of(round_)
        self._abandoned_until = timezone.now() - ABANDONED_AFTER

    def counted_raters(self) -> QuerySet[RoundRater]:
        without_work = self.own_entries.raters_without_work()
        return self.round.raters.filter(left_out=False).exclude(pk__in=without_work)

    def working_raters(self) -> QuerySet[RoundRater]:
        """Return those who may ask for work."""
        return self.counted_raters().exclude(rater__digest="")

    def assignments(self) -> QuerySet[Assignment]:
        """Return those by which a passage is claimed."""
        is_at_work = Q(round_rater__in=self.working_raters(), active_at__gt=self._abandoned_until)
        return Assignment.objects.filter(
            is_at_work | Q(finished_at__isnull=False), round_rater__in=self.counted_raters()
        )

    def free(self) -> QuerySet[Passage]:
        return self.round.passages.exclude(is_among(self.assignments()))

    def lapsed(self, round_rater: RoundRater) -> QuerySet[Assignment]:
        """Return the rater's unfinished assignments whose passages are another rater's now.

        If several claim a passage, it belongs to one who has finished it, or else to the latest.
        """
        rivals = self.assignments().filter(passage=OuterRef("passage"))
        owner = rivals.order_by(F("finished_at").asc(nulls_last=True), "-pk").values("pk")[:1]
        unfinished = round_rater.assignments.filter(finished_at=None).alias(owner=Subquery(owner))
        return unfinished.filter(owner__isnull=False).exclude(owner=F("pk"))

    def held_by(self, round_rater: RoundRater) -> Assignment | None:
        """Return the unfinished assignment that the rater should go on with."""
        unfinished = round_rater.assignments.filter(finished_at=None)
        return unfinished.exclude(pk__in=self.lapsed(round_rater)).order_by("-active_at").first()


def is_among(assignments: QuerySet[Assignment]) -> Q:
    """Return the condition that a passage is that of one of these assignments."""
    return Q(pk__in=assignments.values("passage"))


def is_paused(round_: Round) -> bool:
    """Return whether raters must see nothing of the round for now.

    A test set is hidden because its text must not get out, and an archived task asks for no work.
    """
    return round_.test_set.hidden or round_.test_set.task.archived
