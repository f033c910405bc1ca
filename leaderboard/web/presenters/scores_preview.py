"""The preview of an upload of scores: for each test set, how it was read and who gets what."""

from collections.abc import Callable
from dataclasses import dataclass

from leaderboard.models import Measure, TestSet
from leaderboard.organizing.outside_scores import remarks
from leaderboard.organizing.outside_scores.effects import MetricEffect, SystemEffect, TestSetEffect
from leaderboard.organizing.outside_scores.matching import LONGEST_NAME, NamedSystem
from leaderboard.organizing.outside_scores.plan import ScoresPlan
from leaderboard.web.presenters import wording
from scoring.wording import decimals, listed

_MOST_ROWS = 200


@dataclass(frozen=True)
class MeanCell:
    mean: str
    counts: str


@dataclass(frozen=True)
class MeansRow:
    name: str
    detail: str
    cells: list[MeanCell | None]


@dataclass(frozen=True)
class ScoresSection:
    test_set: TestSet
    measures: list[Measure]
    changes: list[str]
    readings: list[str]
    warnings: list[str]
    rows: list[MeansRow]
    more_rows: int


@dataclass(frozen=True)
class ScoresPreviewPage:
    files: str
    faults: list[str]
    warnings: list[str]
    has_questions: bool
    can_confirm: bool
    why_unchanged: str
    sections: list[ScoresSection]
    digest: str


def present(plan: ScoresPlan) -> ScoresPreviewPage:
    is_unchanged = not plan.refusals and not plan.changes_anything
    return ScoresPreviewPage(
        files=plan.files.names,
        faults=plan.faults,
        warnings=remarks.of_upload(plan),
        has_questions=bool(plan.questions),
        can_confirm=_can_confirm(plan) and not is_unchanged,
        why_unchanged=plan.why_unchanged if is_unchanged else "",
        sections=[_section(effect) for effect in plan.effects],
        digest=plan.digest,
    )


def _can_confirm(plan: ScoresPlan) -> bool:
    """Return whether all numbers are on the page. Only a metric's name or direction may be open."""
    names = (system for effect in plan.effects for system in effect.systems.values())
    is_open = any(one.refusal for one in names) or any(one.refusal for one in plan.routes)
    return not (plan.faults or plan.placer.doubts or is_open)


def _section(effect: TestSetEffect) -> ScoresSection:
    rows = _rows(effect)
    warnings = [
        *_for_all_metrics(effect, remarks.dropped),
        *_for_all_metrics(effect, remarks.warnings),
        *remarks.of_test_set(effect),
    ]
    if note := effect.measures_after().version_note:
        warnings.insert(0, f"This makes version {effect.version.number + 1}: {note}")
    return ScoresSection(
        effect.test_set,
        measures=[metric.measure for metric in effect.metrics],
        changes=_for_all_metrics(
            effect, lambda metric: [remarks.changes(metric)], always_named=True
        ),
        readings=_for_all_metrics(effect, remarks.readings),
        warnings=warnings,
        rows=rows[:_MOST_ROWS],
        more_rows=max(0, len(rows) - _MOST_ROWS),
    )


def _for_all_metrics(
    effect: TestSetEffect, about: Callable[[MetricEffect], list[str]], always_named: bool = False
) -> list[str]:
    """Return each sentence once. One that does not hold for all metrics says for which."""
    labels_by_sentence: dict[str, list[str]] = {}
    for metric in effect.placed:
        for sentence in about(metric):
            labels_by_sentence.setdefault(sentence, []).append(metric.measure.label)
    sentences = []
    for sentence, labels in labels_by_sentence.items():
        is_named = always_named or len(labels) < len(effect.placed)
        sentences.append(f"{listed(labels)}: {sentence}" if is_named else sentence)
    return sentences


def _rows(effect: TestSetEffect) -> list[MeansRow]:
    """Return a row for each entry, the best by the first metric first."""
    rows: dict[int | str, MeansRow] = {}
    for column, metric in enumerate(effect.metrics):
        means = [(effect.mean(metric, one), one) for one in metric.systems]
        places = decimals(mean for mean, _ in means if mean is not None)
        sign = -1 if metric.measure.higher_is_better else 1
        for mean, one in sorted(means, key=lambda pair: (pair[0] is None, sign * (pair[0] or 0))):
            if one.system.target not in rows:
                rows[one.system.target] = _empty_row(one.system, len(effect.metrics))
            shown = "only dropped segments" if mean is None else wording.fixed(mean, places)
            rows[one.system.target].cells[column] = MeanCell(shown, _counts(one))
    return list(rows.values())


def _empty_row(system: NamedSystem, columns: int) -> MeansRow:
    name, entry = system.name[:LONGEST_NAME], system.entry
    if entry is None:
        return MeansRow(name, "new, only rated", [None] * columns)
    detail = str(entry.team) if name == entry.name else f"{entry.team}, “{name}” in the files"
    return MeansRow(entry.name, detail, [None] * columns)


def _counts(one: SystemEffect) -> str:
    counts = {"new": one.new, "replaced": one.replaced, "removed": one.removed}
    return ", ".join(f"{count:,} {what}" for what, count in counts.items() if count) or "unchanged"
