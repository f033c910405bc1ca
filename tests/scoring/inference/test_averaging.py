"""Averaging by domain: the scores, the resamples within domains, and what a ranking says."""

from dataclasses import replace

import numpy as np
import pytest

from scoring import InputError
from scoring.inference import Entry, Method, ScoredTestSet, estimate_power, rank_means
from scoring.inference.averaging import DomainMap, average_score, require_domains
from scoring.inference.narrowing import narrowed
from scoring.inference.rating_power import estimate_rating_power
from scoring.inference.ratings import rank_ratings
from scoring.inference.units import choose_units, joint_freedom
from scoring.metrics.mean import Mean as Ratings
from tests.scoring.inference.boards import Loss, Mean, entries, entry, noisy, rank, width

BY_DOMAIN = Method(average="domains")
DOMAINS = ["news"] * 240 + ["speech"] * 60
RATINGS = Ratings("esa", "ESA", True)


def by_domain(systems, domains=DOMAINS, **settings):
    return rank(systems, domains=domains, average="domains", **settings)


def steps(news, speech):
    return np.array([float(news)] * 240 + [float(speech)] * 60)


def ids(length, segments=300):
    return [f"doc{number // length}" for number in range(segments)]


def rated(name, values, where=slice(None)):
    statistics = np.zeros((len(values), 2))
    statistics[where] = entry(name, values).statistics[where]
    return Entry(name, name, statistics)


def rank_rated(systems, domains=DOMAINS, method=BY_DOMAIN):
    return rank_ratings(RATINGS, systems, signature="", domains=domains, method=method)


def test_each_domain_has_the_same_weight_and_can_turn_the_order_around():
    systems = {"A": steps(3, 0), "B": steps(2, 3)}
    assert [one.name for one in rank(systems, domains=DOMAINS).systems] == ["A", "B"]
    ranking = by_domain(systems)
    assert [(one.name, one.score) for one in ranking.systems] == [("B", 2.5), ("A", 1.5)]
    assert average_score(Mean(), entry("B", systems["B"]).statistics, DOMAINS, BY_DOMAIN) == 2.5
    assert average_score(Mean(), entry("B", systems["B"]).statistics, DOMAINS, Method()) == 2.2
    assert "the plain mean of the scores in 2 domains" in " ".join(ranking.description)


def test_domains_change_nothing_unless_they_are_asked_for():
    systems = noisy(5, 4.9, 4)
    assert rank(systems, domains=DOMAINS, documents=ids(3)) == rank(systems, documents=ids(3))


def test_a_resample_keeps_the_share_of_each_domain():
    assert by_domain({"A": steps(0, 8)}).systems[0].ci == (4, 4)


def test_an_interval_is_as_wide_as_theory_says():
    [system] = by_domain(noisy(5), resamples=4000).systems
    assert width(system) == pytest.approx(1.96 * np.sqrt(1 / 240 + 1 / 56), rel=0.12)


@pytest.mark.parametrize("metric", [Mean(), Loss()])
@pytest.mark.parametrize("correction", ["none", "max-t"])
@pytest.mark.parametrize("test", ["bootstrap", "koehn", "shifted", "randomization"])
def test_every_test_weighs_the_domains_alike(test, correction, metric):
    """A's leads in the two domains cancel, and C's small lead counts for much."""
    base = noisy(5)["A"]
    systems = {"A": base + steps(1, -1), "B": base, "C": base + steps(0, 1)}
    ranking = by_domain(systems, test=test, correction=correction, metric=metric)
    differing = {pair.a + pair.b for pair in ranking.pairs if pair.significant}
    assert set(map(frozenset, differing)) == {frozenset("AC"), frozenset("BC")}


def test_the_unit_is_chosen_for_the_test_set_and_not_for_each_domain():
    ranking = by_domain(noisy(5, 4), documents=ids(10))
    assert (ranking.method.unit, ranking.units) == ("document", 30)
    assert by_domain(noisy(5, 4), documents=ids(20)).method.unit == "segment"


def test_neither_the_names_of_the_domains_nor_the_order_of_the_systems_leave_a_trace():
    systems = noisy(5, 4.9, 4)
    renamed = [{"news": "z", "speech": "a"}[name] for name in DOMAINS]
    assert by_domain(dict(reversed(systems.items())), renamed) == by_domain(systems)


def test_a_ranking_of_fewer_systems_can_be_read_off():
    systems = noisy(5, 4.9, 4)
    fewer = by_domain({name: systems[name] for name in "AC"}, documents=ids(30), unit="document")
    assert narrowed(by_domain(systems, documents=ids(30), unit="document"), "AC") == fewer


@pytest.mark.parametrize(
    ("name", "others", "score"), [("stray", 99, 1), ("", 99, 1), ("Canary", 5, 1), ("poem", 5, 5)]
)
def test_a_stray_segment_is_no_domain(name, others, score):
    ranking = by_domain({"A": np.array([9.0] + [1] * others)}, [name] + ["news"] * others)
    assert ranking.systems[0].score == score
    assert ("is left out" in " ".join(ranking.description)) == (score == 1)


def test_segments_without_a_domain_are_one_together():
    ranking = by_domain({"A": steps(0, 8)}, ["news"] * 240 + [""] * 60)
    assert ranking.systems[0].score == 4
    assert "Some segments have no domain" in ranking.warnings[0]


@pytest.mark.parametrize("domains", [None, [""] * 300, ids(2)])
def test_without_usable_domains_a_ranking_warns_and_a_command_refuses(domains):
    systems = noisy(5, 4)
    ranking, plain = by_domain(systems, domains), rank(systems)
    assert (ranking.systems, ranking.method) == (plain.systems, plain.method)
    assert "over all segments at once instead" in ranking.warnings[0]
    with pytest.raises(InputError, match="cannot be averaged by domain"):
        require_domains(domains, BY_DOMAIN)


def test_domains_of_another_length_are_refused():
    with pytest.raises(InputError, match="299 domains for 300 segments"):
        by_domain(noisy(5), DOMAINS[1:])
    with pytest.raises(InputError, match="299 domains for 300 segments"):
        rank_rated([rated("A", steps(1, 2), slice(9))], DOMAINS[1:])


def test_a_document_in_two_domains_is_a_unit_in_each():
    ranking = by_domain(noisy(5, 4), documents=ids(7))
    assert ranking.units == len(set(ids(7))) + 1
    assert any("1 document lie in several domains" in warning for warning in ranking.warnings)


def test_a_domain_of_two_documents_cannot_decide_a_pair():
    """The bootstrap would find the lead in every resample, though two coins can give it."""
    documents = [*ids(1, 240), *["first"] * 30, *["second"] * 30]
    systems = {"A": steps(0, 1), "B": steps(0, 0)}
    ranking = by_domain(systems, documents=documents)
    assert ranking.method.test == "randomization"
    assert ranking.pairs[0].p == pytest.approx(0.5, abs=0.05)
    assert "A domain has only 2 documents" in ranking.warnings[0]
    asked_for = by_domain(systems, documents=documents, test="koehn")
    assert asked_for.pairs[0].significant and "Only the randomization" in asked_for.warnings[0]


def test_a_ranking_names_no_domain_as_that_could_betray_the_public_part():
    ranking = by_domain(noisy(5, 4), ["geheim1"] + ["geheim2"] * 297 + ["geheim3"] * 2)
    assert ranking.warnings and "geheim" not in str(ranking.as_dict())


def test_equal_domains_add_their_degrees_of_freedom_and_a_small_one_holds_them_down():
    ten, hundred = (choose_units("segment", count, None) for count in (10, 100))
    assert joint_freedom([ten] * 3) == pytest.approx(27)
    assert 9 < joint_freedom([ten, hundred]) < 11


def test_a_system_that_lacks_a_domain_has_the_mean_of_the_others():
    systems = [rated("A", steps(4, 0)), rated("B", steps(3, 9), slice(240))]
    ranking = rank_rated(systems)
    assert [(one.name, one.score, one.ci) for one in ranking.systems] == [
        ("B", 3, (3, 3)),
        ("A", 2, (2, 2)),
    ]
    assert average_score(RATINGS, systems[1].statistics, DOMAINS, BY_DOMAIN) == 3
    assert (ranking.pairs[0].delta, ranking.pairs[0].disagrees) == (-1, True)
    warnings = " ".join(ranking.warnings)
    assert "For 1 of the 2 systems, some domain has no rating" in warnings
    assert "In 1 pair, the two systems share no segment of some domain" in warnings


def test_a_domain_counts_however_few_of_its_segments_were_rated():
    systems = [rated("A", steps(1, 4), slice(241)), rated("B", steps(1, 1), slice(5, None))]
    ranking = rank_rated(systems)
    assert (ranking.systems[0].score, ranking.pairs[0].delta) == (2.5, 1.5)
    assert not ranking.pairs[0].significant, "the whole lead comes from one rated segment"


def test_a_system_that_was_rated_only_on_the_canary_is_left_out():
    systems = [rated("A", steps(4, 0)), rated("B", steps(9, 9), slice(1))]
    assert [one.name for one in rank_rated(systems, ["canary", *DOMAINS[1:]]).systems] == ["A"]
    assert not rank_rated(systems[1:], ["canary", *DOMAINS[1:]]).systems


def test_a_small_domain_raises_the_gap_that_can_be_detected():
    systems = noisy(5, 4.9, 4.8)
    plain = estimate_power(Mean(), entries(systems), domains=DOMAINS)
    averaged = estimate_power(Mean(), entries(systems), domains=DOMAINS, method=BY_DOMAIN)
    assert averaged.segments == 300
    assert averaged.gap / plain.gap == pytest.approx(np.sqrt(75 * (1 / 240 + 1 / 56)), rel=0.15)
    with_gaps = [rated(name, systems[name], slice(at, None)) for at, name in enumerate(systems)]
    power = estimate_rating_power(RATINGS, with_gaps, domains=DOMAINS, method=BY_DOMAIN)
    assert power.gap == pytest.approx(averaged.gap, rel=0.1)


@pytest.mark.parametrize("test", ["bootstrap", "randomization"])
def test_a_mean_over_test_sets_weighs_each_alike_however_many_domains_it_has(test):
    first = ScoredTestSet(Mean(), entries({"A": steps(0, 8), "B": steps(1, 3)}), "", None, DOMAINS)
    second = ScoredTestSet(Mean(), entries({"A": steps(0, 10)}), "other")
    method = replace(BY_DOMAIN, test=test)
    ranking = rank_means([first, second], signature="", method=method, missing_counts_as_worst=True)
    a, b = ranking.systems
    assert (a.score, b.score, b.ci) == (3, 1, (1, 1))
    assert np.mean(a.ci) == pytest.approx(3, abs=0.05)
    assert "In 1 of the test sets, scores are averaged" in " ".join(ranking.description)


def copies(kept, documents):
    """Return the interval of a system on a test set, and on that beside a copy of `kept` rows."""
    [whole] = entries(noisy(5))
    places = np.arange(300)[kept]
    part = replace(whole, statistics=whole.statistics * np.isin(range(300), places)[:, None])
    domains = DomainMap.of(DOMAINS).only(places).spread_out(places, 300)
    test_sets = [
        ScoredTestSet(Mean(), [whole], "same", documents, DOMAINS),
        ScoredTestSet(Mean(), [part], "same", documents, domains),
    ]
    return [rank_means(test_sets[:n], signature="", method=BY_DOMAIN).systems[0] for n in (1, 2)]


@pytest.mark.parametrize("documents", [None, ids(10)])
def test_test_sets_with_the_same_sources_share_the_draw_of_each_domain(documents):
    alone, both = copies(slice(1, -1), documents)
    assert width(both) == pytest.approx(width(alone), rel=0.07)


def test_a_domain_that_lacks_most_of_the_shared_units_is_drawn_alone():
    """A resample without any of its own segments would have no score."""
    _, both = copies(slice(243), None)
    assert both.ci[0] < both.score < both.ci[1]
