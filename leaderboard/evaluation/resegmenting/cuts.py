"""Which entries still lack their cut, and asking for it."""

from collections.abc import Sequence

from django.db.models import Exists, OuterRef, Q, QuerySet

from leaderboard.jobs import queue
from leaderboard.models import Cut, Job, Submission, Version


def uncut(version: Version) -> QuerySet[Submission]:
    """Return the entries whose text this version cannot score or show until it is cut.

    An entry that came by document always needs a cut. One that is only rated otherwise needs none,
    as its ratings are of its own segments.
    """
    if not version.cut_digest:
        return Submission.objects.none()
    needs_one = Q(output__documents__isnull=False)
    if version.resegment:
        needs_one |= Q(rated_only=False)
    its_cut = Cut.objects.filter(submission=OuterRef("pk"), digest=version.cut_digest)
    return Submission.objects.filter(needs_one, ~Exists(its_cut), test_set=version.test_set_id)


def is_due(version: Version, submission_id: int) -> bool:
    """Return whether a worker must cut the entry for this version, which takes a reference."""
    return version.reference_count > 0 and uncut(version).filter(pk=submission_id).exists()


def forget_failures(submission_ids: Sequence[int]) -> None:
    """Delete the failed cuts of entries that can be scored now. Those were for another version."""
    jobs = Job.objects.filter(kind__in=Job.CUTTING_KINDS, target__in=submission_ids)
    jobs.filter(state=Job.State.FAILED).delete()


def request_missing(version: Version) -> None:
    """Ask for the cuts that no job is working on. A failed job is left to the organizers.

    This serves the entries that no worker scores, such as those of a test set with live metrics.
    """
    if not version.cut_digest or not version.reference_count:
        return
    jobs = Job.objects.filter(kind__in=Job.CUTTING_KINDS).exclude(state=Job.State.DONE)
    due = uncut(version).filter(Submission.ACTIVE).exclude(pk__in=jobs.values("target"))
    if ids := list(due.order_by("pk").values_list("pk", flat=True)):
        queue.request_many(Job.Kind.CUT, ids)
