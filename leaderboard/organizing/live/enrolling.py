"""Finding or making the metric that a scorer says it computes, and adding it to test sets."""

from collections.abc import Sequence
from dataclasses import dataclass

from django.db import transaction
from django.db.models import Exists, OuterRef
from django.utils.text import slugify

from leaderboard.evaluation import new_versions, rankings
from leaderboard.evaluation.kinds.live import Live
from leaderboard.models import LiveMetric, SeenScorer, Task, TestSet, User, Version
from leaderboard.rules import audit, locks, slugs
from scoring.errors import InputError
from scoring.inference import autorank_metric
from scoring.metrics import registry
from scoring.wording import listed

MOST_METRICS = 20
# A slug can be longer than its label, as some characters stand for several letters.
_LONGEST_SLUG = 90
_PAGE = "under Manage, Scorers"


@dataclass(frozen=True)
class Declaration:
    """What a scorer says about itself, each time that it asks for work."""

    process: str
    machine: str
    label: str
    higher_is_better: bool
    reads_source: bool
    references: str
    test_sets: Sequence[str]  # the slugs of those that it covers, or none for all of them
    # Its first request is checked more strictly. Later, organizers may change things around it.
    is_starting: bool


@dataclass(frozen=True)
class Enrolment:
    metric: LiveMetric
    test_sets: list[TestSet]  # that the scorer covers, whether or not they have the metric
    notes: list[str]  # on test sets that it cannot score now


def enrol(user: User, task: Task, declared: Declaration) -> Enrolment:
    """Return the scorer's metric, once it is on each test set that it has yet to join."""
    test_sets = covered(task, declared)
    metric = _agreeing_metric(task, declared)
    if metric is None or _to_join(metric, test_sets):
        with transaction.atomic():
            locks.lock(task)
            test_sets = covered(task, declared)
            metric = _agreeing_metric(task, declared) or _make(user, task, declared, test_sets)
            for test_set in _to_join(metric, test_sets):
                _join(user, test_set, metric)
    notes = [_why_not_scored(metric, test_set) for test_set in test_sets]
    return Enrolment(metric, test_sets, list(filter(None, notes)))


def covered(task: Task, declared: Declaration) -> list[TestSet]:
    """Return the scorer's test sets with their versions. No scorer learns of a hidden one."""
    without_text = task.test_sets.defer("meta", "origin", "example", "power")
    shown = list(without_text.prefetch_related("versions"))
    if not declared.test_sets:
        return shown
    named = {slug: slugs.find(shown, slug) for slug in declared.test_sets}
    unknown = [f"“{slug}”" for slug, test_set in named.items() if test_set is None]
    if unknown and declared.is_starting:
        raise InputError(f"This task shows no test set {listed(unknown, 'or')}.")
    return [test_set for test_set in shown if test_set in named.values()]


def name_for(label: str) -> str:
    """Return the name that a metric with this label has in addresses."""
    name = _slug(label)
    if not name or name in map(str.lower, [*registry.RESERVED, autorank_metric.NAME]):
        raise InputError(f"“{label}” cannot name a live metric. Try one like “COMET-22”.")
    # The site's own workers may compute a plug-in of that name too.
    return f"{name}-live" if name in registry.taken_names() else name


def is_called(metric: LiveMetric, label: str) -> bool:
    """Return whether the label means this metric, by its first label or by the one it has now."""
    slug = _slug(label)
    return metric.name in (slug, f"{slug}-live") or slug == _slug(metric.label)


def has_namesake(version: Version, name: str, label: str) -> bool:
    """Return whether a measure of the version, other than this live one, is called so."""
    return any(
        measure.name.lower() == name or measure.label.casefold() == label.casefold()
        for measure in version.measures
        if (measure.kind, measure.name) != (Live.name, name)
    )


def _slug(label: str) -> str:
    return slugify(label, allow_unicode=True)[:_LONGEST_SLUG]


def _find(task: Task, declared: Declaration) -> LiveMetric | None:
    """Return the metric that the scorer names. One that runs keeps its own, even if renamed."""
    seen = SeenScorer.objects.filter(metric=OuterRef("pk"), process=declared.process)
    candidates = list(task.live_metrics.annotate(knows_the_scorer=Exists(seen)))
    its_own = [one for one in candidates if one.knows_the_scorer and not declared.is_starting]
    named = [one for one in candidates if is_called(one, declared.label)]
    return next(iter(its_own + named), None)


def _agreeing_metric(task: Task, declared: Declaration) -> LiveMetric | None:
    """Return the metric as it is, or None if the scorer is free to define it. Refuse any other."""
    metric = _find(task, declared)
    if metric is None:
        return None
    if metric.removed:
        raise InputError(
            f"The organizers have removed {metric}. To have it back, allow it again {_PAGE}."
        )
    disagreement = _disagreement(metric, declared)
    if not disagreement:
        return metric
    if metric.joined(manager="objects").exists() or not declared.is_starting:
        raise InputError(disagreement)
    return None


def _disagreement(metric: LiveMetric, declared: Declaration) -> str:
    reads, would_read = what_it_reads(metric), what_it_reads(declared)
    if reads != would_read:
        return (
            f"{metric} reads {reads}, but this scorer reads {would_read}. Give it another --name. "
            f"To use this name for it, remove {metric} {_PAGE}, and then allow it again."
        )
    # The direction changes no score, so a scorer that runs may go on after its correction.
    if declared.is_starting and metric.higher_is_better != declared.higher_is_better:
        stored, told = ("higher", "lower") if metric.higher_is_better else ("lower", "higher")
        return (
            f"For {metric} {stored} is better, but this scorer says that {told} is. Check "
            f"--lower-is-better, or correct the direction {_PAGE}."
        )
    return ""


def what_it_reads(metric: LiveMetric | Declaration) -> str:
    source = "the source" if metric.reads_source else "no source"
    return f"{source} and {LiveMetric.ReferencesRead(metric.references).label}"


def _make(user: User, task: Task, declared: Declaration, test_sets: list[TestSet]) -> LiveMetric:
    """Save the metric as it is declared, perhaps in the place of one that is on no test set."""
    metric = _find(task, declared)
    if metric is None:
        if task.live_metrics.count() >= MOST_METRICS:
            raise InputError(f"A task can have {MOST_METRICS} live metrics, with removed ones.")
        metric = LiveMetric(task=task, name=name_for(declared.label))
    elif what_it_reads(metric) != what_it_reads(declared):
        metric.run += 1
    for test_set in test_sets:
        if has_namesake(test_set.version, metric.name, declared.label):
            raise InputError(
                f"{test_set.slug} already has a metric called {declared.label}. "
                "Give this one another --name."
            )
    metric.label, metric.higher_is_better = declared.label, declared.higher_is_better
    metric.reads_source, metric.references = declared.reads_source, declared.references
    metric.save()
    audit.record(user, task, f"Started a scorer for the new metric {metric}.")
    return metric


def _to_join(metric: LiveMetric, test_sets: list[TestSet]) -> list[TestSet]:
    joined = set(metric.joined.values_list("pk", flat=True))
    return [
        test_set
        for test_set in test_sets
        if test_set.pk not in joined
        and not has_namesake(test_set.version, metric.name, metric.label)
        and not _lacks_source_text(test_set.version, metric)
    ]


def _lacks_source_text(version: Version, metric: LiveMetric) -> bool:
    return metric.reads_source and not version.has_source_text


def _join(user: User, test_set: TestSet, metric: LiveMetric) -> None:
    locks.lock(test_set)
    metric.joined.add(test_set)
    if Live.measure_in(test_set.version, metric) is None:
        new_versions.add_measures(test_set.version, [Live.measure_of(metric)])
        text = f"Added {metric}, which a scorer computes."
        audit.record(user, test_set, text)
        rankings.request(test_set)


def _why_not_scored(metric: LiveMetric, test_set: TestSet) -> str:
    version = test_set.version
    if measure := Live.measure_in(version, metric):
        can_rank = Live(measure).can_rank(version)
        return "" if can_rank else f"{test_set.slug} has no reference yet, which {metric} needs."
    if _lacks_source_text(version, metric):
        return f"{test_set.slug} is left out, as it has no source text, which {metric} reads."
    if has_namesake(version, metric.name, metric.label):
        return f"{test_set.slug} is left out, as it has another metric called {metric}."
    return f"{test_set.slug} is left out, as the organizers have taken {metric} off it."
