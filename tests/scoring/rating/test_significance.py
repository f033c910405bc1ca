from dataclasses import replace

import numpy as np
import pytest

from scoring.inference import TESTS, Method
from scoring.rating import significance
from scoring.rating.significance import RatedSegments, detectable_gap, fewest_units, round_method
from tests.benchmarks import human_rounds, simulated_raters
from tests.benchmarks.simulated_rounds import DrawnRound, en_hi


def tables(systems, segments):
    """Made-up ratings, in which a segment's gap between two systems has a deviation of 10."""
    scores = np.random.default_rng(0).normal(70, 10 / np.sqrt(2), (systems, segments))
    return list(np.stack([scores, np.ones_like(scores)], axis=-1))


def in_documents(count, length):
    return RatedSegments(count * length, [f"doc{at // length}" for at in range(count * length)])


def gap(planned, systems=2, **method):
    earlier = tables(6, 400), RatedSegments(400)
    return detectable_gap(*earlier, planned, systems=systems, method=Method(**method))


@pytest.mark.parametrize("test", TESTS)
def test_a_round_is_tested_by_randomization_of_documents_whatever_the_test_sets_test(test):
    own = Method(test, unit="segment", alpha=0.01, resamples=5000, seed=7, average="domains")
    assert round_method(own) == replace(own, test="randomization", unit="document")


@pytest.mark.parametrize("alpha", [0.1, 0.05, 0.01])
def test_the_fewest_documents_are_those_on_which_a_clean_sweep_is_significant(alpha):
    def sweep_counts(count):
        drawn = DrawnRound([[at] for at in range(count)], in_documents(count, 1))
        ratings = [np.tile([score, 1.0], (count, 1)) for score in (90, 10)]
        method = round_method(Method(alpha=alpha, resamples=20_000))
        return drawn.rank(ratings, method).pairs[0].significant

    assert sweep_counts(fewest_units(alpha))
    assert not sweep_counts(fewest_units(alpha) - 1)


def test_the_gap_on_independent_segments_is_the_textbooks():
    assert gap(RatedSegments(400)) == pytest.approx(2.8 * 10 / 20, rel=0.06)
    assert gap(RatedSegments(1600)) == pytest.approx(gap(RatedSegments(400)) / 2, rel=0.01)


def test_long_documents_a_small_domain_and_many_corrected_pairs_each_widen_the_gap():
    plain = gap(RatedSegments(200))
    assert gap(in_documents(20, 10)) > 1.5 * plain
    uneven = RatedSegments(200, domains=["news"] * 180 + ["talks"] * 20)
    assert gap(uneven) == plain
    assert gap(uneven, average="domains") > 1.5 * plain
    assert gap(RatedSegments(200), systems=10) == plain
    assert gap(RatedSegments(200), systems=10, correction="max-t") > 1.4 * plain


@pytest.mark.parametrize(
    ("earlier", "rated"),
    [
        (tables(1, 100), RatedSegments(100)),
        (tables(1, 100) * 2, RatedSegments(100)),
        (tables(3, 90), in_documents(9, 10)),
        ([np.zeros((100, 2))] * 2, RatedSegments(100)),
    ],
)
def test_one_system_equal_scores_or_few_documents_are_nothing_to_go_by(earlier, rated):
    assert detectable_gap(earlier, rated, RatedSegments(100), systems=2, method=Method()) is None


def test_of_many_ratings_only_a_little_is_resampled(monkeypatch):
    resample, sizes = significance.estimate_rating_power, []

    def watched(metric, entries, *, method, **labels):
        sizes.append((len(entries), len(entries[0].statistics), method.resamples))
        return resample(metric, entries, method=method, **labels)

    monkeypatch.setattr(significance, "estimate_rating_power", watched)
    earlier, method = tables(12, 20_000), Method(resamples=100_000)
    found = detectable_gap(
        earlier, in_documents(4000, 5), in_documents(80, 5), systems=12, method=method
    )
    assert sizes == [(8, 2000, 400)]
    assert found == pytest.approx(2.8 * 10 / 20, rel=0.1)


def test_simulated_scores_lie_and_correlate_as_the_real_ones_do(data):
    real, model = simulated_raters.real_ratings(), simulated_raters.fitted()
    generator = np.random.default_rng(0)
    documents = np.arange(5000) // 5
    raters = generator.integers(500, size=(4, 1000))[:, documents]
    scores = model.scores(generator, documents, raters)
    systems, segments = np.indices(scores.shape)
    columns = scores, raters, systems, documents[segments], segments
    made_up = simulated_raters.Ratings(*map(np.ravel, columns))

    assert made_up.correlations() == pytest.approx(real.correlations(), abs=0.03)
    shares = [0.05, 0.25, 0.5, 0.75, 1]
    assert np.quantile(scores, shares) == pytest.approx(np.quantile(real.scores, shares), abs=3)
    rater, document, segment, all_three = real.correlations()
    within_a_document = (all_three - rater - document) / (1 - rater - segment)
    assert within_a_document == pytest.approx(significance.GAP_CORRELATION, abs=0.05)


def test_a_short_calibration_of_rounds(data):
    drawn = DrawnRound.of(en_hi(), 100)
    assert 3 <= human_rounds.false_alarms(drawn, 800) <= 7
    assert human_rounds.false_alarms(drawn, 200, Method(unit="segment")) > 10
    assert human_rounds.false_alarms_in_a_tie_break(drawn, 40) <= 15
    alarms, on_top = human_rounds.with_a_harsh_kept_rater(drawn, 40)
    assert alarms <= 15 and on_top > 50
    assert 25 <= human_rounds.ratings_saved(drawn, 1500) <= 50
    assert 68 <= human_rounds.found_after_a_round(drawn, 120) <= 90
