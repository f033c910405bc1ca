from datetime import timedelta

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from leaderboard.models import Assignment, Item, Task, TestSet
from leaderboard.rating import progress
from leaderboard.rating.claims import ABANDONED_AFTER, Claims
from leaderboard.rating.progress import WorkAmount, WorkState
from tests.leaderboard import rounds
from tests.leaderboard.rating.steps import ask, change, finish, leave_out, score, small_round, wait


def state(round_rater):
    return progress.of_rater(round_rater.rater)[0].state


def lapsed(round_rater):
    return list(Claims(round_rater.round).lapsed(round_rater))


def test_each_passage_goes_to_one_rater_who_keeps_it_until_it_is_finished(entered):
    _, ann, ben, cy = small_round(entered)
    assert state(ann) == WorkState.AVAILABLE
    first, second = ask(ann), ask(ben)
    assert ask(ann) == first and first.passage != second.passage and ask(cy) is None
    assert (state(ann), state(cy)) == (WorkState.HOLDING, WorkState.WITH_OTHERS)
    finish(first), finish(second)
    wait()
    assert [ask(one) for one in (ann, ben, cy)] == [None] * 3
    assert state(cy) == WorkState.NONE_LEFT and Assignment.objects.count() == 2


def test_the_work_done_so_far_is_spread_over_the_test_set(entered):
    _, *raters = small_round(entered, segments=120, raters=20)
    starts = []
    for rater in raters:
        starts.append(ask(rater).passage.positions[0])
        in_speech = sum(start >= 96 for start in starts)
        assert abs(in_speech - len(starts) / 5) < 1.5
        if len(starts) == 10:
            assert {start // 24 for start in starts} == {0, 1, 2, 3, 4}


def test_an_abandoned_passage_goes_whole_to_another_rater_once_none_is_fresh(entered):
    _, ann, ben, _ = small_round(entered)
    abandoned = ask(ann)
    score(abandoned, 1, 1, 40)
    wait()
    assert finish(ask(ben)).passage != abandoned.passage
    taken = ask(ben)
    assert taken.passage == abandoned.passage
    assert taken.items.filter(answered_at=None).count() == abandoned.items.count()
    assert ask(ann) is None and state(ann) == WorkState.WITH_OTHERS
    assert score(abandoned, 1, 2, 60).scores == [60]
    assert (lapsed(ann), lapsed(ben), ask(ben)) == ([abandoned], [], taken)


def test_nobody_is_left_to_work_on_a_passage_that_another_has_finished(entered):
    _, ann, ben, _ = small_round(entered, segments=3)
    abandoned = ask(ann)
    wait()
    taken = ask(ben)
    finish(abandoned)
    assert lapsed(ben) == [taken] and ask(ben) is None
    leave_out(ann)
    assert lapsed(ben) == [] and ask(ben) == taken


@pytest.mark.parametrize("step", [ask, lambda rater: score(rater.assignments.get(), 1, 1, 40)])
def test_any_step_keeps_a_passage_for_another_hour(entered, step):
    _, ann, ben, _ = small_round(entered, segments=3)
    ask(ann)
    wait()
    step(ann)
    wait(ABANDONED_AFTER - timedelta(minutes=1))
    assert ask(ben) is None


def test_a_rater_resumes_a_lapsed_passage_that_is_free_again(entered):
    _, ann, ben, _ = small_round(entered, segments=3)
    first = ask(ann)
    score(first, 1, 1, 40)
    items = list(first.items.values_list("pk", "text", "scores"))
    wait()
    ask(ben)
    wait()
    assert ask(ann) == first and list(first.items.values_list("pk", "text", "scores")) == items
    assert ask(ben) is None


@pytest.mark.parametrize("is_finished", [False, True])
def test_the_passages_of_a_rater_who_is_left_out_go_to_another(entered, is_finished):
    _, ann, ben, _ = small_round(entered, segments=3)
    first = finish(ask(ann)) if is_finished else ask(ann)
    leave_out(ann)
    assert ask(ann) is None and state(ann) == WorkState.NONE_LEFT
    assert score(first, 1, 1, 7).scores == [7]
    leave_out(ann, False)
    assert ask(ben) is None
    leave_out(ann)
    assert ask(ben).passage == first.passage
    leave_out(ann, False)
    assert ask(ann) is None and bool(ask(ben)) != is_finished


def test_a_revoked_link_frees_the_held_passage_but_not_the_finished_one(entered):
    _, ann, ben, _ = small_round(entered)
    finish(ask(ann))
    held = ask(ann)
    change(ann, digest="")
    assert ask(ann) is None
    assert finish(ask(ben)).passage == held.passage and ask(ben) is None


def test_a_rater_of_a_team_needs_two_systems_of_others(entered):
    _, ann, ben, _ = small_round(entered, submissions=[entered.first, entered.second])
    change(ann, team=entered.alpha)
    assert ask(ann) is None and state(ann) == WorkState.OWN_TEAM and ask(ben)


@pytest.mark.parametrize(("model", "field"), [(Task, "archived"), (TestSet, "hidden")])
def test_a_round_pauses_with_its_task_or_test_set_and_loses_no_answer(entered, model, field):
    _, ann, ben, _ = small_round(entered)
    held = ask(ann)
    model.objects.update(**{field: True})
    assert ask(ann) is None and ask(ben) is None
    (own,) = progress.of_rater(ann.rater)
    assert (own.state, own.held, own.may_revise) == (WorkState.PAUSED, None, False)
    assert score(held, 1, 1, 40).scores == [40]
    model.objects.update(**{field: False})
    assert ask(ann) == held


def test_a_closed_round_has_no_work(entered):
    round_, ann, ben, _ = small_round(entered)
    finish(ask(ann)), ask(ann)
    rounds.close(entered, round_)
    assert ask(ann) is None and ask(ben) is None and state(ann) == WorkState.CLOSED


def test_the_number_of_queries_does_not_grow_with_the_round(entered):
    counts = []
    for name, segments in (("Small", 6), ("Large", 120)):
        _, ann, *others = small_round(
            entered, segments, segments // 10 + 2, name=name, spoiled_percent=30
        )
        assert all(map(ask, others))
        with CaptureQueriesContext(connection) as queries:
            assert ask(ann)
        counts.append(len(queries))
    assert counts[0] == counts[1] <= 20


def test_progress_counts_passages_and_segments_and_writes_nothing(entered):
    round_, ann, ben, cy = small_round(entered, segments=15)
    ask(cy)
    wait()
    finish(ask(ann))
    held = ask(ann)
    score(held, 1, 1, 40)
    with CaptureQueriesContext(connection) as queries:
        whole, (own,) = progress.of_round(round_), progress.of_rater(ann.rater)
    assert all(query["sql"].startswith("SELECT") for query in queries)
    amounts = [WorkAmount(count, 3 * count) for count in (5, 1, 1, 3, 0)]
    assert whole == progress.RoundProgress(*amounts) and not whole.is_complete
    assert (own.held, own.passages_finished, own.passages_free) == (held, 1, 3)
    assert own.items_answered == Item.objects.exclude(scores=[]).count()

    change(ann, digest=""), leave_out(ben), leave_out(cy)
    assert progress.of_round(round_).stranded == WorkAmount(4, 12)
