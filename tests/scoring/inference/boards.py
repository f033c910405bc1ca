"""Made-up systems, scored by a metric whose statistics are easy to reason about."""

import numpy as np

from scoring.inference import CORRECTIONS, TESTS, Entry, Method, rank_statistics
from scoring.metrics import Metric

RESAMPLING_TESTS = [test for test in TESTS if test != "wilcoxon"]
EVERY_METHOD = [{"test": test, "correction": c} for test in RESAMPLING_TESTS for c in CORRECTIONS]


class Mean(Metric):
    name, label = "mean", "Mean"

    def score(self, totals):
        return totals[..., 0] / totals[..., 1]


class Loss(Mean):
    name, label, higher_is_better = "loss", "Loss", False


def entry(name, values):
    return Entry(name, name, np.column_stack([values, np.ones_like(values)]))


def entries(systems):
    return [entry(name, values) for name, values in systems.items()]


def rank(systems, *, metric=None, documents=None, domains=None, **settings):
    return rank_statistics(
        metric or Mean(),
        entries(systems),
        signature="mean|v:1",
        documents=documents,
        domains=domains,
        method=Method(**settings),
    )


def noisy(*means, segments=300, seed=0):
    """Systems A, B, ... with exactly these means, and independent noise of sd 1."""
    noise = np.random.default_rng(seed).normal(size=(len(means), segments))
    noise = (noise - noise.mean(axis=1, keepdims=True)) / noise.std(axis=1, keepdims=True)
    return {chr(ord("A") + i): mean + noise[i] for i, mean in enumerate(means)}


def width(system):
    return system.ci[1] - system.ci[0]
