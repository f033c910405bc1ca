import numpy as np
import pytest
from scipy import stats

from scoring.inference import Method, ScoredTestSet
from scoring.inference.field import line_up
from scoring.inference.pairwise import Pairs
from tests.scoring.inference.boards import EVERY_METHOD, Loss, Mean, entries, noisy, rank


def compare(scores, replicates, segments=1000, **settings):
    """Compare systems on replicates that are given, not drawn."""
    systems = entries({f"s{number}": [score] * segments for number, score in enumerate(scores)})
    method = Method(resamples=len(replicates[0]), **settings)
    field = line_up([ScoredTestSet(Mean(), systems, "")], method)
    return Pairs(field, np.array(replicates, dtype=float)).compare()


def worked_example(test):
    """d is 1; d* is negative 20 times, zero 10 times, 1 in 930 and 2 in 40 resamples."""
    differences = np.repeat([-1, 0, 1, 2], [20, 10, 930, 40])
    return compare([31, 30], [30 + differences, np.full(1000, 30)], test=test)


def test_winning_97_percent_passes_koehns_test_but_not_the_two_sided_one():
    two_sided = worked_example("bootstrap")
    assert (two_sided.wins[0], two_sided.ties[0]) == (0.97, 0.01)
    assert two_sided.p[0] == 2 * 31 / 1001 == pytest.approx(0.062, abs=5e-4)
    assert worked_example("koehn").p[0] == 31 / 1001


def test_the_shifted_test_counts_resamples_that_reach_twice_the_gap():
    assert worked_example("shifted").p[0] == 41 / 1001


def test_max_t_between_two_systems_on_few_segments_is_students_test():
    noise = stats.norm.ppf(np.linspace(0, 1, 20_002)[1:-1])
    result = compare([12.5, 10], [12.5 + noise, np.full_like(noise, 10)], 11, correction="max-t")
    assert result.p[0] == pytest.approx(2 * stats.t.sf(2.5, 10), rel=0.02)


def test_max_t_counts_the_resamples_whose_largest_noise_reaches_a_pairs_own():
    scores = np.array([12.0, 10.0, 9.0, 6.0])
    replicates = scores[:, None] + np.random.default_rng(0).normal(size=(4, 500))
    a, b = np.triu_indices(4, 1)
    d, resampled = scores[a] - scores[b], replicates[a] - replicates[b]
    sd = resampled.std(axis=1)
    largest = (np.abs(resampled - d[:, None]) / sd[:, None]).max(axis=0)
    expected = [(np.sum(largest >= own) + 1) / 501 for own in d / sd]
    assert compare(scores, replicates, correction="max-t").p.tolist() == expected


@pytest.mark.parametrize("settings", EVERY_METHOD)
def test_identical_systems_tie_with_p_1(settings):
    systems = noisy(5, 4)
    pair = rank({**systems, "twin": systems["A"]}, **settings).pairs[0]
    assert (pair.a, pair.b) == ("A", "twin")
    assert (pair.delta, pair.wins, pair.ties, pair.p, pair.significant) == (0, 0, 1, 1, False)


@pytest.mark.parametrize("settings", EVERY_METHOD)
def test_a_difference_of_rounding_error_is_a_tie(settings):
    values = noisy(5)["A"]
    [pair] = rank({"A": values, "B": values * (1 + 1e-14)}, **settings).pairs
    assert (pair.delta, pair.ties, pair.p) == (0, 1, 1)


@pytest.mark.parametrize("settings", EVERY_METHOD)
def test_a_wide_gap_gets_the_smallest_p_and_a_narrow_one_is_not_significant(settings):
    close, wide, _ = rank(noisy(5.02, 5, 4), **settings).pairs
    assert wide.p == (2 if settings == {"test": "bootstrap", "correction": "none"} else 1) / 1001
    assert wide.significant and not close.significant


@pytest.mark.parametrize("settings", EVERY_METHOD)
def test_where_lower_is_better_the_result_is_a_mirror_image(settings):
    systems = noisy(5.2, 5.1, 5)
    mirrored = rank({name: -values for name, values in systems.items()}, metric=Loss(), **settings)
    assert mirrored.pairs == rank(systems, **settings).pairs


def test_p_equal_to_alpha_is_significant():
    assert rank(noisy(5, 4), resamples=39).pairs[0].significant
    assert not rank(noisy(5, 4), resamples=38).pairs[0].significant


@pytest.mark.parametrize("test", ["bootstrap", "randomization"])
def test_max_t_withdraws_a_borderline_difference_among_many_pairs(test):
    systems = noisy(5.2, *[5] * 9)
    assert rank(systems, test=test).pairs[0].significant
    assert not rank(systems, test=test, correction="max-t").pairs[0].significant


def test_a_constant_lead_is_significant_under_max_t():
    values = np.arange(300)
    assert rank({"A": values + 1, "B": values}, correction="max-t").pairs[0].p == 1 / 1001


@pytest.mark.parametrize("gap", [0.05, 0.15])
def test_the_bootstrap_agrees_with_scipy(gap):
    systems = noisy(5 + gap, 5)
    a, b = systems.values()
    options = {"n_resamples": 20_000, "method": "percentile", "rng": 1}
    theirs = stats.bootstrap((a - b,), np.mean, **options).bootstrap_distribution
    expected = {
        "bootstrap": 2 * np.mean(theirs <= 0),
        "koehn": np.mean(theirs <= 0),
        "shifted": np.mean(theirs >= 2 * gap),
    }
    for test, p in expected.items():
        ours = rank(systems, test=test, resamples=20_000)
        assert ours.pairs[0].p == pytest.approx(p, rel=0.05, abs=0.005)
    interval = stats.bootstrap((a,), np.mean, **options).confidence_interval
    assert ours.systems[0].ci == pytest.approx(interval, abs=0.005)


def test_randomization_agrees_with_scipys_exact_permutation_test():
    systems = noisy(5.6, 5, segments=12)
    exact = stats.permutation_test(
        list(systems.values()),
        lambda a, b, axis: np.mean(a - b, axis=axis),
        permutation_type="samples",
        n_resamples=np.inf,
    )
    [pair] = rank(systems, test="randomization", resamples=50_000).pairs
    assert 0.02 < exact.pvalue < 0.5
    assert pair.p == pytest.approx(exact.pvalue, abs=0.005)
