"""Making a test set."""

from dataclasses import asdict

from django.db import transaction

from leaderboard.evaluation import new_versions
from leaderboard.evaluation.metric_choice import MetricChoice
from leaderboard.jobs import queue
from leaderboard.models import Job, TestSet, User
from leaderboard.models.validators import validate_fields, validate_seed
from leaderboard.organizing import public_parts
from leaderboard.rules import audit, offered_metrics, phase_names, slugs, splits
from scoring import formats
from scoring.errors import InputError
from scoring.inference.averaging import require_domains

_NO_DOMAINS = (
    "Give a documents file with each segment's domain, a tab and its document id, or set the "
    "average to segments."
)


def create(
    user: User | None, test_set: TestSet, text: formats.TestSetText, metrics: MetricChoice
) -> TestSet:
    """Save a new test set with `text` as its first version. The references may come later."""
    return store(user, test_set, prepare(test_set, text, metrics))


def prepare(
    test_set: TestSet, text: formats.TestSetText, metrics: MetricChoice
) -> new_versions.PreparedVersion:
    """Check and fill in a new test set, and return its first version. Call it in no transaction.

    Pages, the API and `deadheat import` all come through here, and so meet the same checks.
    A bad value of a field raises ValidationError by field.
    """
    validate_fields(test_set, ["slug", *TestSet.DETAILS])
    validate_seed(test_set.method.seed)
    offered_metrics.require_offered(metrics.names)
    require_domains(
        text.only_scored(text.domains) if text.domains else None, test_set.method, _NO_DOMAINS
    )
    test_set.format = text.format
    test_set.meta = text.meta
    test_set.segment_count = text.size
    test_set.source_formats = formats.source_formats(text)
    # The whole method is stored, so that a later release's defaults cannot change it.
    test_set.method_options = asdict(test_set.method)
    test_set.split = splits.new_split(test_set.task, text)
    return new_versions.prepare(test_set, None, text, metrics)


@transaction.atomic
def store(
    user: User | None, test_set: TestSet, first_version: new_versions.PreparedVersion
) -> TestSet:
    """Save a new test set with the version that `prepare` has returned.

    It needs no phase if its task has only one.
    """
    if not hasattr(test_set, "phase"):
        test_set.phase = phase_names.named_or_only(test_set.task)
    test_set.split.task = test_set.task  # An import has found or made the task only now.
    test_set.split = public_parts.share_or_save(test_set.split, test_set.phase)
    if slugs.is_taken(test_set):  # We have held the task's lock since the split was saved.
        raise InputError(f"This task already has a test set at “{test_set.slug}”.")
    test_set.save()
    slugs.take_over(test_set)
    new_versions.store(test_set, first_version)
    audit.record(user, test_set, f"Added the test set, with {test_set.segment_count:,} segments.")
    queue.request(Job.Kind.OVERALL, test_set.task_id)
    return test_set
