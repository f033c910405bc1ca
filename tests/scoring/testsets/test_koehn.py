import numpy as np
import pytest

from tests.benchmarks.sampling import sample_scores


def test_consecutive_samples_vary_far_more_than_strided_ones(data):
    whole, scores = sample_scores("GPT-4")
    assert whole == pytest.approx(33.15, abs=0.005)
    assert np.ptp(scores["consecutive"]) == pytest.approx(13, abs=1)
    assert np.ptp(scores["every tenth line"]) == pytest.approx(5, abs=1)
    assert np.ptp(scores["stride"]) < np.ptp(scores["consecutive"]) / 2
