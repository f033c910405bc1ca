"""What an organizer should know about an upload, in sentences for a preview or a reply."""

from collections.abc import Iterable, Iterator, Sequence

from leaderboard.organizing.outside_scores.effects import MetricEffect, TestSetEffect
from leaderboard.organizing.outside_scores.matching import LONGEST_NAME
from leaderboard.organizing.outside_scores.plan import ScoresPlan
from scoring.formats.scores import describe_dropped, doubt_about_direction
from scoring.wording import counted, listed

_MOST_NAMES = 20


def of_upload(plan: ScoresPlan) -> list[str]:
    """Return the warnings that are about no single test set."""
    sentences = list(plan.files.content.readings)
    if pairs := [one.lang_pair for one in plan.routes if not one.fitting and not one.test_set]:
        sentences.append(f"Left out, as no test set has these languages: {_listed(pairs)}.")
    if skipped := [name for name in plan.files.metrics if plan.answer_for(name).skip]:
        names = _listed(name or "the unnamed metric" for name in skipped)
        sentences.append(f"The scores by {names} are left out.")
    return sentences


def of_test_set(effect: TestSetEffect) -> list[str]:
    """Return who is left out, and who stays without scores."""
    sentences = []
    left_out = [system for system in effect.systems.values() if system.is_left_out]
    if unknown := [system.name for system in left_out if not system.candidates]:
        sentences.append(f"Left out, as they are not on the board: {_listed(unknown)}.")
    if others := [system.name for system in left_out if system.candidates]:
        sentences.append(f"Left out, as you chose: {_listed(others)}.")
    labels_by_names: dict[str, list[str]] = {}
    for metric in effect.metrics:
        if names := _listed(entry.name for entry in effect.without_scores(metric)):
            labels_by_names.setdefault(names, []).append(metric.measure.label)
    for names, labels in labels_by_names.items():
        which = f" by {listed(labels)}" if len(labels) < len(effect.metrics) else ""
        sentences.append(f"Without scores{which}: {names}.")
    return sentences


def readings(metric: MetricEffect) -> list[str]:
    """Return how the files were read and numbered."""
    return [*metric.score_set.readings, metric.placed.numbering]


def dropped(metric: MetricEffect) -> list[str]:
    """Return how many rows were dropped, and why."""
    sentence = describe_dropped([*metric.score_set.dropped, *metric.placed.dropped])
    return [sentence] if sentence else []


def warnings(metric: MetricEffect) -> list[str]:
    found = [*metric.score_set.warnings, *metric.placed.warnings, direction_doubt(metric)]
    return list(dict.fromkeys(filter(None, found)))


def direction_doubt(metric: MetricEffect) -> str:
    """Return a warning if the metric's name suggests the other direction."""
    measure, tables = metric.measure, metric.placed.tables.values()
    return doubt_about_direction(measure.label, tables, measure.higher_is_better)


def changes(metric: MetricEffect) -> str:
    """Return how many scores are new, and what becomes of the earlier ones."""
    if not metric.systems:
        return "No entry gets these scores."
    entries = f"{len(metric.systems):,} {'entry' if len(metric.systems) == 1 else 'entries'}"
    sentence = (
        f"{counted(metric.new, 'new score')} and {metric.replaced:,} replaced, for {entries}."
    )
    if metric.unchanged:
        sentence += f" Already there: {metric.unchanged:,}."
    if metric.removed or metric.losing:
        return f"{sentence} All other earlier scores are removed."
    return sentence


def saved(labels: Sequence[str]) -> str:
    return f"The scores by {listed(labels)} are saved."


def after_storing(plan: ScoresPlan) -> list[str]:
    """Return all warnings, for a sender who has seen no preview."""
    sentences = of_upload(plan)
    for effect in plan.effects:
        start = f"{effect.test_set}: " if len(plan.effects) > 1 else ""
        sentences += [start + sentence for sentence in _all_about(effect)]
    return list(dict.fromkeys(sentences))


def _all_about(effect: TestSetEffect) -> Iterator[str]:
    for metric in effect.metrics:
        yield from dropped(metric)
        yield from warnings(metric)
    yield from of_test_set(effect)


def _listed(names: Iterable[str]) -> str:
    return listed([name[:LONGEST_NAME] for name in names], most=_MOST_NAMES)
