"""Pairwise accuracy, against a count of the pairs one by one, and the coverage of its interval."""

from dataclasses import replace
from itertools import combinations

import numpy as np
import pytest

from scoring.inference.agreement import judge_metrics
from tests.benchmarks import agreement


def ranking(scores, label="Metric", **fields):
    return replace(agreement.as_ranking(np.array(scores, float)), label=label, **fields)


def test_it_counts_as_a_loop_over_the_pairs_does_with_ties_and_in_either_direction():
    generator = np.random.default_rng(1)
    for count in range(3, 30):
        people, metric = generator.integers(6, size=(2, count))
        expected = sum(
            np.sign(people[a] - people[b]) == np.sign(metric[a] - metric[b])
            for a, b in combinations(range(count), 2)
        )
        rankings = [ranking(metric), ranking(-metric, higher_is_better=False)]
        for found in judge_metrics(ranking(people), rankings).metrics:
            assert (found.agreeing, found.pairs) == (expected, count * (count - 1) // 2)
            assert 0 <= found.ci[0] <= found.accuracy <= found.ci[1] <= 1


def test_it_takes_the_systems_that_both_rank_and_needs_three():
    rankings = [ranking([1, 2], "Two"), ranking([1, 3, 2], "Three"), ranking(range(9), "Nine")]
    found = judge_metrics(ranking(range(5), "ESA"), rankings)
    assert [(one.label, one.agreeing, one.pairs) for one in found.metrics] == [
        ("Nine", 10, 10),
        ("Three", 2, 3),
    ]
    assert "not all scored the same" in found.warnings[0]
    assert found.warnings[1].endswith("leaves out Two.")


@pytest.mark.parametrize(
    ("systems", "rival", "ending"),
    [
        (3, [0, 2, 1], "better than guessing."),
        (20, [1, 0, *range(2, 20)], "Rival may be just as good."),
        (20, range(20, 0, -1), "above the interval of every other metric here."),
    ],
)
def test_the_summary_claims_no_more_than_the_intervals_show(systems, rival, ending):
    perfect = ranking(range(systems), "Perfect")
    summary = judge_metrics(perfect, [ranking(rival, "Rival"), perfect]).summary
    assert "Perfect orders" in summary and summary.endswith(ending)


def test_the_summary_prefers_none_of_the_metrics_that_do_equally_well():
    people = ranking(range(5), "ESA")
    summary = judge_metrics(people, [ranking(range(5), label) for label in "AB"]).summary
    assert "A and B each order 10 of the 10 pairs as people do (ESA)" in summary


def test_the_interval_holds_where_one_over_independent_pairs_would_not():
    coverage = agreement.measure(agreement.WORLDS["ratings with gaps"], systems=30, trials=400)
    assert 0.93 < coverage.held < 0.99
    assert coverage.held_if_pairs_were_independent < 0.75
