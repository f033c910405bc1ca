import json

import numpy as np
import pytest

from scoring.errors import InputError
from scoring.inference import TESTS, Entry, Method, rank_statistics
from scoring.inference.ranking import find_groups, rank_ranges
from tests.scoring.inference.boards import Loss, Mean, entry, noisy, rank, width


def beats(count, *pairs):
    matrix = np.zeros((count, count), dtype=bool)
    for a, b in pairs:
        matrix[a, b] = True
    return matrix


@pytest.mark.parametrize(
    ("matrix", "groups", "ranges"),
    [
        (beats(3), [1, 1, 1], [(1, 3)] * 3),
        (beats(3, (0, 1), (0, 2), (1, 2)), [1, 2, 3], [(1, 1), (2, 2), (3, 3)]),
        (beats(3, (0, 2), (1, 2)), [1, 1, 2], [(1, 2), (1, 2), (3, 3)]),
        (beats(3, (0, 2)), [1, 1, 1], [(1, 2), (1, 3), (2, 3)]),
        # Beating the next system is not enough for a line.
        (beats(3, (0, 1), (1, 2)), [1, 1, 1], [(1, 2), (2, 2), (2, 3)]),
    ],
)
def test_groups_and_rank_ranges_follow_from_who_beats_whom(matrix, groups, ranges):
    assert find_groups(matrix) == groups
    assert rank_ranges(matrix) == ranges


def test_two_systems_tie_and_one_is_below():
    ranking = rank(noisy(4, 5.01, 5))
    assert [(s.name, s.group, s.rank) for s in ranking.systems] == [
        ("B", 1, (1, 2)),
        ("C", 1, (1, 2)),
        ("A", 2, (3, 3)),
    ]
    assert [p.a + p.b for p in ranking.pairs] == ["BC", "BA", "CA"]
    assert [p.delta for p in ranking.pairs] == pytest.approx([0.01, 1.01, 1])


def test_the_lowest_score_leads_where_lower_is_better():
    ranking = rank(noisy(5, 4), metric=Loss())
    assert [system.name for system in ranking.systems] == ["B", "A"]
    assert (ranking.pairs[0].delta, ranking.pairs[0].wins) == (pytest.approx(1), 1)


def test_systems_differ_although_their_intervals_overlap():
    values = noisy(5)["A"]
    first, second = rank({"A": values + 0.01, "B": values}).systems
    assert first.ci[0] < second.ci[1]
    assert (first.group, second.group) == (1, 2)


@pytest.mark.parametrize("test", TESTS)
def test_the_order_of_the_entries_leaves_no_trace(test):
    systems = noisy(5, 5.1, 5.05)
    systems["twin"] = systems["A"]
    assert rank(systems, test=test) == rank(dict(reversed(systems.items())), test=test)


@pytest.mark.parametrize("test", TESTS)
def test_a_new_system_changes_no_other_interval_or_p(test):
    systems = noisy(5.1, 5, 4.9)
    after = rank(systems, test=test)
    del systems["C"]
    before = rank(systems, test=test)
    assert before.pairs[0] == after.pairs[0]
    assert [s.ci for s in before.systems] == [s.ci for s in after.systems[:2]]


def test_seed_zero_is_a_seed_like_any_other():
    systems = noisy(5.1, 5)
    assert rank(systems, seed=0) == rank(systems, seed=0)
    assert rank(systems, seed=0).systems != rank(systems, seed=1).systems


def test_no_system_one_system_and_one_segment_can_be_ranked():
    assert rank({}, test="randomization", correction="max-t").systems == []
    [alone] = rank(noisy(5), test="randomization", correction="max-t").systems
    assert (alone.group, alone.rank) == (1, (1, 1))
    assert width(alone) == pytest.approx(2 * 1.96 / 300**0.5, rel=0.08)
    assert rank({"A": [3.0]}).systems[0].ci == (3, 3)


def test_ids_tell_apart_systems_of_one_name():
    same = [Entry(id_, "x", entry("", values).statistics) for id_, values in noisy(4, 5).items()]
    [pair] = rank_statistics(Mean(), same, signature="").pairs
    assert (pair.a, pair.b, pair.a_id, pair.b_id) == ("x", "x", "B", "A")


def test_a_ranking_survives_json_unchanged():
    stored = rank(noisy(5, 4), seed=np.int64(3), alpha=np.float64(0.1)).as_dict()
    assert json.loads(json.dumps(stored, allow_nan=False)) == stored
    assert stored["method"] == {
        "test": "bootstrap",
        "unit": "segment",
        "units": 300,
        "correction": "none",
        "alpha": 0.1,
        "resamples": 1000,
        "seed": 3,
        "average": "segments",
    }


@pytest.mark.parametrize("test", TESTS)
@pytest.mark.parametrize("correction", ["none", "max-t"])
def test_progress_rises_to_one(test, correction):
    shares = []
    systems = [entry(*system) for system in noisy(5, 4, 3).items()]
    method = Method(test=test, correction=correction)
    rank_statistics(Mean(), systems, signature="", method=method, progress=shares.append)
    assert shares == sorted(shares) and 0 < shares[0] < shares[-1] == 1


@pytest.mark.parametrize(
    ("systems", "message"),
    [
        ([entry("A", [1.0]), entry("A", [2.0])], "2 systems have the id 'A'"),
        ([entry("A", [1.0]), entry("B", [1.0, 2.0])], "B has statistics of shape"),
        ([entry("A", [])], "at least one segment"),
        ([entry("A", [1.0, np.nan])], "A: the statistics of segment 2 are not finite"),
    ],
)
def test_statistics_that_cannot_be_compared_are_refused(systems, message):
    with pytest.raises(InputError, match=message):
        rank_statistics(Mean(), systems, signature="")


@pytest.mark.filterwarnings("ignore:.*encountered in divide")
def test_a_score_that_is_undefined_on_some_resample_is_refused():
    system = Entry("A", "A", np.array([[1.0, 1.0], [1.0, 0.0]]))
    with pytest.raises(InputError, match="A: Mean is not a finite number"):
        rank_statistics(Mean(), [system], signature="")


@pytest.mark.parametrize(
    "settings",
    [
        {"test": "t-test"},
        {"unit": None},
        {"correction": "holm"},
        {"alpha": 0},
        {"alpha": 5},
        {"alpha": float("nan")},
        {"resamples": 0},
        {"resamples": 10**9},
        {"resamples": 10.5},
        {"seed": -1},
        {"seed": True},
    ],
)
def test_a_bad_setting_is_refused_by_name(settings):
    with pytest.raises(InputError, match=f"(?i){next(iter(settings))}"):
        Method(**settings)
