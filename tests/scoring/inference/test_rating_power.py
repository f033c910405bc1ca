"""The gap that outside scores can detect, against the formula for two normal samples."""

import numpy as np
import pytest

from scoring.inference import Entry, Method
from scoring.inference.rating_power import estimate_rating_power
from scoring.metrics.mean import Mean

METRIC = Mean("mqm", "MQM", higher_is_better=False)


def rated_on(*ranges):
    generator = np.random.default_rng(0)
    entries = []
    for number, segments in enumerate(ranges):
        table = np.zeros((2000, 2))
        table[segments, 0] = generator.normal(number, 1, len(segments))
        table[segments, 1] = 1
        entries.append(Entry(str(number), str(number), table))
    return entries


@pytest.mark.parametrize("second", [range(900), range(500, 1500)])
def test_the_gap_rests_on_the_segments_that_a_pair_shares(second):
    power = estimate_rating_power(METRIC, rated_on(range(900), second, range(0)))
    assert power.segments == 900 - second.start
    assert power.gap == pytest.approx(2.8 * np.sqrt(2 / power.segments), rel=0.1)


def test_max_t_needs_a_larger_gap():
    entries = rated_on(range(900), range(500, 1500), range(100, 1300), range(1700, 2000))
    plain = estimate_rating_power(METRIC, entries)
    corrected = estimate_rating_power(METRIC, entries, method=Method(correction="max-t"))
    assert 1.05 * plain.gap < corrected.gap < 1.3 * plain.gap


@pytest.mark.parametrize("ranges", [[], [range(50)], [range(50), range(45, 100)]])
def test_there_is_no_estimate_without_a_pair_that_shares_enough(ranges):
    assert estimate_rating_power(METRIC, rated_on(*ranges)) is None
