"""Trials of averaging by domain, on test sets whose documents are drawn within their domains."""

from dataclasses import dataclass, replace

import numpy as np

from scoring.inference import Method, rank_statistics
from scoring.inference.averaging import average_score
from tests.benchmarks.trials import distinct_systems, entries

BY_DOMAIN = Method(unit="document", average="domains")
# The domain that is cut down. Its documents are many, and of very different lengths.
SMALL_DOMAIN = "social"
DOCUMENTS_OF_OTHERS = 30


@dataclass(frozen=True)
class Sample:
    """A test set, as rows of a board. A document that was drawn twice has two numbers."""

    segments: np.ndarray
    documents: np.ndarray
    domains: list[str]


def documents_by_domain(board):
    """Return the rows of each document that was scored, by its domain. The canary is left out."""
    scored = board.statistics.any(axis=(0, 2)) & (board.domains != "canary")
    found = {}
    for document in np.unique(board.documents[scored]):
        rows = np.flatnonzero(scored & (board.documents == document))
        found.setdefault(str(board.domains[rows[0]]), []).append(rows)
    return found


def sizes(board, *, one=None, each=None):
    """Return how many documents each domain gets: `one` domain that many, or `each` of them.

    With neither, each has as many as in the real test set.
    """
    real = {domain: len(own) for domain, own in documents_by_domain(board).items()}
    if one:
        return dict.fromkeys(real, DOCUMENTS_OF_OTHERS) | {SMALL_DOMAIN: one}
    return dict.fromkeys(real, each) if each else real


def _samples(board, generator, sizes):
    """Yield test sets that are drawn with replacement, or the real one if there are no `sizes`."""
    real = documents_by_domain(board)
    while True:
        documents = [
            own[at]
            for domain, own in real.items()
            for at in (
                generator.integers(len(own), size=sizes[domain]) if sizes else range(len(own))
            )
        ]
        segments = np.concatenate(documents)
        numbers = np.repeat(np.arange(len(documents)), list(map(len, documents)))
        yield Sample(segments, numbers, board.domains[segments].tolist())


def _rank(board, systems, sample, method, generator):
    return rank_statistics(
        board.metric,
        entries(systems),
        signature="",
        documents=sample.documents.tolist(),
        domains=sample.domains,
        method=replace(method, seed=generator.integers(1 << 32)),
    )


def false_alarms(board, trials, method=BY_DOMAIN, sizes=None, count=2):
    """How often any two of `count` real systems differ once their documents are dealt at random."""
    generator = np.random.default_rng(4)
    alarms = 0
    for _, sample in zip(range(trials), _samples(board, generator, sizes), strict=False):
        real = generator.choice(distinct_systems(board), count, replace=False)
        dealt = generator.permuted(np.tile(real, (sample.documents[-1] + 1, 1)), axis=1)
        systems = board.statistics[dealt[sample.documents].T, sample.segments]
        ranking = _rank(board, systems, sample, method, generator)
        alarms += any(pair.significant for pair in ranking.pairs)
    return 100 * alarms / trials


def coverage(board, trials, sizes):
    """How often a sample's interval holds the system's mean over the full test set's domains."""
    generator = np.random.default_rng(5)
    domains = board.domains.tolist()
    truths = [average_score(board.metric, rows, domains, BY_DOMAIN) for rows in board.statistics]
    covered = 0
    for _, sample in zip(range(trials), _samples(board, generator, sizes), strict=False):
        system = generator.integers(len(truths))
        rows = board.statistics[system, sample.segments]
        low, high = _rank(board, [rows], sample, BY_DOMAIN, generator).systems[0].ci
        covered += bool(low <= truths[system] <= high)
    return 100 * covered / trials
