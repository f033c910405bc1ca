"""The failed jobs that a test set's rankings and pages depend on, and having them tried again."""

from django.db import transaction
from django.db.models import Q, QuerySet

from leaderboard.jobs import failures
from leaderboard.models import Job, PairAnalysis, TestSet, User
from leaderboard.rules import audit
from scoring.errors import InputError


def of(test_set: TestSet) -> QuerySet[Job]:
    """Return those that its rankings, its pairs or the overall table wait for, the latest first."""
    scoring = Q(kind__in=Job.SCORING_KINDS, target__in=test_set.submissions.values("pk"))
    ranking = Q(kind=Job.Kind.RANK, target=test_set.pk)
    overall = Q(kind=Job.Kind.OVERALL, target=test_set.task_id)
    analyses = PairAnalysis.objects.filter(version__test_set=test_set)
    comparing = Q(kind=Job.Kind.COMPARE, target__in=analyses.values("pk"))
    return failures.outstanding().filter(scoring | ranking | overall | comparing)


@transaction.atomic
def retry(user: User, test_set: TestSet) -> list[Job]:
    """Ask for them again, and return them."""
    retried = failures.retry(of(test_set))
    if not retried:
        raise InputError("No job is left to try again.")
    audit.record(user, test_set, "Had the failed jobs tried again.")
    return retried
