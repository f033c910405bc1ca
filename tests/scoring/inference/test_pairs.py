"""Pairs that are kept as a table read like the list that they stand for."""

import pickle
from itertools import combinations

import numpy as np
import pytest

import scoring
from scoring.inference import Pair, win_counts
from scoring.inference.pairs import PairList, row_of
from tests.scoring.inference.boards import Loss, Mean, noisy, rank
from tests.scoring.inference.test_pairwise import compare


def test_the_table_reads_like_a_list():
    ranking = rank(noisy(30, 29, 28, 20))
    pairs, as_list = ranking.pairs, list(ranking.pairs)
    assert [(pair.a_id, pair.b_id) for pair in pairs] == [
        (a.id, b.id) for a, b in combinations(ranking.systems, 2)
    ]
    assert pairs == as_list == pairs != as_list[1:]
    assert (pairs[-1], pairs[1:5:2], repr(pairs)) == (as_list[-1], as_list[1:5:2], repr(as_list))
    assert type(pairs[0].p) is float and type(pairs[0].significant) is bool
    assert pickle.loads(pickle.dumps(ranking)) == ranking
    assert PairList.of(as_list, ranking.systems).table.tobytes() == pairs.table.tobytes()
    assert [row_of(a, b, 4) for a, b in combinations(range(4), 2)] == list(range(6))
    with pytest.raises(IndexError):
        pairs[6]


def test_the_librarys_callers_get_a_plain_list():
    ranking = scoring.rank({"A": ["a b", "c"], "B": ["a", "d"]}, [["a b", "c"]], "chrf")
    assert type(ranking.pairs) is list and type(ranking.pairs[0]) is Pair


@pytest.mark.parametrize(("systems", "sign"), [(3, 1), (50, 1), (129, -1)])
def test_places_give_the_counts_of_the_scores(systems, sign):
    generator = np.random.default_rng(systems)
    replicates = generator.integers(40, size=(systems, 1100)) + generator.random((1, 1100))
    replicates[:, 500:] += generator.random((systems, 600))
    replicates[1, ::7] = replicates[0, ::7] + 1e-12
    wins, losses, uncounted = win_counts.count_by_places(replicates, sign, 1e-9)
    higher, lower = np.triu_indices(systems, 1)
    counted = sign * replicates[:, ~uncounted]
    assert uncounted.sum() == (1100 if systems < win_counts.FEWEST_SYSTEMS else 158)
    assert np.array_equal(wins, (counted[higher] - counted[lower] > 1e-9).sum(axis=1))
    assert np.array_equal(losses, (counted[higher] - counted[lower] < -1e-9).sum(axis=1))


def test_a_rounding_error_is_still_a_tie_on_a_large_board(monkeypatch):
    monkeypatch.setattr(win_counts, "FEWEST_SYSTEMS", 2)
    lead = np.repeat([-1, 1e-13, 0, 1], [20, 6, 4, 970])
    outcome = compare([31, 30], [30 + lead, np.full(1000, 30)])
    assert (outcome.wins[0], outcome.ties[0]) == (0.97, 0.01)


@pytest.mark.parametrize("metric", [Mean(), Loss()])
def test_counting_by_places_changes_no_ranking(monkeypatch, metric):
    systems = noisy(30, 30.1, 29.9, 20)
    systems["twin"] = systems["A"]
    by_scores = rank(systems, metric=metric)
    monkeypatch.setattr(win_counts, "FEWEST_SYSTEMS", 2)
    assert rank(systems, metric=metric) == by_scores
