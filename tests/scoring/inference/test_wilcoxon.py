"""WMT24's test, against SciPy, which WMT24 used."""

import numpy as np
import pytest
from scipy import stats

from scoring import InputError
from scoring.comparison import verdict
from scoring.inference import Entry, Method, ScoredTestSet, rank_means
from scoring.inference.ratings import rank_ratings
from scoring.inference.wilcoxon import signed_rank_p, stouffer
from scoring.metrics.mean import Mean as Ratings
from scoring.tables.rankings import format_rankings
from tests.scoring.inference.boards import Mean, entries, entry, noisy, rank

DOMAINS = ["news"] * 200 + ["speech"] * 70 + ["literary"] * 30


def as_at_wmt24(differences_by_domain):
    p_values = [stats.wilcoxon(differences).pvalue for differences in differences_by_domain]
    return stats.combine_pvalues(p_values, method="stouffer").pvalue


@pytest.mark.parametrize("kind", ["distinct", "tied", "with a zero"])
@pytest.mark.parametrize("size", [2, 7, 14, 50, 51, 400])
def test_a_p_value_is_scipys(size, kind):
    differences = np.random.default_rng(size).normal(0.3, 1, size)
    if kind == "tied":
        differences = np.ceil(np.abs(differences) * 2) * np.sign(differences)
    elif kind == "with a zero":
        differences[0] = 0
    assert signed_rank_p(differences) == pytest.approx(stats.wilcoxon(differences).pvalue)


def test_the_domains_tests_are_joined_only_where_scores_are_averaged_by_domain():
    systems = noisy(5.1, 5)
    differences = systems["A"] - systems["B"]
    plain = rank(systems, domains=DOMAINS, test="wilcoxon")
    joined = rank(systems, domains=DOMAINS, test="wilcoxon", average="domains")
    assert plain.pairs[0].p == pytest.approx(stats.wilcoxon(differences).pvalue)
    assert joined.pairs[0].p == pytest.approx(as_at_wmt24(np.split(differences, [200, 270])))
    assert "Stouffer" in joined.description[0] and "Stouffer" not in plain.description[0]
    assert "called equal systems different" in " ".join(plain.description)
    assert plain.systems[0].ci == rank(systems).systems[0].ci


def test_a_pair_of_rated_systems_is_tested_on_the_segments_that_both_have_however_few():
    systems = noisy(5.5, 5)
    a, b = (entry(name, values).statistics for name, values in systems.items())
    a[:195], b[203:] = 0, 0
    method = Method(test="wilcoxon", average="domains")
    both = [Entry("A", "A", a), Entry("B", "B", b)]
    ranking = rank_ratings(
        Ratings("", "", True), both, signature="", domains=DOMAINS, method=method
    )
    differences = systems["A"] - systems["B"]
    expected = as_at_wmt24([differences[195:200], differences[200:203]])
    assert ranking.pairs[0].p == pytest.approx(expected)


def test_rounding_error_is_a_tie_and_a_domain_without_a_difference_tells_nothing():
    base = noisy(5)["A"]
    systems = {"A": base + (np.arange(300) < 200), "B": base, "C": base * (1 + 1e-15)}
    ranking = rank(systems, domains=DOMAINS, test="wilcoxon", average="domains")
    assert [pair.significant for pair in ranking.pairs] == [True, True, False]
    assert ranking.pairs[2].p == 1


def test_p_values_at_the_ends_of_the_scale_are_joined_and_printed():
    assert 0 < stouffer([0.0, 1.0]) < 0.05 < stouffer([0.01, 1.0]) <= 1
    ranking = rank(noisy(9, 5), test="wilcoxon")
    assert "(p < 0.00001)" in verdict(ranking.pairs[0], "Mean", 2)
    assert "< 0.00001" in format_rankings([ranking], "text", pairs=True)


def test_a_system_that_lacks_a_test_set_loses_on_its_segments():
    systems = noisy(5, 5)
    test_sets = [
        ScoredTestSet(Mean(), entries(systems), "both"),
        ScoredTestSet(Mean(), entries({"A": systems["A"]}), "one"),
    ]
    method = Method(test="wilcoxon")
    ranking = rank_means(test_sets, signature="", method=method, missing_counts_as_worst=True)
    expected = as_at_wmt24([systems["A"] - systems["B"], systems["A"] - systems["A"].min()])
    assert ranking.pairs[0].p == pytest.approx(expected, rel=1e-3, abs=0)


def test_max_t_is_refused():
    with pytest.raises(InputError, match="no resamples for max-T"):
        Method(test="wilcoxon", correction="max-t")
