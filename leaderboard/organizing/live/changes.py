"""What organizers do to a live metric. Each change covers all the test sets that have it."""

from collections.abc import Callable
from copy import copy
from dataclasses import replace

from django.db import transaction

from leaderboard.evaluation import new_versions, versions
from leaderboard.evaluation.kinds.live import Live
from leaderboard.evaluation.metric_choice import MetricChoice
from leaderboard.evaluation.resegmenting import signatures
from leaderboard.jobs.lease import Store
from leaderboard.models import LiveMetric, Measure, TestSet, User, Version
from leaderboard.organizing import corrections, testset_settings
from leaderboard.organizing.live import enrolling
from leaderboard.organizing.live.claims import Workload
from leaderboard.rules import audit, locks
from scoring.errors import InputError

# This prepares the next version of a test set that has the measure, or returns None for no change.
_Prepare = Callable[[Version, Measure], Store | None]


@transaction.atomic
def try_again(user: User, metric: LiveMetric) -> int:
    """Have the failed entries wait for a scorer again, and return how many there were."""
    locks.lock(metric.task)
    count, _ = Workload.of(metric, _test_sets(metric)).failures.delete()
    if count:
        audit.record(user, metric.task, f"Had {metric} try its failed entries again.")
    return count


def correct(user: User, metric: LiveMetric, label: str, higher_is_better: bool) -> None:
    """Change the label and the direction. The scores stay."""
    if label != metric.label:
        _check_label(metric, label)
    changed = copy(metric)
    changed.label, changed.higher_is_better = label, higher_is_better
    better = "higher" if higher_is_better else "lower"
    note = f"Corrected {metric}: it is called {label}, and {better} is better."
    _change_everywhere(user, metric, changed, _replacing(user, changed, note), note)


def score_again(user: User, metric: LiveMetric, ended_run: int) -> None:
    """Set the scores of this run aside, as for a new model. Earlier versions keep them."""
    if metric.run != ended_run:
        return
    changed = copy(metric)
    changed.run += 1
    note = f"Had all entries scored again by {metric}."
    _change_everywhere(user, metric, changed, _replacing(user, changed, note), note)


def make_official(user: User, metric: LiveMetric) -> None:
    def prepare(latest: Version, measure: Measure) -> Store | None:
        choice = MetricChoice.of(latest)
        official_first = replace(choice, names=[measure.name, *choice.names])
        return testset_settings.prepare_metrics(user, latest, official_first)

    _change_everywhere(user, metric, metric, prepare)


def remove(user: User, metric: LiveMetric) -> None:
    """Take the metric off every test set, and refuse its scorers until it is allowed again."""

    def prepare(latest: Version, measure: Measure) -> Store | None:
        choice = MetricChoice.of(latest)
        others = [name for name in choice.names if name != measure.name]
        if not others:
            raise InputError(
                f"{metric} is the only metric of {latest.test_set}. Add another in the test "
                "set's settings first."
            )
        return testset_settings.prepare_metrics(user, latest, replace(choice, names=others))

    changed = copy(metric)
    changed.removed = True
    _change_everywhere(user, metric, changed, prepare, f"Removed the live metric {metric}.")


@transaction.atomic
def allow_again(user: User, metric: LiveMetric) -> None:
    """Let the next scorer add the metric to the test sets that it was taken off."""
    locks.lock(metric.task)
    metric.refresh_from_db()
    taken_off = taken_off_from(metric)
    if metric.removed or taken_off:
        metric.joined.remove(*taken_off)
        metric.removed = False
        metric.save(update_fields=["removed"])
        audit.record(user, metric.task, f"Allowed scorers to add {metric} again.")


def taken_off_from(metric: LiveMetric) -> list[TestSet]:
    """Return the test sets that have had the metric and have it no longer."""
    joined = metric.joined(manager="objects").prefetch_related("versions")
    return [test_set for test_set in joined if not Live.measure_in(test_set.version, metric)]


def _test_sets(metric: LiveMetric) -> list[TestSet]:
    return list(TestSet.all_in(metric.task).prefetch_related("versions"))


def _check_label(metric: LiveMetric, label: str) -> None:
    enrolling.name_for(label)
    others = metric.task.live_metrics.exclude(pk=metric.pk)
    versions_with_it = [
        one.version for one in _test_sets(metric) if Live.measure_in(one.version, metric)
    ]
    is_live = any(enrolling.is_called(other, label) for other in others)
    if is_live or any(enrolling.has_namesake(one, metric.name, label) for one in versions_with_it):
        raise InputError(f"This task already has another metric called {label}.")


def _replacing(user: User, changed: LiveMetric, note: str) -> _Prepare:
    new = Live.measure_of(changed)

    def prepare(latest: Version, measure: Measure) -> Store | None:
        if signatures.signed(measure, None) == new:
            return None
        choice = MetricChoice.of(latest)
        choice = replace(choice, known={**choice.known, new.name: new})
        return corrections.prepare_version(user, latest, versions.whole(latest), choice, note)

    return prepare


def _change_everywhere(
    user: User, metric: LiveMetric, changed: LiveMetric, prepare: _Prepare, log_line: str = ""
) -> None:
    """Give each test set with the metric its next version and save `changed`, or do neither."""
    test_sets = _test_sets(metric)

    def prepare_one(latest: Version) -> Store:
        measure = Live.measure_in(latest, metric)
        store_version = prepare(latest, measure) if measure else None

        def store() -> None:
            if store_version:
                store_version()
            if latest.test_set == test_sets[-1]:  # This is the last step of the one transaction.
                _save(user, metric, changed, test_sets, log_line)

        return store

    if test_sets:
        new_versions.build_on_each(test_sets, prepare_one)
    else:
        _save(user, metric, changed, test_sets, log_line)


@transaction.atomic
def _save(
    user: User, metric: LiveMetric, changed: LiveMetric, test_sets: list[TestSet], log_line: str
) -> None:
    """Save `changed`, unless the metric has changed since it and these test sets were read."""
    locks.lock(metric.task)
    stored = _settings(LiveMetric.objects.get(pk=metric.pk))
    if stored == _settings(changed):
        return
    joined = metric.joined(manager="objects")
    if stored != _settings(metric) or joined.exclude(pk__in=[one.pk for one in test_sets]).exists():
        raise InputError(f"Nothing was changed, as {metric} has just changed. Try again.")
    changed.save()
    if changed.removed:
        changed.scorers.update(has_left=True)
    audit.record(user, metric.task, log_line)


def _settings(metric: LiveMetric) -> tuple[Measure, bool]:
    return Live.measure_of(metric), metric.removed
