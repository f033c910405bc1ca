"""The outside scores that a bundle has for a test set's baselines."""

from collections.abc import Mapping
from dataclasses import dataclass

from django.conf import settings

from leaderboard.organizing.bundles.faults import Faults
from leaderboard.organizing.bundles.files import BundleFiles
from leaderboard.organizing.bundles.listed_test_sets import ListedScores, ListedTestSet
from scoring import formats
from scoring.errors import InputError
from scoring.formats.common.messages import listed as some_of
from scoring.formats.scores import SegmentLayout, read_scores
from scoring.metrics.base import Statistics
from scoring.metrics.mean import Mean


@dataclass(frozen=True)
class BaselineScores:
    metric: Mean
    tables: dict[str, Statistics]  # by the baseline's name


def metric_of(scores: ListedScores) -> Mean:
    return Mean(scores.name, scores.label, scores.higher_is_better)


def read_all(
    listed: ListedTestSet, text: formats.TestSetText, files: BundleFiles, faults: Faults
) -> list[BaselineScores]:
    """Read each table. It names a baseline by the path of its file, or by its name."""
    baseline_of = {baseline.name: baseline.name for baseline in listed.baselines}
    baseline_of |= {baseline.file: baseline.name for baseline in listed.baselines}
    found = []
    for scores in listed.outside_scores:
        if scores.file:
            with faults.at(scores.place):
                found.append(_read(scores, files.get(scores.file), text, baseline_of))
    return found


def _read(
    scores: ListedScores,
    file: formats.File,
    text: formats.TestSetText,
    baseline_of: Mapping[str, str],
) -> BaselineScores:
    ratings, *others = read_scores([file], limits=settings.LIMITS).sets
    if others:
        raise InputError(f"{ratings.label} holds several metrics or language pairs, not one.")
    if unknown := [system for system in ratings.systems if system not in baseline_of]:
        raise InputError(f"{ratings.label}: no baseline is called {some_of(unknown)}.")
    ids = None if scores.by_number else text.ids
    placed = ratings.place(SegmentLayout(text.size, ids, text.documents, text.domains))
    tables = {baseline_of[system]: table for system, table in placed.tables.items()}
    if len(tables) < len(placed.tables):
        raise InputError(f"{ratings.label} names a baseline both by its name and by its file.")
    return BaselineScores(metric_of(scores), tables)
