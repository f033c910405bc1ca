"""Finding the baselines and the segments that a bundle's outside scores are for."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np
from django.conf import settings

from leaderboard.evaluation.kinds.outside import Outside
from leaderboard.models import Submission, TestSet
from leaderboard.models.names import fold_name
from leaderboard.models.validators import max_length_of
from leaderboard.organizing import outside_scores
from leaderboard.organizing.bundles.faults import Faults
from leaderboard.organizing.bundles.listed_scores import ADD, REFUSE
from leaderboard.organizing.bundles.listed_test_sets import ListedBaseline, ListedTestSet
from leaderboard.organizing.bundles.score_files import ChosenScores
from leaderboard.organizing.outside_scores.placing import MOST_FULL_SYSTEMS
from leaderboard.organizing.outside_scores.plan import MOST_NEW_ENTRIES
from scoring import formats
from scoring.errors import InputError
from scoring.formats.common.messages import listed as some_of
from scoring.formats.common.messages import shown
from scoring.formats.scores import (
    PlacedScores,
    SegmentLayout,
    UnclearNumberingError,
    describe_dropped,
    doubt_about_direction,
)
from scoring.metrics.base import Statistics
from scoring.metrics.mean import Mean, has_score
from scoring.tables.text import for_csv


@dataclass(frozen=True)
class BaselineScores:
    metric: Mean
    tables: dict[str, Statistics]  # by the baseline's name


@dataclass
class ScoresOfTestSet:
    metrics: list[BaselineScores] = field(default_factory=list)
    added: list[str] = field(default_factory=list)  # the systems that become entries only rated
    warnings: list[str] = field(default_factory=list)

    def are_stored_in(self, test_set: TestSet) -> bool:
        """Return whether the test set has just these scores by each of these metrics."""
        measures = {one.name: one for one in outside_scores.uploaded(test_set.version)}
        names = dict(test_set.submissions.values_list("pk", "name"))
        for scores in self.metrics:
            measure = measures.get(scores.metric.name)
            if measure is None or measure.higher_is_better != scores.metric.higher_is_better:
                return False
            layered = Outside(measure).whole_tables(test_set.pk)
            stored = {names.get(pk, ""): table for pk, table in layered if has_score(table).any()}
            if stored.keys() != scores.tables.keys():
                return False
            if not all(np.array_equal(stored[name], scores.tables[name]) for name in stored):
                return False
        return True


def place_all(
    chosen: Sequence[ChosenScores], listed: ListedTestSet, text: formats.TestSetText, faults: Faults
) -> ScoresOfTestSet:
    """Return each baseline's statistics by each metric."""
    found, names = ScoresOfTestSet(), _BaselineNames(listed.baselines)
    most_rows = MOST_FULL_SYSTEMS * settings.LIMITS.segments
    if text.size * sum(len(one.score_set.systems) for one in chosen) > most_rows:
        problem = f"The systems times the metrics times the segments may come to {most_rows:,}."
        faults.add(f"{listed.place}, outside_scores", problem)
        return found
    # A system that one file adds is a baseline for all the others.
    for scores in (one for one in chosen if one.listed.unknown == ADD):
        with faults.at(scores.listed.place):
            names.add_unknown(list(scores.score_set.systems))
    for scores in chosen:
        with faults.at(scores.listed.place):
            placed = _placed(scores, text)
            found.metrics.append(BaselineScores(scores.metric, _by_baseline(scores, placed, names)))
            found.warnings += _remarks(scores, placed, names)
    found.added, found.warnings = names.added, list(dict.fromkeys(found.warnings))
    return found


class _BaselineNames:
    """A file may call a baseline by the path of its output, or by its name in any letter case."""

    def __init__(self, baselines: Sequence[ListedBaseline]) -> None:
        self.added: list[str] = []
        self._by_folded = {fold_name(one.name): one.name for one in baselines}
        exact = {one.name: one.name for one in baselines}
        exact |= {one.file: one.name for one in baselines if one.file}
        self._exact = {for_csv(written): name for written, name in exact.items()} | exact

    def find(self, system: str) -> str | None:
        return self._exact.get(system) or self._by_folded.get(fold_name(system))

    def add_unknown(self, systems: Sequence[str]) -> None:
        longest = max_length_of(Submission, "name")
        for system in systems:
            if self.find(system):
                continue
            if longest and len(system) > longest:
                raise InputError(f"“{shown(system, 60)}” is too long to name an entry.")
            if len(self.added) == MOST_NEW_ENTRIES:
                raise InputError(f"Scores can add {MOST_NEW_ENTRIES} entries at most.")
            self.added.append(system)
            self._by_folded[fold_name(system)] = system


def _placed(scores: ChosenScores, text: formats.TestSetText) -> PlacedScores:
    ids = None if scores.listed.by_number else text.ids
    layout = SegmentLayout(text.size, ids, text.documents, text.domains)
    try:
        return scores.score_set.place(layout, scores.listed.first_segment)
    except UnclearNumberingError as error:
        raise InputError(f"{error.doubt} Write first_segment = 0 or 1.") from None


def _by_baseline(
    scores: ChosenScores, placed: PlacedScores, names: _BaselineNames
) -> dict[str, Statistics]:
    label = scores.score_set.label
    unknown = [system for system in placed.tables if not names.find(system)]
    if unknown and scores.listed.unknown == REFUSE:
        raise InputError(
            f"{label}: no baseline is called {some_of(unknown)}. Correct the names, or write "
            'unknown = "skip" to leave them out, or "add" to have them only rated.'
        )
    system_of: dict[str, str] = {}
    for system in placed.tables:
        name = names.find(system)
        if name and (first := system_of.setdefault(name, system)) != system:
            raise InputError(f"{label}: “{shown(first)}” and “{shown(system)}” are one baseline.")
    if not system_of:
        raise InputError(f"{label} has no score for any baseline of this test set.")
    return {name: placed.tables[system] for name, system in system_of.items()}


def _remarks(scores: ChosenScores, placed: PlacedScores, names: _BaselineNames) -> list[str]:
    """Return what was left out of the scores, and what is doubtful about them."""
    score_set, metric = scores.score_set, scores.metric
    remarks = [*score_set.warnings, *placed.warnings]
    if dropped := describe_dropped([*score_set.dropped, *placed.dropped]):
        remarks.append(f"{metric.label}: {dropped}")
    if skipped := [system for system in placed.tables if not names.find(system)]:
        remarks.append(f"{score_set.label}: left out {some_of(skipped)}.")
    tables = placed.tables.values()
    remarks.append(doubt_about_direction(metric.label, tables, metric.higher_is_better))
    return list(filter(None, remarks))
