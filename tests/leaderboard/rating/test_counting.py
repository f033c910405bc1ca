import pytest

from leaderboard.models import Submission
from leaderboard.rating import counting, own_teams
from tests.leaderboard import rounds
from tests.leaderboard.rating.steps import (
    ask,
    change,
    finish,
    leave_out,
    score,
    score_screen,
    small_round,
    wait,
)


def counted_scores(round_):
    return [item.scores[0] for item in counting.counted_items(round_)]


def counted_ids(round_):
    return sorted(counting.counted_items(round_).values_list("counted_ids", flat=True))


def test_the_first_to_finish_counts_or_else_the_one_who_came_furthest(entered):
    round_, ann, ben, _ = small_round(entered, segments=3)
    lapsed = ask(ann)
    score_screen(lapsed, 1, 10)
    score(lapsed, 2, 1, 10)
    assert counted_scores(round_) == [10] * 3
    wait()
    taken = ask(ben)
    score_screen(taken, 1, 20), score_screen(taken, 2, 20)
    assert counted_scores(round_) == [20] * 6
    finish(lapsed, 10), finish(taken, 20)
    assert counted_scores(round_) == [10] * 9
    leave_out(ann)
    assert counted_scores(round_) == [20] * 9


def test_a_spoiled_copy_never_counts_and_holds_up_no_segment(entered):
    round_, ann, *_ = small_round(entered, spoiled_percent=30)
    held = ask(ann)
    rounds.answer(held, lambda item: 5 if item.is_spoiled else 50)
    copy = held.items.filter(is_spoiled=True).first()
    assert counted_scores(round_) == [50] * 9
    score(held, copy.screen, copy.place, None)
    assert counted_scores(round_) == [50] * 9


@pytest.fixture
def rated(entered):
    """A round of one passage and its rater. The teams' two systems agree on its first segment."""
    round_, ann, *_ = small_round(entered, segments=3)
    passage = round_.passages.get()
    passage.outputs[str(entered.first.pk)][0] = passage.outputs[str(entered.second.pk)][0]
    passage.save()
    finish(ask(ann))
    return round_, ann


def test_scores_for_a_team_stop_counting_when_the_rater_turns_out_to_be_in_it(entered, rated):
    (round_, ann), own, other = rated, entered.first.pk, entered.second.pk
    before = counted_ids(round_)
    assert [own, other] in before
    change(ann, team=entered.alpha)
    assert counted_ids(round_) == [[other]] * 3 + [[entered.baseline.pk]] * 3
    change(ann, team=None)
    assert counted_ids(round_) == before


def test_a_rater_who_is_left_with_one_system_does_not_count_and_is_replaced(entered, rated):
    round_, ann = rated
    change(ann, team=entered.alpha)
    Submission.objects.filter(pk=entered.second.pk).update(team=entered.alpha)
    assert counted_ids(round_) == []
    assert ask(round_.raters.last()).passage == round_.passages.get()


def test_what_a_closed_round_counted_stays_until_it_is_counted_anew(entered, rated):
    round_, ann = rated
    change(ann, team=entered.alpha)
    own_teams.settle(round_)
    counted = counted_ids(round_)
    Submission.objects.filter(pk=entered.second.pk).update(team=entered.alpha)
    assert counted_ids(round_) == counted and len(counted) == 6
    own_teams.settle(round_)
    assert counted_ids(round_) == []
