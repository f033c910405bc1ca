"""Known values, SciPy and a short calibration, on the real WMT24 en-de systems."""

from dataclasses import replace

import numpy as np
import pytest
from scipy import stats

from scoring.inference import TESTS, Entry, Method, rank_statistics
from scoring.inference.averaging import average_score
from scoring.inference.ratings import rank_ratings
from scoring.presentation.headline import headline
from tests.benchmarks import best_variant, by_domain, calibration, true_ranks
from tests.benchmarks.wmt24_boards import load
from tests.benchmarks.wmt24_ratings import load_ratings

QUICK = Method(resamples=199)
QUICK_MAX_T = replace(QUICK, correction="max-t")


@pytest.fixture(scope="module")
def board(data):
    return load()


def rank(board, names=None, **settings):
    entries = [
        Entry(name, name, board.statistics[board.names.index(name)])
        for name in names or board.names
    ]
    documents, method = board.documents.tolist(), Method(**settings)
    return rank_statistics(board.metric, entries, signature="", documents=documents, method=method)


def differing(ranking):
    return sum(pair.significant for pair in ranking.pairs)


def half_width(ranking):
    return np.mean([np.diff(system.ci) for system in ranking.systems[:5]]) / 2


def test_resampling_segments_gives_the_known_ranking(board):
    ranking = rank(board, unit="segment")
    assert [(s.name, round(s.score, 2), s.group, s.rank) for s in ranking.systems[:2]] == [
        ("TranssionMT", 34.66, 1, (1, 2)),
        ("ONLINE-B", 34.63, 1, (1, 2)),
    ]
    assert (len(ranking.pairs), ranking.systems[-1].group) == (325, 11)
    assert differing(ranking) == pytest.approx(296, abs=3)
    assert half_width(ranking) == pytest.approx(1.1, abs=0.07)


def test_resampling_documents_gives_the_known_runs_of_tied_systems(board):
    ranking = rank(board, unit="document")
    place = {system.id: number for number, system in enumerate(ranking.systems, 1)}
    runs = " ".join(f"{place[run[0]]}-{place[run[-1]]}" for run in ranking.tied)
    assert runs == "1-3 3-5 4-8 7-9 9-13 11-14 17-19 25-26"
    assert headline(ranking.systems) == "TranssionMT, ONLINE-B and ONLINE-W are tied for first."


def test_resampling_documents_gives_the_known_wider_intervals(board):
    ranking = rank(board)
    assert (ranking.method.unit, ranking.units, ranking.warnings) == ("document", 171, [])
    assert differing(ranking) == pytest.approx(289, abs=3)
    assert half_width(ranking) == pytest.approx(1.6, abs=0.12)


def test_max_t_still_finds_most_differences_among_325_pairs(board):
    assert 230 < differing(rank(board, correction="max-t")) < differing(rank(board))


@pytest.mark.parametrize("test", TESTS)
def test_the_two_identical_submissions_tie(board, test):
    assert rank(board, ["CycleL", "CycleL2"], test=test).pairs[0].p == 1


def test_p_values_for_bleu_agree_with_scipy(board):
    names = ["GPT-4", "ONLINE-A"]
    both = np.concatenate([board.statistics[board.names.index(name)] for name in names])
    rows = np.arange(len(both)).reshape(2, -1)

    def lead(first, second, axis):
        a, b = (np.stack([c[side].sum(axis) for c in both.T], -1) for side in (first, second))
        return board.metric.score(a) - board.metric.score(b)

    options = {"n_resamples": 5000, "batch": 500, "rng": 1}
    resampled = stats.bootstrap(rows, lead, paired=True, method="percentile", **options)
    swapped = stats.permutation_test(rows, lead, permutation_type="samples", **options)
    expected = {
        "bootstrap": 2 * np.mean(resampled.bootstrap_distribution <= 0),
        "randomization": swapped.pvalue,
    }
    for test, p in expected.items():
        [pair] = rank(board, names, unit="segment", test=test, resamples=5000).pairs
        assert 0.03 < p < 0.3
        assert pair.p == pytest.approx(p, abs=0.02)


@pytest.mark.parametrize(
    ("test", "unit", "swapped", "size", "band"),
    [
        ("bootstrap", "segment", "segment", None, (3, 7)),
        ("bootstrap", "document", "document", None, (3, 7)),
        ("bootstrap", "document", "document", 10, (3, 7)),
        ("randomization", "document", "document", None, (3, 7)),
        ("koehn", "segment", "segment", None, (7, 13)),
        ("bootstrap", "segment", "document", None, (10, 30)),
    ],
)
def test_equal_systems_raise_the_stated_false_alarms(board, test, unit, swapped, size, band):
    method = replace(QUICK, test=test, unit=unit)
    assert band[0] <= calibration.false_alarms(board, 600, method, swapped, size=size) <= band[1]


def test_max_t_holds_alpha_for_any_pair_among_ten(board):
    assert calibration.false_alarms(board, 300, QUICK_MAX_T, "document", count=10) <= 7.5
    assert calibration.false_alarms(board, 50, QUICK, "document", count=10) > 40


def test_intervals_from_300_segments_cover_the_full_score(board):
    assert 93 <= calibration.coverage(board, 400, "segment", 300) <= 97


def test_a_test_set_of_the_estimated_size_finds_a_gap_four_times_in_five(board):
    *_, found = calibration.detection(board, 200, "segment", ("Aya23", "IKUN"))
    assert 72 <= found <= 88


def test_the_benchmark_counts_one_range_apart_from_all_ranges():
    all_tied = [(1, 3), (1, 3), (1, 3)]
    rightly_apart = [(1, 1), (2, 2), (3, 3)]
    first_two_swapped = [(2, 2), (1, 1), (3, 3)]
    last_beats_second = [(1, 3), (2, 3), (1, 2)]
    rates = true_ranks.count_rates([all_tied, rightly_apart, first_two_swapped, last_beats_second])
    assert rates == true_ranks.RankRates(
        best_unbeaten=75, all_unbeaten=25, average_range=75, worst_range=75, all_ranges=50
    )


def test_rank_ranges_of_real_systems_hold_their_true_ranks(board):
    plain = true_ranks.of_real_systems(board, 40, QUICK)
    corrected = true_ranks.of_real_systems(board, 40, QUICK_MAX_T)
    assert plain.best_unbeaten >= 92.5
    assert plain.average_range >= 95
    assert corrected.all_ranges >= 92.5
    assert corrected.all_ranges > plain.all_ranges


def test_among_equal_systems_only_max_t_keeps_all_rank_ranges_true(board):
    plain = true_ranks.of_equal_systems(board, 80, QUICK, count=10)
    corrected = true_ranks.of_equal_systems(board, 80, QUICK_MAX_T, count=10)
    assert 70 <= plain.best_unbeaten <= 92.5
    assert plain.all_ranges < 80
    assert corrected.all_ranges >= 92.5


def test_trying_often_buys_a_lead_unless_max_t_sees_every_try(board):
    assert best_variant.false_leads(board, 100, QUICK, variants=1) <= 6
    assert 12 <= best_variant.false_leads(board, 100, QUICK, variants=20) <= 35
    assert best_variant.false_leads(board, 40, QUICK_MAX_T, variants=20, keep_all=True) <= 7.5


def test_bleu_by_domain_is_the_mean_of_four_corpus_scores_without_the_canary(board):
    rows = board.statistics[board.names.index("GPT-4")]
    domains = ("literary", "news", "social", "speech")
    scores = [board.metric.score(rows[board.domains == name].sum(axis=0)) for name in domains]
    found = average_score(board.metric, rows, board.domains.tolist(), by_domain.BY_DOMAIN)
    assert found == pytest.approx(np.mean(scores))


@pytest.mark.parametrize(
    ("language", "known"),
    [
        ("hin", {"Claude-3.5": 92.15, "TranssionMT": 92.10, "refA": 86.55, "IKUN-C": 71.93}),
        ("ces", {"refA": 93.88, "ONLINE-W": 92.82, "IKUN-C": 72.59}),
    ],
)
def test_esa_ratings_by_domain_have_their_known_values(data, language, known):
    ratings = load_ratings(language)
    ranking = rank_ratings(
        ratings.metric,
        list(map(Entry, ratings.names, ratings.names, ratings.statistics)),
        signature="",
        documents=ratings.documents.tolist(),
        domains=ratings.domains.tolist(),
        method=by_domain.BY_DOMAIN,
    )
    assert {one.name: round(one.score, 2) for one in ranking.systems if one.name in known} == known


def test_on_ratings_with_a_domain_of_two_documents_only_wilcoxon_errs_often(data):
    ratings, quick = load_ratings("ces"), replace(by_domain.BY_DOMAIN, resamples=199)
    assert by_domain.false_alarms(ratings, 200, quick) <= 8
    assert by_domain.false_alarms(ratings, 100, replace(quick, test="wilcoxon")) > 40
