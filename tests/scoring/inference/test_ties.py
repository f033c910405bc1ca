"""The runs of tied systems, against a search of every stretch of the ranking."""

from itertools import combinations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import scoring
from scoring.inference import Entry, Method
from scoring.inference.ratings import rank_ratings
from scoring.inference.ties import find_tied
from scoring.metrics.mean import Mean
from tests import texts
from tests.scoring.inference.boards import Loss, noisy, rank


def by_brute_force(ids, differing):
    stretches = [ids[start : end + 1] for start, end in combinations(range(len(ids)), 2)]
    tied = [run for run in stretches if not differing & set(combinations(run, 2))]
    return [run for run in tied if not any(set(run) < set(other) for other in tied)]


def expected(ranking):
    differing = {(pair.a_id, pair.b_id) for pair in ranking.pairs if pair.significant}
    return by_brute_force([system.id for system in ranking.systems], differing)


@given(st.data(), st.integers(0, 12))
def test_any_pattern_of_differences_gives_the_longest_runs(data, count):
    pairs = list(combinations(range(count), 2))
    differing = data.draw(st.sets(st.sampled_from(pairs))) if pairs else set()
    higher, lower = np.array(sorted(differing), int).reshape(-1, 2).T
    ids = list(range(count))
    assert find_tied(ids, higher, lower) == by_brute_force(ids, differing)


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("settings", [{}, {"correction": "max-t"}, {"metric": Loss()}])
def test_a_generated_board_has_the_runs_of_its_pairs(seed, settings):
    means = np.random.default_rng(seed).uniform(0, 1.2, 25)
    ranking = rank(noisy(*means, seed=seed), resamples=199, **settings)
    assert len(ranking.tied) > 3
    assert ranking.tied == ranking.as_dict()["tied"] == expected(ranking)


def test_systems_rated_on_different_segments_have_runs_too():
    generator, entries = np.random.default_rng(0), []
    for number in range(9):
        rated = generator.random(200) < 0.7
        scores = generator.normal(number / 8, 1, 200)
        entries.append(Entry(str(number), "", np.column_stack([scores * rated, rated])))
    method = Method(resamples=199)
    ranking = rank_ratings(Mean("m", "M", True), entries, signature="", method=method)
    assert len(ranking.tied) > 1 and ranking.tied == expected(ranking)


def test_the_library_gives_the_runs_by_name():
    outputs = {"a": texts.output(0.2, 1), "b": texts.output(0.2, 3), "c": texts.output(0.7)}
    ranking = scoring.rank(outputs, [texts.reference()])
    assert list(map(sorted, ranking.tied)) == [["a", "b"]]
    assert [system.unbeaten for system in ranking.systems] == [True, True, False]
