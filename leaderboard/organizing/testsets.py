"""Making a test set, changing how it is ranked, and deleting it."""

from dataclasses import asdict

from django.db import IntegrityError, transaction

from leaderboard.evaluation import rankings, versions
from leaderboard.jobs import queue
from leaderboard.models import Job, TestSet, User
from leaderboard.results import status
from leaderboard.rules import audit, uploads
from scoring import formats
from scoring.errors import InputError
from scoring.inference import Method


@transaction.atomic
def create(
    user: User | None, test_set: TestSet, text: formats.TestSetText, scoring: versions.Scoring
) -> TestSet:
    """Save a new test set with `text` as its first version. References may come later."""
    if text.sources is None:
        raise InputError("These files hold no source text. Give the source as well.")
    test_set.format, test_set.meta, test_set.segment_count = text.format, text.meta, text.size
    test_set.source_formats = formats.source_formats(text)
    test_set.method_options = asdict(test_set.method)  # a later default must not change it
    try:
        with transaction.atomic():
            test_set.save()
    except IntegrityError:
        raise InputError(f"This task already has a test set at “{test_set.slug}”.") from None
    versions.store(test_set, text, scoring)
    audit.record(user, test_set, f"Added the test set, with {text.size:,} segments.")
    queue.request(Job.Kind.OVERALL, test_set.task_id)
    return test_set


@transaction.atomic
def change_method(user: User | None, test_set: TestSet, method: Method) -> None:
    before = asdict(TestSet.objects.select_for_update(no_key=True).get(pk=test_set.pk).method)
    test_set.method_options = asdict(method)
    changes = [
        f"{name} from {before[name]} to {value}"
        for name, value in test_set.method_options.items()
        if value != before[name]
    ]
    if changes:
        test_set.save(update_fields=["method_options"])
        public = audit.is_under_way(test_set.task)
        audit.record(user, test_set, f"Changed {', '.join(changes)}.", public=public)
        rankings.request(test_set)


def failed_jobs(test_set: TestSet) -> list[Job]:
    jobs = [*status.Activity.of(test_set).jobs, queue.find(Job.Kind.OVERALL, test_set.task_id)]
    return [job for job in jobs if job and job.failed]


@transaction.atomic
def retry_failed(user: User, test_set: TestSet) -> None:
    for job in failed_jobs(test_set):
        queue.request(Job.Kind(job.kind), job.target)
    audit.record(user, test_set, "Had the failed jobs tried again.")


@transaction.atomic
def delete(user: User, test_set: TestSet) -> None:
    TestSet.objects.select_for_update().get(pk=test_set.pk)
    if test_set.submissions.exists():
        raise InputError("This test set has submissions, so it cannot be deleted.")
    for check in test_set.overlap_checks.all():
        uploads.delete_on_commit(check.file)
    test_set.events.update(public=False)  # or they would show beside every other test set
    audit.record(user, test_set.task, f"Deleted the test set “{test_set}”.")
    queue.request(Job.Kind.OVERALL, test_set.task_id)
    test_set.delete()
