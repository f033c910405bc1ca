"""Changing a test set's title and languages, its metrics, and how its systems are compared.

These functions check only the values that change.
A bad one raises ValidationError by field, or InputError.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import asdict, replace
from typing import Any

from leaderboard.evaluation import new_versions, rankings, versions
from leaderboard.evaluation.kinds import kind_of
from leaderboard.evaluation.metric_choice import MetricChoice
from leaderboard.jobs.lease import Store
from leaderboard.models import Measure, TestSet, User, Version
from leaderboard.models.validators import validate_fields, validate_seed
from leaderboard.organizing import corrections
from leaderboard.rules import audit, offered_metrics


def change(
    user: User,
    test_set: TestSet,
    details: Mapping[str, str],
    choose_metrics: Callable[[Version], MetricChoice],
    method_changes: Mapping[str, Any],
) -> None:
    """Change all of the settings, or none.

    `details` has values for some of `TestSet.DETAILS`, and `method_changes` for some fields of a
    `Method`. `choose_metrics` is given the latest version.
    """
    changed_details = _set_details(test_set, details)

    def prepare(latest: Version) -> Store:
        store_metrics = prepare_metrics(user, latest, choose_metrics(latest))

        def store() -> None:
            _store_details(user, test_set, changed_details)
            if store_metrics:
                store_metrics()
            _change_method(user, test_set, method_changes)

        return store

    new_versions.build_on_latest(test_set, prepare)


def prepare_metrics(user: User, latest: Version, metrics: MetricChoice) -> Store | None:
    """Prepare a version with these metrics, if one of them, their order or a signature differs."""
    in_use = {measure.name for measure in latest.measures}
    offered_metrics.require_offered(name for name in metrics.names if name not in in_use)
    measures = metrics.measures(versions.references(latest))
    if measures == latest.measures:
        return None
    note = _describe_change(latest.measures, measures)
    return corrections.prepare_version(user, latest, versions.whole(latest), metrics, note)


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


def _set_details(test_set: TestSet, details: Mapping[str, str]) -> dict[str, str]:
    """Put the details on the test set without saving it, and return those that changed."""
    changed = {name: value for name, value in details.items() if getattr(test_set, name) != value}
    for name, value in changed.items():
        setattr(test_set, name, value)
    validate_fields(test_set, changed)
    return changed


def _store_details(user: User, test_set: TestSet, changed: Mapping[str, str]) -> None:
    if not changed:
        return
    test_set.save(update_fields=list(changed))
    changes = [f"{name.replace('_', ' ')} to “{value}”" for name, value in changed.items()]
    audit.record(user, test_set, f"Changed {', '.join(changes)}.")


def _change_method(user: User, test_set: TestSet, method_changes: Mapping[str, Any]) -> None:
    test_set.refresh_from_db(fields=["method_options"])  # They may have changed before the lock.
    method = replace(test_set.method, **method_changes)
    before, after = asdict(test_set.method), asdict(method)
    changed = [name for name in after if after[name] != before[name]]
    if "seed" in changed:
        validate_seed(method.seed)
    test_set.method_options = after
    if changed:
        test_set.save(update_fields=["method_options"])
        changes = [f"{name} from {before[name]} to {after[name]}" for name in changed]
        public = audit.is_under_way(test_set.phase)
        audit.record(user, test_set, f"Changed {', '.join(changes)}.", public=public)
        rankings.request(test_set)
