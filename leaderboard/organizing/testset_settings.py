"""Changing a test set's address, title, languages, phase and metrics, and its method.

These functions check only the values that change.
A bad one raises ValidationError by field, or InputError.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import asdict, replace
from typing import Any

from django.core.exceptions import ValidationError

from leaderboard.evaluation import new_versions, rankings, script_warnings, versions
from leaderboard.evaluation.kinds import kind_of
from leaderboard.evaluation.metric_choice import DEFAULT_METRICS, MetricChoice
from leaderboard.jobs import queue
from leaderboard.jobs.lease import Store
from leaderboard.models import Job, Measure, Phase, TestSet, User, Version
from leaderboard.models.validators import validate_fields, validate_seed
from leaderboard.organizing import corrections, phases
from leaderboard.organizing.corrections.metrics import describe_choice
from leaderboard.rules import audit, offered_metrics, slugs
from scoring.errors import InputError
from scoring.formats import speech
from scoring.inference import Method
from scoring.inference.averaging import require_domains

ChooseMetrics = Callable[[Version], MetricChoice]

_NO_DOMAINS = "Add them first, under Corrections, as “Document ids and domains”."


def change(
    user: User,
    test_set: TestSet,
    details: Mapping[str, str],
    choose_metrics: ChooseMetrics,
    method_changes: Mapping[str, Any],
    *,
    phase: Phase | None = None,
    others: Sequence[TestSet] = (),
) -> None:
    """Change all of the settings, or none.

    `details` has values for the slug or some of `TestSet.DETAILS`, and `method_changes` for some
    fields of a `Method`. `choose_metrics` is given the latest version. The test set moves to
    `phase`, and the `others` get its metrics and the same changes to the method.
    """
    changed_details = _set_details(test_set, details)

    def as_for_this_one(latest: Version) -> MetricChoice:
        chosen = choose_metrics(test_set.version)
        carried = _carried_over(chosen, latest)
        # Test sets of speech and of text may share their metrics, so only a change of this spreads.
        is_switched = chosen.resegment != bool(test_set.version.resegment)
        return replace(carried, resegment=chosen.resegment) if is_switched else carried

    def prepare(latest: Version) -> Store:
        if latest.test_set != test_set:
            return _prepare_one_of_many(user, latest, as_for_this_one, method_changes)
        store_scoring = _prepare_scoring(user, latest, choose_metrics(latest), method_changes)
        store_warnings = _prepare_warnings(latest) if "target_lang" in changed_details else None

        def store() -> None:
            store_scoring()
            if store_warnings:
                store_warnings()
            if phase:
                phases.move_test_set(user, test_set, phase)
            _store_details(user, test_set, changed_details)

        return store

    # This one goes last. It may take the overall job's row, which a worker takes after a ranking's.
    new_versions.build_on_each([*others, test_set], prepare)


def change_all(
    user: User,
    test_sets: Sequence[TestSet],
    choose_metrics: ChooseMetrics,
    method_changes: Mapping[str, Any],
) -> None:
    """Change the metrics and the method of all these test sets, or of none.

    Each keeps the outside scores that were uploaded for it.
    """
    if not test_sets:
        raise InputError("There is no test set to change.")

    def choose(latest: Version) -> MetricChoice:
        return _keeping_outside_scores(choose_metrics(latest), latest)

    new_versions.build_on_each(
        test_sets, lambda latest: _prepare_one_of_many(user, latest, choose, method_changes)
    )


def to_start_from(test_set: TestSet) -> MetricChoice:
    """Return those of the test set's metrics that a new test set can have too.

    AutoRank is among them if all the metrics that it combines are.
    """
    version = test_set.version
    computed = [one.name for one in version.measures if kind_of(one).has_scoring_job]
    offered = set(filter(offered_metrics.is_offered, computed))
    kept = {one.name: one for one in version.measures if offered >= set(one.parts or [one.name])}
    has_autorank = any(measure.parts for measure in kept.values())
    names = list(kept) or list(DEFAULT_METRICS)
    known = kept if has_autorank else {}
    return MetricChoice(names, version.options, known, resegment=bool(version.resegment))


def _carried_over(metrics: MetricChoice, latest: Version) -> MetricChoice:
    """Return one test set's metrics as they suit another, which has its own language."""
    own = MetricChoice.of(latest)
    lacking = {
        name
        for name, measure in metrics.known.items()
        if _is_from_outside(measure) and name not in own.known
    }
    names = [name for name in metrics.names if name not in lacking]
    options = replace(metrics.options, lang=own.options.lang)
    carried = replace(own, names=names, options=options)
    if metrics.autorank_parts:
        carried = carried.with_autorank(metrics.autorank_parts)
    return _keeping_outside_scores(carried, latest)


def _is_from_outside(measure: Measure) -> bool:
    """Return whether the measure has scores of its own that no worker could compute again."""
    return not kind_of(measure).has_scoring_job and not measure.parts


def _keeping_outside_scores(metrics: MetricChoice, latest: Version) -> MetricChoice:
    """Add the version's outside scores that the choice does not name. An official one stays so."""
    names = list(metrics.names)
    for place, measure in enumerate(latest.measures):
        if _is_from_outside(measure) and measure.name not in names:
            names.insert(0 if place == 0 else len(names), measure.name)
    return replace(metrics, names=names)


def _prepare_one_of_many(
    user: User, latest: Version, choose_metrics: ChooseMetrics, method_changes: Mapping[str, Any]
) -> Store:
    try:
        return _prepare_scoring(user, latest, choose_metrics(latest), method_changes)
    except InputError as error:
        raise InputError(f"Nothing was changed, because of “{latest.test_set}”: {error}") from None


def _prepare_scoring(
    user: User, latest: Version, metrics: MetricChoice, method_changes: Mapping[str, Any]
) -> Store:
    if latest.test_set.method.average != "domains" and method_changes.get("average") == "domains":
        require_domains(versions.domains(latest), Method(average="domains"), _NO_DOMAINS)
    store_metrics = prepare_metrics(user, latest, metrics)

    def store() -> None:
        if store_metrics:
            store_metrics()
        _change_method(user, latest.test_set, method_changes)

    return store


def prepare_metrics(user: User, latest: Version, metrics: MetricChoice) -> Store | None:
    """Prepare a version with these metrics, if one of them, their order or a signature differs."""
    in_use = {measure.name for measure in latest.measures}
    offered_metrics.require_offered(name for name in metrics.names if name not in in_use)
    measures = metrics.measures(versions.references(latest))
    note = describe_choice(latest, measures, resegment=metrics.resegment)
    if not note:
        return None
    text = versions.whole(latest)
    if metrics.resegment and not latest.resegment and text.audio:
        by_talk = speech.for_resegmenting(text)
        if by_talk.documents != text.documents:
            text, note = by_talk, f"{note} Made each recording a document."
    return corrections.prepare_version(user, latest, text, metrics, note)


def _prepare_warnings(latest: Version) -> Store:
    """Prepare the version's warnings for a new language. A worker redoes those of the entries."""
    warnings = script_warnings.for_version(latest, latest.test_set.target_lang)

    def store() -> None:
        rankings.request_with_screening(latest.test_set)
        latest.warnings = warnings
        latest.save(update_fields=["warnings"])
        latest.test_set.reload_history()

    return store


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
    if "slug" in changed:
        _take_address(user, test_set)
    test_set.save(update_fields=list(changed))
    others = {name.replace("_", " "): value for name, value in changed.items() if name != "slug"}
    if changes := [f"{name} to “{value}”" for name, value in others.items()]:
        audit.record(user, test_set, f"Changed {', '.join(changes)}.")
    if "title" in changed or "slug" in changed:  # The overall tables name their columns by these.
        queue.request(Job.Kind.OVERALL, test_set.task_id)


def _take_address(user: User, test_set: TestSet) -> None:
    if slugs.is_taken(test_set):
        raise ValidationError({"slug": "Another test set of this task has this address."})
    former_slug = TestSet.objects.values_list("slug", flat=True).get(pk=test_set.pk)
    if former_slug != test_set.slug:
        slugs.take_over(test_set, former_slug)
        audit.record(user, test_set, f"Changed the address from {former_slug} to {test_set.slug}.")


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
