import numpy as np
import pytest

import scoring
from scoring import Method
from scoring.comparison import Comparison, Side, Texts, verdict
from scoring.comparison.markup import Markup
from scoring.inference import Pair, RatedPair
from scoring.metrics import get_metric
from scoring.metrics.mean import Mean

REFERENCE = [f"The ferry {n} leaves the port at noon{' again' * (n % 4)}" for n in range(85)]
DOMAINS = ["news"] * 50 + ["speech"] * 30 + ["tiny"] * 5
A = [text.replace("noon", "night") if n >= 50 else text for n, text in enumerate(REFERENCE)]
B = [text.replace("the port", "") if n < 50 else text for n, text in enumerate(REFERENCE)]


def compare(name="bleu", a=A, b=B, documents=None):
    metric = get_metric(name)
    scorer = metric.index([REFERENCE])
    texts = Texts(range(1, 86), [REFERENCE], None, documents, DOMAINS)
    return Comparison(metric, Side("A", a, scorer(a)), Side("B", b, scorer(b)), texts, Method())


@pytest.mark.parametrize("documents", [None, [str(n // 2) for n in range(85)]])
@pytest.mark.parametrize("name", ["bleu", "ter"])
def test_the_histogram_shows_the_resamples_of_the_ranking(name, documents):
    ranking = scoring.rank({"A": A, "B": B}, [REFERENCE], name, documents=documents)
    [pair], whole = ranking.pairs, compare(name, documents=documents).whole
    assert pair.a == "A" and whole.lead.value == pytest.approx(pair.delta)
    assert np.mean(whole.leads > 1e-9) == pair.wins
    assert (whole.a.low, whole.a.high) == pytest.approx(ranking.systems[0].ci)
    assert compare(name, B, A, documents).whole.leads == pytest.approx(-whole.leads)


@pytest.mark.parametrize("name", ["chrf", "ter"])
def test_each_domain_that_is_large_enough_is_scored_on_its_own_segments(name):
    news, speech = compare(name).by_domain
    assert [(s.label, s.segments) for s in (news, speech)] == [("news", 50), ("speech", 30)]
    assert news.b.value == pytest.approx(scoring.score(B[:50], [REFERENCE[:50]], name).score)
    assert speech.lead.high < 0 < news.lead.low


def test_the_bins_of_length_hold_every_segment_once():
    bins = compare().by_length
    assert len(bins) == 4 and sum(one.segments for one in bins) == 85
    for one in bins:
        low, high = map(int, one.label.split("–"))
        assert one.segments == sum(low <= len(text) <= high for text in REFERENCE)


@pytest.mark.parametrize("name", ["bleu", "ter"])
def test_segments_are_sorted_by_difference_and_searched_in_any_case(name):
    comparison = compare(name)
    assert set(comparison.find()[:50]) == set(comparison.find(order="b")[-50:]) == set(range(50))
    assert comparison.find(" NIGHT ", "source") == list(range(50, 85))
    assert comparison.find("no such words") == []


@pytest.mark.parametrize(("rated", "shared"), [(slice(40, 85), 20), (slice(60, 85), 0)])
def test_outside_scores_are_compared_on_the_segments_that_both_have(rated, shared):
    a, b = np.zeros((2, 85, 2))
    a[:40], a[40:60], b[rated] = (90, 1), (3, 1), (5, 1)
    texts = Texts(range(1, 86), [REFERENCE], domains=DOMAINS)
    comparison = Comparison(Mean("m", "M", True), Side("A", A, a), Side("B", B, b), texts, Method())
    assert len(comparison.find()) == shared
    if shared:
        assert comparison.whole.lead.value == -2
    else:
        markup = Markup(comparison, decimals=2)
        assert markup.histogram() is markup.slices("domain") is None


def test_slices_below_the_sites_least_size_are_not_shown():
    _, table = Markup(compare(), decimals=2, fewest=40).slices("domain")
    assert "news" in table and "speech" not in table


@pytest.mark.parametrize(
    ("pair", "sentence"),
    [
        ({"delta": 1.5, "p": 0.002}, "A is significantly better than B, by 1.50 X (p = 0.002)."),
        ({"delta": 0.1, "p": 0.4}, "tied: A's lead of 0.10 X may be chance (p = 0.400)."),
        ({"delta": 0, "p": 1}, "A and B have the same X, so they are tied (p = 1.000)."),
        ({"delta": -2, "p": 0.01, "segments": 20}, "than A, by 2.00 X on the 20 segments that"),
        ({"delta": 0, "p": 1, "segments": 0}, "not rated on any common segment"),
    ],
)
def test_the_verdict_is_one_sentence(pair, sentence):
    fields = {"wins": 1, "ties": 0, "significant": pair["p"] < 0.05, **pair}
    if "segments" in pair:
        found = RatedPair("A", "B", "a", "b", **fields, disagrees=pair["delta"] < 0)
    else:
        found = Pair("A", "B", "a", "b", **fields)
    assert sentence in verdict(found, "X", 2)
