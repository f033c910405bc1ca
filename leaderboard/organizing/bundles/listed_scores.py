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
from scoring.formats.scores.ratings import read_ratings
from scoring.metrics.base import Statistics
from scoring.metrics.mean import Mean, to_statistics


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
    ratings = read_ratings(file, limits=settings.LIMITS)
    if unknown := [system for system in ratings.scores if system not in baseline_of]:
        raise InputError(f"{ratings.label}: no baseline is called {some_of(unknown)}.")
    places = ratings.places(text.size, None if scores.by_number else text.ids)
    tables = {
        baseline_of[system]: to_statistics(by_segment, places, text.size)
        for system, by_segment in ratings.scores.items()
    }
    if len(tables) < len(ratings.scores):
        raise InputError(f"{ratings.label} names a baseline both by its name and by its file.")
    return BaselineScores(metric_of(scores), tables)
