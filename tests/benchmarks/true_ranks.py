"""Trials that count how often a ranking is right about the best system and about each rank.

Every trial lists its systems in their true order, best first, and resamples documents.
"""

from dataclasses import dataclass

import numpy as np

from tests.benchmarks.trials import distinct_systems, draw, equal_systems, rank


@dataclass(frozen=True)
class RankRates:
    """Each rate is a percentage of the trials."""

    best_unbeaten: float
    all_unbeaten: float
    average_range: float  # One system's range holds its true rank, averaged over the systems.
    worst_range: float  # The same, for the system whose range misses most often.
    all_ranges: float  # Every range of the ranking holds its system's true rank.


def of_real_systems(board, trials, method):
    """Return the rates on test sets of the real one's size, drawn from it with replacement.

    The real test set is thus the population, and the order of its scores is the truth.
    """
    generator = np.random.default_rng(4)
    systems = board.statistics[distinct_systems(board)]
    true_scores = board.metric.score(systems.sum(axis=1))
    systems = systems[np.argsort(-true_scores)]
    document_count = board.documents.max() + 1
    ranges = []
    for _ in range(trials):
        segments, documents = draw(board, generator, "document", document_count)
        ranking = rank(board, systems[:, segments], documents.tolist(), method, generator)
        ranges.append(ranges_in_true_order(ranking))
    return count_rates(ranges)


def of_equal_systems(board, trials, method, count):
    """Return the rates among `count` equal systems.

    Their numbers, which owe nothing to their scores, stand for their true order. It is as if each
    were better than the next by a gap too small to measure.
    """
    generator = np.random.default_rng(5)
    ranges = []
    for _ in range(trials):
        systems, documents = equal_systems(board, generator, count, "document")
        ranges.append(ranges_in_true_order(rank(board, systems, documents, method, generator)))
    return count_rates(ranges)


def ranges_in_true_order(ranking):
    return [system.rank for system in sorted(ranking.systems, key=lambda system: int(system.id))]


def count_rates(ranges):
    """Return the rates of `trials x systems` rank ranges, whose systems are in their true order."""
    ranges = np.array(ranges)
    best_places, worst_places = ranges[..., 0], ranges[..., 1]
    true_ranks = np.arange(1, ranges.shape[1] + 1)
    unbeaten = best_places == 1
    holds = (best_places <= true_ranks) & (true_ranks <= worst_places)
    return RankRates(
        best_unbeaten=100 * unbeaten[:, 0].mean(),
        all_unbeaten=100 * unbeaten.all(axis=1).mean(),
        average_range=100 * holds.mean(),
        worst_range=100 * holds.mean(axis=0).min(),
        all_ranges=100 * holds.all(axis=1).mean(),
    )
