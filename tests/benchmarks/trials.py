"""The steps that calibration trials share: drawing a test set, making equal systems, ranking."""

from dataclasses import replace

import numpy as np

from scoring.inference import Entry, rank_statistics


def entries(systems):
    """Return an entry for each system's statistics. Its id is the system's index, as text."""
    return [Entry(str(number), str(number), rows) for number, rows in enumerate(systems)]


def rank(board, systems, documents, method, generator):
    """Rank the systems on resamples from a new seed, so that trials are independent."""
    method = replace(method, seed=generator.integers(1 << 32))
    return rank_statistics(
        board.metric, entries(systems), signature="", documents=documents, method=method
    )


def draw(board, generator, unit, size):
    """Return segment indexes and their units' numbers.

    They cover all units if `size` is None, and otherwise that many, drawn with replacement.
    """
    owners = board.documents if unit == "document" else np.arange(len(board.documents))
    if size is None:
        return np.arange(len(owners)), owners
    chosen = generator.integers(owners.max() + 1, size=size)
    numbers, segments = np.nonzero(chosen[:, None] == owners)
    return segments, numbers


def distinct_systems(board):
    """Return the index of every system but CycleL2, whose output is the same as CycleL's."""
    return [number for number, name in enumerate(board.names) if name != "CycleL2"]


def equal_systems(board, generator, count, unit, size=None):
    """Return the statistics of `count` equal systems, and the number of each segment's unit.

    They are real systems whose outputs are shuffled among them, unit by unit.
    """
    segments, owners = draw(board, generator, unit, size)
    real = generator.choice(distinct_systems(board), count, replace=False)
    dealt = generator.permuted(np.tile(real, (owners.max() + 1, 1)), axis=1)
    return board.statistics[dealt[owners].T, segments], owners.tolist()
