from datetime import timedelta
from itertools import pairwise

import pytest
from django.utils import timezone

from leaderboard.models import Assignment, Item, Round
from leaderboard.rating import answering
from leaderboard.rating.answer_checks import MOST_ERRORS
from leaderboard.rating.answering import ItemAnswer, RoundClosedError
from scoring.errors import InputError
from tests.leaderboard.rating.steps import ask, finish, score, score_screen, small_round, wait

TWO_CRITERIA = [{"name": "Fluency"}, {"name": "Coverage"}]


@pytest.fixture
def held(entered):
    _, ann, *_ = small_round(entered, marks_errors=True)
    return ask(ann)


def everything():
    return list(Item.objects.values()), list(Assignment.objects.values())


def seconds(assignment):
    answered = assignment.items.exclude(answered_at=None).order_by("answered_at")
    assert all(a.answered_at <= b.started_at for a, b in pairwise(answered))
    return [round((one.answered_at - one.started_at).total_seconds(), -1) for one in answered]


def test_a_bad_answer_is_refused_with_its_cause_and_nothing_is_stored(held):
    held.items.update(text="𝒜 cat")
    bad = {
        "one for each criterion": [{"scores": value} for value in ([], [1, 2])],
        "whole number from 0 to 100": [{"scores": [one]} for one in (-1, 101)],
        "minor or major": [{"errors": [(0, 1, "grave")]}],
        "5 characters": [
            {"errors": [(*span, "minor")]}
            for span in ((0, 6), (-1, 2), (2, 2), (3, 2), (None, 2), (0, None))
        ],
        "At most 100": [{"errors": [(0, 1, "minor")] * (MOST_ERRORS + 1)}],
        "no such text": [{"place": one} for one in (0, 5)],
    }
    before = everything()
    for message, cases in bad.items():
        for fields in cases:
            answer = ItemAnswer(**{"place": 2, "scores": [50]} | fields)
            with pytest.raises(InputError, match=message):
                answering.save(held, 1, [ItemAnswer(1, [50]), answer])
    with pytest.raises(InputError, match="Screen 99 "):
        score(held, 99, 1, 50)
    assert everything() == before


def test_errors_are_kept_until_others_are_sent_and_only_where_the_round_marks_them(held):
    held.items.update(text="𝒜 cat")
    errors = [[0, 5, "minor"], [2, 3, "major"], [None, None, "major"]]
    assert score(held, 1, 1, None, errors=errors).errors == errors
    assert score(held, 1, 1, 0).errors == errors
    Round.objects.update(marks_errors=False)
    with pytest.raises(InputError, match="Text A: Errors are not marked"):
        score(held, 1, 1, 0, errors=errors)
    assert score(held, 1, 1, 100, errors=[]).errors == []


def test_a_repeated_or_overtaken_request_changes_nothing_and_learns_which_it_is(held):
    score(held, 1, 1, 70, revision=5)
    before = everything()
    for value, revision in ((70, 5), (70, None), (70, 4), (10, 4), (20, 5)):
        assert answering.save(held, 1, [ItemAnswer(1, [value], revision=revision)]) == (value == 70)
    assert everything() == before
    score(held, 1, 1, 70, revision=8)
    assert score(held, 1, 1, 30, revision=7).scores == [70]


def test_a_revision_from_the_future_does_not_lock_an_answer(held):
    score(held, 1, 1, 70, revision=2 * answering.revision_now())
    assert score(held, 1, 1, 30).scores == [30]


def test_an_item_is_answered_once_it_has_all_scores_and_clearing_one_undoes_that(entered):
    _, ann, ben, _ = small_round(entered, segments=3, criteria_fields=TWO_CRITERIA)
    held = ask(ann)
    assert score(held, 1, 1, 0, None).scores == [0, None]
    assert not held.items.exclude(answered_at=None).exists()
    assert finish(held).finished_at and ask(ann) is None
    score(held, 2, 1, None, None)
    assert held.finished_at is None
    assert held.items.get(answered_at=None).scores == []
    assert ask(ben) is None and ask(ann) == held
    score(held, 2, 1, 1, 2)
    assert Assignment.objects.get().finished_at


def test_a_finished_passage_can_be_revised_until_the_close(held):
    finished_at = finish(held).finished_at
    times = list(held.items.values_list("started_at", "answered_at"))
    revision = score(held, 1, 1, 90).revision
    assert Assignment.objects.get().finished_at == finished_at
    assert list(held.items.values_list("started_at", "answered_at")) == times
    Round.objects.update(closed_at=timezone.now())
    with pytest.raises(RoundClosedError):
        score(held, 1, 1, 10)
    assert answering.save(held, 1, [ItemAnswer(1, [90], revision=revision)])


def test_times_follow_each_other_and_a_whole_screen_shares_its_time(held):
    wait(timedelta(seconds=90))
    score_screen(held, 1)
    wait(timedelta(seconds=20))
    score(held, 2, 1, None, errors=[(0, 1, "minor")])
    wait(timedelta(seconds=20))
    score(held, 2, 1, 50)
    wait(timedelta(days=1))
    ask(held.round_rater)
    wait(timedelta(seconds=10))
    score(held, 2, 2, 50)
    assert seconds(held) == [30, 30, 30, 40, 10]
