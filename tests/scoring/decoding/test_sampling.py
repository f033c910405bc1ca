from collections import Counter
from functools import cache

import numpy as np
import pytest

from scoring import InputError
from scoring.decoding import Sampler, sample
from tests.scoring.decoding.models import Table, every_output, random_model

SHARES = [0.05, 0.5, 0.15, 0.3]


def assert_frequencies(found, expected):
    """Within four standard errors, so never an output of probability 0."""
    counts = Counter(one.tokens for one in found)
    assert counts.keys() <= expected.keys()
    for tokens, p in expected.items():
        assert abs(counts[tokens] / len(found) - p) <= 4 * (p * (1 - p) / len(found)) ** 0.5 + 1e-9


def test_whole_outputs_are_drawn_as_often_as_the_model_says():
    model = Table(cache(random_model(3, 3).next_token))
    for number, found in enumerate(sample(model, [1, 2], 10_000, max_length=3)):
        expected = every_output(model, number, 3)
        assert_frequencies(found, expected)
        assert np.exp(found[0].log_prob) == pytest.approx(expected[found[0].tokens])


@pytest.mark.parametrize(
    ("settings", "weights"),
    [
        ({"temperature": 0.5}, np.square(SHARES)),
        ({"temperature": 2}, np.sqrt(SHARES)),
        ({"temperature": 1e-320}, [0, 1, 0, 0]),
        ({"top_k": 2}, [0, 5, 0, 3]),
        ({"top_k": 9}, SHARES),
        ({"top_p": 0.8}, [0, 5, 0, 3]),
        ({"top_p": 0.81}, [0, 5, 1.5, 3]),
        ({"epsilon": 0.1}, [0, 5, 1.5, 3]),
        ({"epsilon": 0.9}, [0, 1, 0, 0]),
        ({"top_k": 2, "top_p": 0.6}, [0, 1, 0, 0]),
        ({"temperature": 0.5, "epsilon": 0.1}, [0, 25, 0, 9]),
    ],
)
def test_each_setting_reshapes_the_distribution(settings, weights):
    [found] = sample(Table(lambda *_: SHARES), [0], 5000, sampler=Sampler(**settings), max_length=1)
    assert_frequencies(found, {(at,): w / sum(weights) for at, w in enumerate(weights)})


def test_tokens_at_the_edges_of_a_large_vocabulary_are_drawn_fairly():
    shares = {0: 0.1, 255: 0.2, 256: 0.3, 257: 0.15, 799: 0.25}
    row = np.array([shares.get(token, 0) for token in range(800)])
    [found] = sample(Table(lambda *_: row), [0], 4000, max_length=1)
    assert_frequencies(found, {(token,): p for token, p in shares.items()})


def test_samples_depend_on_their_own_seed_and_not_on_the_batch():
    model = Table(lambda *_: [0.2, 0.4, 0.4])
    first, second = sample(model, [0, (0, 1)], 6)
    assert first != second
    assert sample(model, [(0, 1), 7, 0], 6)[::2] == [second, first]


@pytest.mark.parametrize(
    "settings",
    [{"temperature": 0}, {"temperature": np.nan}, {"top_k": 0}, {"top_p": 0}, {"epsilon": 1}],
)
def test_senseless_settings_are_refused(settings):
    with pytest.raises(InputError, match="must be"):
        Sampler(**settings)
