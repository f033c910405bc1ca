"""Storing what a plan says, for all of its test sets or for none."""

from dataclasses import dataclass

import numpy as np
from django.core.exceptions import ValidationError

from leaderboard.evaluation import new_versions, rankings
from leaderboard.evaluation.kinds.outside import Outside, new_layer
from leaderboard.jobs.lease import Store
from leaderboard.models import OutsideScores, ScoresUpload, Submission, User, Version
from leaderboard.organizing import rated_entries
from leaderboard.organizing.corrections.applying import OvertakenError
from leaderboard.organizing.corrections.base import NoChangeError
from leaderboard.organizing.outside_scores import measures
from leaderboard.organizing.outside_scores.effects import MetricEffect, TestSetEffect
from leaderboard.organizing.outside_scores.matching import LONGEST_NAME
from leaderboard.organizing.outside_scores.plan import ScoresPlan
from leaderboard.rules import audit
from scoring.errors import InputError
from scoring.metrics.base import Statistics
from scoring.wording import listed

CHANGED_MEANWHILE = "Nothing was added, because the task has changed since this preview."

# One row can take 16 MB, and PostgreSQL limits a statement to 1 GB.
_ROWS_A_STATEMENT = 10


@dataclass(frozen=True)
class _NewLayer:
    row: OutsideScores
    new_entry: str = ""  # the name of its entry, if that is yet to be added


def store(user: User, plan: ScoresPlan) -> ScoresUpload | None:
    """Return the new upload, or None if only what is said about a metric has changed.

    An `OvertakenError` says that a test set is no longer as the plan found it.
    """
    if plan.refusals:
        raise InputError(plan.refusals[0])
    effects = {one.test_set.pk: one for one in plan.effects if one.changes_anything}
    if not effects:
        raise NoChangeError(plan.why_unchanged)
    test_sets = [effects[pk].test_set for pk in sorted(effects)]
    upload = ScoresUpload(task=test_sets[0].task, user=user, files=plan.files.names)
    new_versions.build_on_each(
        test_sets, lambda latest: _prepare(user, upload, effects[latest.test_set_id], latest)
    )
    return upload if upload.pk else None


def _prepare(user: User, upload: ScoresUpload, effect: TestSetEffect, latest: Version) -> Store:
    if (latest.pk, latest.measures) != (effect.version.pk, effect.version.measures):
        raise OvertakenError(CHANGED_MEANWHILE)
    store_measures = effect.measures_after().prepare_version(user)
    # Unchanged scores are stored too, so that they stay if the earlier upload is undone.
    layers = [layer for one in effect.metrics if effect.changes_scores for layer in _layers(one)]
    turned = [one.measure for one in effect.metrics if one.turns_direction]
    directions = {Outside(measure).key: measure.higher_is_better for measure in turned}

    def store_all() -> None:
        if layers:
            _store_layers(user, upload, effect, layers)
            measures.turn_in_all_versions(effect.test_set, directions)
        store_measures()
        measures.sign_anew(effect.test_set)
        rankings.request(effect.test_set)

    return store_all


def _layers(metric: MetricEffect) -> list[_NewLayer]:
    """Return a layer for each system, and an empty one for each entry that loses its scores."""
    higher_was_better = not metric.measure.higher_is_better if metric.turns_direction else None

    def row(entry_id: int | None, table: Statistics) -> OutsideScores:
        layer = new_layer(entry_id, Outside(metric.measure).key, table)
        layer.is_opaque, layer.higher_was_better = metric.replaces_all, higher_was_better
        return layer

    empty = np.zeros_like(metric.systems[0].table)
    layers = [_NewLayer(row(entry_id, empty)) for entry_id in metric.losing]
    for one in metric.systems:
        if entry := one.system.entry:
            layers.append(_NewLayer(row(entry.pk, one.table)))
        else:
            layers.append(_NewLayer(row(None, one.table), one.system.name))
    return layers


def _store_layers(
    user: User, upload: ScoresUpload, effect: TestSetEffect, layers: list[_NewLayer]
) -> None:
    test_set = effect.test_set
    stored_ids = set(test_set.submissions.values_list("pk", flat=True))
    if any(not one.new_entry and one.row.submission_id not in stored_ids for one in layers):
        raise OvertakenError(CHANGED_MEANWHILE)
    new_names = dict.fromkeys(layer.new_entry for layer in layers if layer.new_entry)
    added = {name: _add_entry(user, effect, name).pk for name in new_names}
    upload.added_entries += [pk for pk in added.values() if pk not in stored_ids]
    upload.save()
    for layer in layers:
        layer.row.upload = upload
        if layer.new_entry:
            layer.row.submission_id = added[layer.new_entry]
    OutsideScores.objects.bulk_create([layer.row for layer in layers], _ROWS_A_STATEMENT)
    audit.record(user, test_set, _event(upload, effect), public=audit.is_under_way(test_set.phase))


def _add_entry(user: User, effect: TestSetEffect, name: str) -> Submission:
    try:
        return rated_entries.add_without_output(user, effect.test_set, name)
    except ValidationError as error:
        cause = " ".join(error.messages)
        raise InputError(f"“{name[:LONGEST_NAME]}” cannot name an entry. {cause}") from None


def _event(upload: ScoresUpload, effect: TestSetEffect) -> str:
    """Return the log's line. It may be public, so it names no entry and no file."""
    labels = listed([metric.measure.label for metric in effect.metrics])
    if any(metric.replaces_all for metric in effect.metrics):
        return f"Replaced all scores by {labels}, in upload no. {upload.pk}."
    replaces_some = any(metric.replaced for metric in effect.metrics)
    done = "Added and replaced" if replaces_some else "Added"
    return f"{done} scores by {labels}, in upload no. {upload.pk}."
