import json

import numpy as np
import pytest

from scoring.inference import CORRECTIONS, TESTS, Entry, Method, rank_statistics
from scoring.inference.ratings import rank_ratings
from scoring.metrics.mean import Mean

METRIC = Mean("human", "Human", True)


def entries(scores):
    """NaN is a gap."""
    return [
        Entry(name, name, np.column_stack([np.nan_to_num(row), ~np.isnan(row)]))
        for name, row in scores.items()
    ]


def rank(scores, metric=METRIC, documents=None, **method):
    return rank_ratings(
        metric, entries(scores), signature="s", documents=documents, method=Method(**method)
    )


def with_gaps(seed, means, size=120, share=0.7):
    """Segments differ in difficulty far more than systems differ."""
    random = np.random.default_rng(seed)
    scores = random.normal(0, 3, size) + random.normal(np.c_[means], 1, (len(means), size))
    scores[random.random(scores.shape) > share] = np.nan
    return dict(zip("ABCDEF", scores, strict=False))


def test_without_gaps_the_ranking_is_that_of_any_metric():
    scores = with_gaps(0, [0, 0.2, 1], share=1)
    expected = rank_statistics(METRIC, entries(scores), signature="s")
    padded = {name: np.r_[np.nan, row] for name, row in scores.items()}
    assert rank(padded | {"unrated": np.full(121, np.nan)}) == expected


@pytest.mark.parametrize("documents", [None, [str(n // 2) for n in range(120)]])
@pytest.mark.parametrize("test", TESTS)
def test_a_pair_is_tested_as_if_only_its_shared_segments_were_there(test, documents):
    scores = with_gaps(1, [0, 0.3, 1])
    ranking = rank(scores, documents=documents, test=test)
    for system in ranking.systems:
        assert system.score == pytest.approx(np.nanmean(scores[system.name]))
        assert system.segments == np.isfinite(scores[system.name]).sum()
    for pair in ranking.pairs:
        shared = np.isfinite(differences := scores[pair.a] - scores[pair.b])
        own = documents and np.array(documents)[shared].tolist()
        two = {name: scores[name][shared] for name in (pair.a, pair.b)}
        [alone] = rank(two, documents=own, test=test).pairs
        assert (pair.p, pair.segments) == (alone.p, shared.sum())
        assert pair.delta == pytest.approx(differences[shared].mean())


def test_the_direction_is_that_of_the_shared_segments_also_against_the_means():
    shared = np.random.default_rng(0).normal(50, 1, 40)
    scores = {"lucky": np.r_[shared - 5, [90] * 40], "better": np.r_[shared, [np.nan] * 40]}
    ranking = rank(scores)
    [pair] = ranking.pairs
    assert (pair.a, pair.wins, pair.significant, pair.disagrees) == ("lucky", 0, True, True)
    assert pair.delta == pytest.approx(-5)
    assert [(s.group, s.rank) for s in ranking.systems] == [(1, (2, 2)), (1, (1, 1))]
    assert any("opposite order" in warning for warning in ranking.warnings)


@pytest.mark.parametrize("correction", CORRECTIONS)
@pytest.mark.parametrize("shared", [0, 1, 3])
def test_too_few_shared_segments_tell_no_systems_apart(shared, correction):
    a, b = np.full((2, 100), np.nan)
    a[: 50 + shared], b[50:] = np.linspace(9, 10, 50 + shared), 1
    ranking = rank({"A": a, "B": b}, correction=correction)
    assert [(pair.segments, pair.significant) for pair in ranking.pairs] == [(shared, False)]
    assert json.dumps(ranking.as_dict(), allow_nan=False) and "share" in ranking.warnings[0]


@pytest.mark.parametrize("correction", CORRECTIONS)
def test_lower_is_better_mirrors_higher_is_better(correction):
    scores = with_gaps(2, [0, 0.2, 3])
    errors = {name: -row for name, row in scores.items()}
    higher = rank(scores, correction=correction)
    lower = rank(errors, Mean("errors", "Errors", False), correction=correction)
    assert lower.pairs == higher.pairs
    assert [(s.name, s.group) for s in lower.systems][:1] == [("C", 1)]
    assert [s.group for s in lower.systems] == [1, 2, 2]


@pytest.mark.parametrize("correction", CORRECTIONS)
def test_the_order_of_the_systems_leaves_no_trace(correction):
    scores = with_gaps(3, [0, 0.1, 0.5, 0.5])
    backwards = dict(reversed(scores.items()))
    assert rank(backwards, correction=correction) == rank(scores, correction=correction)


def test_equal_systems_with_gaps_differ_in_about_one_pair_in_twenty():
    boards = [rank(with_gaps(seed, [0] * 4), resamples=399) for seed in range(150)]
    assert 0.03 < np.mean([pair.significant for one in boards for pair in one.pairs]) < 0.07


@pytest.mark.parametrize("share", [0.7, 0.3])
def test_under_max_t_equal_systems_with_gaps_differ_in_about_one_board_in_twenty(share):
    method = {"resamples": 399, "correction": "max-t"}
    boards = [rank(with_gaps(seed, [0] * 4, share=share), **method) for seed in range(200)]
    assert 0.01 < np.mean([any(pair.significant for pair in one.pairs) for one in boards]) < 0.08


@pytest.mark.parametrize("test", TESTS)
def test_a_pair_has_the_same_test_however_many_others_were_rated_on_its_segments(test):
    scores = with_gaps(2, [0, 0.1, 0.2, 0.3], share=1)
    scores["D"][:9] = np.nan
    fewer = {name: scores[name] for name in "ABD"}
    among_all = rank(scores, test=test, resamples=200).pairs
    assert [one for one in among_all if "C" not in (one.a, one.b)] == (
        rank(fewer, test=test, resamples=200).pairs
    )
