from dataclasses import replace
from itertools import permutations

import numpy as np
import pytest

from scoring.errors import InputError
from scoring.inference import Method, ScoredTestSet, rank_means
from tests.scoring.inference.boards import EVERY_METHOD, Loss, Mean, entries, noisy, rank, width


def part(systems, sources="en", documents=None):
    return ScoredTestSet(Mean(), entries(systems), sources, documents)


def overall(*parts, **settings):
    return rank_means(parts, signature="mean|v:1", method=Method(**settings))


def test_a_score_is_the_mean_over_test_sets_whatever_their_sizes():
    ranking = overall(part(noisy(5, 4)), part(noisy(1, 6, segments=900), "cs"))
    assert {s.name: s.score for s in ranking.systems} == pytest.approx({"B": 5, "A": 3})
    assert (ranking.pairs[0].a, ranking.units) == ("B", 1200)
    assert "Scales differ between languages" in " ".join(ranking.description)


@pytest.mark.parametrize("settings", EVERY_METHOD)
def test_one_test_set_or_two_copies_with_the_same_sources_rank_as_it_does_alone(settings):
    systems = noisy(5.1, 5, 4.9)
    alone = rank(systems, **settings)
    assert overall(part(systems), **settings) == alone
    twice = overall(part(systems), part(systems), **settings)
    assert (twice.systems, twice.pairs, twice.units) == (alone.systems, alone.pairs, 300)


@pytest.mark.parametrize("test", ["bootstrap", "randomization"])
def test_four_test_sets_drawn_apart_halve_the_interval(test):
    systems = noisy(5.1, 5)
    alone = rank(systems, test=test)
    apart = overall(*(part(systems, key) for key in "abcd"), test=test)
    assert width(apart.systems[0]) == pytest.approx(width(alone.systems[0]) / 2, rel=0.1)
    assert apart.pairs[0].significant and not alone.pairs[0].significant


@pytest.mark.parametrize("test", ["bootstrap", "randomization"])
def test_the_order_of_the_test_sets_leaves_no_trace(test):
    parts = [part(noisy(5.1, 5, seed=seed), key) for seed, key in enumerate("aab")]
    parts[0] = replace(parts[0], entries=parts[0].entries[::-1])
    first, *others = (overall(*order, test=test) for order in permutations(parts))
    assert others == [first] * 5


def test_test_sets_with_the_same_sources_share_their_documents():
    systems, documents = noisy(5.1, 5), [str(number // 3) for number in range(300)]
    shared = overall(part(systems), part(systems, documents=documents))
    assert shared.systems == rank(systems, documents=documents).systems
    mixed = overall(part(systems, "cs"), part(systems, documents=documents))
    assert mixed.method.unit == "auto"
    assert "100 documents and 300 segments" in mixed.description[0]


@pytest.mark.parametrize("test", ["bootstrap", "randomization"])
def test_equal_systems_whose_luck_follows_the_sources_raise_alpha_false_alarms(test):
    generator = np.random.default_rng(0)
    alarms = {"aaa": 0, "abc": 0}
    for seed in range(400):
        values = generator.normal(size=(2, 50)) + 0.3 * generator.normal(size=(3, 2, 50))
        for keys in alarms:
            parts = map(part, ({"A": a, "B": b} for a, b in values), keys)
            alarms[keys] += (
                overall(*parts, test=test, resamples=199, seed=seed).pairs[0].significant
            )
    assert 0.025 <= alarms["aaa"] / 400 <= 0.075
    assert alarms["abc"] / 400 > 0.15


@pytest.mark.parametrize(
    ("parts", "message"),
    [
        ([], "at least one test set"),
        ([part(noisy(5, 4)), part(noisy(5))], "B is missing"),
        ([part(noisy(5)), part(noisy(5, segments=9))], "9 and 300 segments"),
        ([part(noisy(5)), replace(part(noisy(5)), metric=Loss())], "loss, mean"),
    ],
)
def test_test_sets_that_do_not_fit_together_are_refused(parts, message):
    with pytest.raises(InputError, match=message):
        overall(*parts)
