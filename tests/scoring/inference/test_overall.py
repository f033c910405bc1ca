import json

import numpy as np
import pytest

from scoring.errors import InputError
from scoring.inference import Entry, Method, ScoredTestSet, rank_means
from scoring.inference.overall import OverallCell, OverallColumn, rank_overall, read_table
from scoring.metrics import get_metric
from tests.scoring.inference.boards import Loss, Mean, entries, noisy, rank, width

DE, CS, UK = (OverallColumn(slug, slug.upper()) for slug in ("de", "cs", "uk"))


class FromZero(Mean):
    worst_score = 0.0


def scored(systems, sources="en"):
    return ScoredTestSet(FromZero(), entries(systems), sources)


def without(name, systems):
    return {other: values for other, values in systems.items() if other != name}


def table(**options):
    """B is the best in German, but lacks Czech. Nobody has entered Ukrainian."""
    test_sets = {
        DE: scored(noisy(5, 9, 5.01)),
        CS: scored(without("B", noisy(3, 0, 2, seed=1)), "other"),
        UK: scored({}),
    }
    return rank_overall(test_sets, signature="mean", **options)


def test_a_system_that_lacks_a_test_set_is_left_out_with_its_scores():
    found = table()
    assert {s.id: s.score for s in found.ranking.systems} == pytest.approx({"A": 4, "C": 3.505})
    assert [system.id for system in found.left_out] == ["B"]
    assert found.cells["B"] == [OverallCell(pytest.approx(9), unbeaten=True), OverallCell()]
    assert [cell.unbeaten for cell in found.cells["A"]] == [False, True]
    assert (found.columns, found.lacks("B")) == ([DE, CS], [CS])
    assert [(one.slug, one.reason) for one in found.not_counted] == [("uk", "no entries")]


def test_a_missing_test_set_can_count_as_the_worst_score_in_every_resample():
    found = table(missing_counts_as_worst=True)
    best = found.ranking.systems[0]
    assert (best.id, best.score, found.left_out) == ("B", pytest.approx(4.5), [])
    assert [column.worst_score for column in found.columns] == [None, 0]
    assert width(best) == pytest.approx(width(rank(noisy(5, 9)).systems[0]) / 2)
    assert "counts as the worst score (0)" in " ".join(found.ranking.description)


def test_a_table_in_which_nobody_has_every_test_set_lists_them_all_as_left_out():
    test_sets = {DE: scored(noisy(5)), CS: scored(without("A", noisy(1, 2)))}
    found = rank_overall(test_sets, signature="mean")
    assert (found.ranking.systems, [system.id for system in found.left_out]) == ([], ["A", "B"])


@pytest.mark.parametrize("counts_as_worst", [False, True])
def test_a_table_comes_back_from_its_json(counts_as_worst):
    found = table(missing_counts_as_worst=counts_as_worst)
    stored = json.loads(json.dumps(found.as_dict()))
    assert read_table(stored, found.ranking) == found
    [b] = [one for one in stored["systems"] + stored["left_out"] if one["id"] == "B"]
    assert (b["scores"], b["lacks"]) == ({"de": pytest.approx(9)}, ["cs"])


def test_the_json_of_a_ranking_alone_gives_a_table_without_columns():
    ranking = rank(noisy(5, 4))
    assert read_table(ranking.as_dict(), ranking).cells == {"A": [], "B": []}


def stand_in(metric, tables):
    return ScoredTestSet(metric, [Entry("", "", table) for table in tables], "").stand_in


@pytest.mark.parametrize("name", ["bleu", "chrf", "chrf++", "rouge1", "rougeL", "ter"])
def test_the_worst_score_of_a_built_in_metric_is_that_of_an_empty_output(name):
    metric = get_metric(name)
    scorer = metric.index([["The ferry leaves at noon."]])
    empty = float(metric.score(scorer([""]).sum(axis=0)))
    assert stand_in(metric, [scorer(["The ferry leaves at one."])]) == empty


def test_a_missing_test_set_never_counts_as_better_than_an_entry():
    metric = get_metric("ter")
    assert stand_in(metric, [metric.index([["a b"]])(["c d e f g"])]) == 250


@pytest.mark.parametrize(("metric", "worst"), [(Mean(), 2), (Loss(), 9)])
def test_on_a_scale_without_a_known_end_the_worst_scored_segment_stands_in(metric, worst):
    tables = [np.array([[3, 1], [0, 0], [9, 1]]), np.array([[2, 1], [0, 0], [4, 1]])]
    assert stand_in(metric, tables) == worst


@pytest.mark.parametrize("test", ["bootstrap", "randomization"])
def test_equal_means_raise_alpha_false_alarms_when_one_system_lacks_a_test_set(test):
    generator, alarms = np.random.default_rng(0), 0
    for seed in range(300):
        a, b, second = generator.normal(size=(3, 80))
        test_sets = [scored({"A": a + 2, "B": b + 2.4}), scored({"A": second + 0.4}, "other")]
        method = Method(test=test, resamples=199, seed=seed)
        ranking = rank_means(test_sets, signature="", method=method, missing_counts_as_worst=True)
        alarms += ranking.pairs[0].significant
    assert 0.02 <= alarms / 300 <= 0.08


def test_a_system_with_a_gap_changes_nothing_in_the_randomization_of_two_others():
    def p_of_a_and_c(first):
        test_sets = [scored(first), scored(without("B", noisy(3, 0, 3.05, seed=1)), "other")]
        method = Method(test="randomization")
        ranking = rank_means(test_sets, signature="", method=method, missing_counts_as_worst=True)
        return [pair.p for pair in ranking.pairs if {pair.a, pair.b} == {"A", "C"}]

    systems = noisy(5, 8.05, 5.05)
    assert p_of_a_and_c(systems) == p_of_a_and_c(without("B", systems))


def test_a_test_set_without_any_system_cannot_count_as_the_worst():
    alone = ScoredTestSet(Mean(), [Entry("A", "A", np.ones((3, 2)))], "")
    with pytest.raises(InputError, match="has no system"):
        rank_means([alone, scored({})], signature="", missing_counts_as_worst=True)
