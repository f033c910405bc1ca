"""Turning a correction into the next version."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from leaderboard.evaluation import new_versions, rankings, statistics, versions
from leaderboard.evaluation.metric_choice import MetricChoice
from leaderboard.jobs.lease import Store
from leaderboard.models import TestSet, User, Version
from leaderboard.organizing import public_parts
from leaderboard.organizing.corrections.base import Correction, NoChangeError
from leaderboard.organizing.corrections.differences import TextDifference
from leaderboard.rules import audit, entries
from scoring import formats
from scoring.errors import InputError


class OvertakenError(InputError):
    """The latest version is not the one that a correction was meant for."""


@dataclass(frozen=True)
class NextVersion:
    """The version that a correction makes, before or after it is stored."""

    follows: Version
    prepared: new_versions.PreparedVersion
    difference: TextDifference
    uploaded: tuple[int, ...]  # the numbers of the references that came from a file just now

    @property
    def version(self) -> Version:
        return self.prepared.version


def work_out(latest: Version, correction: Correction, based_on: int | None = None) -> NextVersion:
    """Return the version that would follow `latest`, which must be `based_on` if that is given."""
    if based_on not in (None, latest.number):
        raise OvertakenError(
            f"This is meant for version {based_on}, but the latest is version {latest.number}. "
            "Nothing was changed."
        )
    text = versions.whole(latest)
    corrected = correction.applied_to(latest, text)
    note = f"{corrected.what} {correction.reason}".strip()
    metrics = corrected.metrics or MetricChoice.of(latest)
    prepared = new_versions.prepare(latest.test_set, latest, corrected.text, metrics, note)
    prepared.version.reason = correction.reason.strip()
    difference = TextDifference(text, corrected.text)
    has_other_metrics = corrected.metrics and prepared.version.measures != latest.measures
    if not difference.numbers and not has_other_metrics:
        raise NoChangeError("That would change nothing.")
    return NextVersion(latest, prepared, difference, corrected.uploaded)


def apply(
    user: User,
    test_set: TestSet,
    correction: Correction,
    based_on: int | None = None,
    along_with: Callable[[Version], None] | None = None,
) -> NextVersion:
    """Store the correction as a new version. `along_with` is called in the same transaction."""
    attempts: list[NextVersion] = []

    def prepare(latest: Version) -> Store:
        made = work_out(latest, correction, based_on)
        attempts[:] = [made]
        details = made.difference.for_the_log()

        def store() -> None:
            if made.difference.has_other_source:
                _follow_source(test_set, made.difference.after)
            _store(user, test_set, made.prepared, details)
            if along_with:
                along_with(made.version)

        return store

    new_versions.build_on_latest(test_set, prepare)
    return attempts[0]


def prepare_version(
    user: User, latest: Version, text: formats.TestSetText, metrics: MetricChoice, note: str
) -> Store:
    """Prepare the version that follows `latest`, for `new_versions.build_on_latest`.

    The function that it returns stores and logs it, and has every active entry scored against it.
    """
    prepared = new_versions.prepare(latest.test_set, latest, text, metrics, note)
    return lambda: _store(user, latest.test_set, prepared)


def _follow_source(test_set: TestSet, text: formats.TestSetText) -> None:
    test_set.source_formats = formats.source_formats(text)
    test_set.save(update_fields=["source_formats"])
    public_parts.follow_source(test_set, text)


def _store(
    user: User,
    test_set: TestSet,
    prepared: new_versions.PreparedVersion,
    details: Sequence[str] = (),
) -> None:
    """Store and log the version. The `details` name segments, so the line must not be public."""
    version = new_versions.store(test_set, prepared)
    line = f"Version {version.number}: {version.note}"
    audit.record(user, test_set, f"{line} ({' '.join(details)})" if details else line)
    active_ids = entries.active(test_set).order_by("pk").values_list("pk", flat=True)
    statistics.request_many(list(active_ids), version)
    rankings.request(test_set)
