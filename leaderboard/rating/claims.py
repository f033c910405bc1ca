"""Which of a round's passages are spoken for, and which are free to be handed out."""

from datetime import timedelta

from django.db.models import Q, QuerySet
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

    def counted_raters(self) -> QuerySet[RoundRater]:
        without_work = self.own_entries.raters_without_work()
        return self.round.raters.filter(left_out=False).exclude(pk__in=without_work)

    def working_raters(self) -> QuerySet[RoundRater]:
        """Return those who may ask for work."""
        return self.counted_raters().exclude(rater__digest="")

    def assignments(self) -> QuerySet[Assignment]:
        """Return those by which a passage is claimed."""
        is_at_work = Q(
            round_rater__in=self.working_raters(), active_at__gt=timezone.now() - ABANDONED_AFTER
        )
        return Assignment.objects.filter(
            is_at_work | Q(finished_at__isnull=False), round_rater__in=self.counted_raters()
        )

    def free_for(self, round_rater: RoundRater) -> QuerySet[Passage]:
        """Return the passages that nobody else claims, and that this rater has not finished."""
        of_others = self.assignments().exclude(round_rater=round_rater)
        own_finished = round_rater.assignments.exclude(finished_at=None)
        return self.round.passages.filter(~is_among(of_others), ~is_among(own_finished))


def is_among(assignments: QuerySet[Assignment]) -> Q:
    """Return the condition that a passage is that of one of these assignments."""
    return Q(pk__in=assignments.values("passage"))


def is_paused(round_: Round) -> bool:
    """Return whether raters must see nothing of the round for now.

    A test set is hidden because its text must not get out, and an archived task asks for no work.
    """
    return round_.test_set.hidden or round_.test_set.task.archived
