"""Changing a test set's title and languages, its metrics, and how its systems are compared.

These functions check only the values that change.
A bad one raises ValidationError by field, or InputError.
"""

from collections.abc import Mapping, Sequence
from dataclasses import asdict

from django.db import transaction

from leaderboard.evaluation import new_versions, rankings, versions
from leaderboard.evaluation.kinds import kind_of
from leaderboard.evaluation.metric_choice import MetricChoice
from leaderboard.models import Measure, TestSet, User, Version
from leaderboard.models.validators import validate_fields, validate_seed
from leaderboard.organizing import corrections
from leaderboard.rules import audit, locks, offered_metrics
from scoring.inference import Method


@transaction.atomic
def change(
    user: User, test_set: TestSet, details: Mapping[str, str], metrics: MetricChoice, method: Method
) -> None:
    """Change all of the settings, or none. `details` has values for some of `TestSet.DETAILS`."""
    _change_details(user, test_set, details)
    change_metrics(user, test_set, metrics)
    _change_method(user, test_set, method)


@transaction.atomic
def change_metrics(user: User, test_set: TestSet, metrics: MetricChoice) -> Version:
    """Return the latest version. It is new if a metric, their order or a signature differs."""
    latest = new_versions.lock_latest(test_set)
    in_use = {measure.name for measure in latest.measures}
    offered_metrics.require_offered(name for name in metrics.names if name not in in_use)
    measures = metrics.measures(versions.references(latest))
    if measures == latest.measures:
        return latest
    note = _describe_change(latest.measures, measures)
    return corrections.add_version(user, test_set, versions.whole(latest), metrics, note)


def _describe_change(before: Sequence[Measure], after: Sequence[Measure]) -> str:
    old = {measure.name: measure for measure in before}
    new = {measure.name: measure for measure in after}
    sentences = [f"Added {measure.label}." for measure in after if measure.name not in old]
    sentences += [f"Removed {measure.label}." for measure in before if measure.name not in new]
    for measure in after:
        if measure.name in old and measure != old[measure.name]:
            sentences.append(kind_of(measure).change_note())
    if after[0].name != before[0].name:
        sentences.append(f"Made {after[0].label} the official metric.")
    return " ".join(sentences) or "Put the metrics in another order."


def _change_details(user: User, test_set: TestSet, details: Mapping[str, str]) -> None:
    changed = {name: value for name, value in details.items() if getattr(test_set, name) != value}
    if not changed:
        return
    for name, value in changed.items():
        setattr(test_set, name, value)
    validate_fields(test_set, changed)
    test_set.save(update_fields=list(changed))
    changes = [f"{name.replace('_', ' ')} to “{value}”" for name, value in changed.items()]
    audit.record(user, test_set, f"Changed {', '.join(changes)}.")


def _change_method(user: User, test_set: TestSet, method: Method) -> None:
    before, after = asdict(locks.lock(test_set).method), asdict(method)
    changed = [name for name in after if after[name] != before[name]]
    if "seed" in changed:
        validate_seed(method.seed)
    test_set.method_options = after
    if changed:
        test_set.save(update_fields=["method_options"])
        changes = [f"{name} from {before[name]} to {after[name]}" for name in changed]
        public = audit.is_under_way(test_set.task)
        audit.record(user, test_set, f"Changed {', '.join(changes)}.", public=public)
        rankings.request(test_set)
