"""Trials in which a team submits several equal variants, and keeps the one that scores best."""

import numpy as np

from tests.benchmarks.trials import equal_systems, rank


def false_leads(board, trials, method, variants, *, keep_all=False):
    """Return how often, in percent, the best variant is called better than an equal rival.

    The ranking holds the rival and the best variant, or with `keep_all` every variant.
    """
    generator = np.random.default_rng(6)
    leads = 0
    for _ in range(trials):
        systems, documents = equal_systems(board, generator, 1 + variants, "document")
        rival, tried = systems[0], systems[1:]
        scores = board.metric.score(tried.sum(axis=1))
        best_first = tried[np.argsort(-scores)]
        kept = best_first if keep_all else best_first[:1]
        ranking = rank(board, [rival, *kept], documents, method, generator)
        # An entry's id is its index, so the rival is "0" and the best variant is "1".
        leads += any(
            pair.significant and (pair.a_id, pair.b_id) == ("1", "0") for pair in ranking.pairs
        )
    return 100 * leads / trials
