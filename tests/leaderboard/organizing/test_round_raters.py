"""What organizers do to a round's raters. All ratings here are made up."""

from datetime import timedelta

import pytest
from django.core.exceptions import ValidationError
from django.db.models import F

from leaderboard.models import Item, Job, OutsideScores, Publication, Rater, TestSet
from leaderboard.organizing.rounds import rater_reports, raters, recounting
from leaderboard.participating import teams
from leaderboard.participating.teams import merging
from leaderboard.rating import answering, counting, handing_out, links, progress
from leaderboard.rules import audit
from scoring.errors import InputError
from scoring.rating.attention import Attention
from tests.leaderboard import rounds
from tests.leaderboard.campaign import hours

KEY = "k" * 32


@pytest.fixture
def olga(entered):
    TestSet.objects.update(method_options={"resamples": 40})
    return entered.users["olga"]


@pytest.fixture
def round_(entered, olga):
    return rounds.open_round(entered, segments=20, spoiled_percent=0)


def rate_and_close(c, round_):
    rounds.rate_all(round_, lambda item: 40 + item.position % 50)
    rounds.close(c, round_)


def stored_scores():
    return dict(OutsideScores.objects.values_list("submission", "digest"))


def public_lines(c):
    return [event.text for event in audit.shown_with(c.test_set) if "rater" in event.text]


def names(round_):
    return [one.rater.name for one in round_.raters.all()]


def test_a_form_that_comes_twice_adds_its_raters_once(entered, olga, round_):
    logged = entered.task.events.count()
    made = raters.add(olga, round_, names=["Anna"], unnamed=1, form_key=KEY)
    assert raters.add(olga, round_, names=["Anna"], unnamed=1, form_key=KEY) == made
    assert names(round_) == ["Rater 1", "Rater 2", "Anna", "Rater 4"]
    assert [links.holder(link.token).name for link in made] == ["Anna", "Rater 4"]
    assert entered.task.events.count() == logged + 1


def test_an_earlier_rater_joins_once_and_keeps_their_link(entered, olga, round_):
    later = rounds.open_round(entered, "Later", segments=10, raters=1)
    earlier = links.holder(round_.tokens[0])
    logged = entered.task.events.count()
    for _ in range(2):
        assert raters.add(olga, later, earlier=[earlier]) == []
    assert names(later) == ["Rater 3", "Rater 1"]
    assert links.holder(round_.tokens[0]) == earlier
    assert entered.task.events.count() == logged + 1


def test_names_stay_unique(olga, round_):
    first, second = round_.raters.all()
    raters.rename(olga, second.rater, "RATER 3")
    raters.remove(olga, first)
    raters.add(olga, round_, unnamed=2)
    assert names(round_) == ["RATER 3", "Rater 2", "Rater 4"]
    raters.rename(olga, second.rater, "rater 3")
    causes = {"rater 4": "already", "": "blank", "x" * 101: "at most 100", "a\x1b": "control"}
    for name, cause in causes.items():
        with pytest.raises(ValidationError, match=cause):
            raters.rename(olga, second.rater, name)
    with pytest.raises(ValidationError, match="given twice"):
        raters.add(olga, round_, names=["Anna", "anna"])


def test_no_rater_joins_past_the_limit_or_after_the_close(entered, olga, round_):
    with pytest.raises(InputError, match="can have 200 raters, and this would make 201"):
        raters.add(olga, round_, unnamed=199)
    rate_and_close(entered, round_)
    with pytest.raises(InputError, match="closed"):
        raters.add(olga, round_, unnamed=1)
    assert Rater.objects.count() == 2


def test_a_link_that_has_ended_never_comes_back(entered, olga, round_):
    rater = links.holder(round_.tokens[0])
    logged = entered.task.events.count()
    new = raters.replace_link(olga, rater, 1, KEY)
    assert raters.replace_link(olga, rater, 1, KEY) == new
    assert (links.holder(round_.tokens[0]), links.holder(new.token)) == (None, rater)
    for _ in range(2):
        raters.revoke_link(olga, rater)
    assert entered.task.events.count() == logged + 2
    with pytest.raises(InputError, match="replaced already"):
        raters.replace_link(olga, rater, 1, KEY)
    newest = raters.replace_link(olga, rater, None, KEY)
    assert (links.holder(new.token), links.holder(newest.token)) == (None, rater)


def test_removing_frees_a_passage_and_deletes_a_rater_with_their_last_round(entered, olga, round_):
    later = rounds.open_round(entered, "Later", segments=10, raters=1)
    first = round_.raters.first()
    raters.add(olga, later, earlier=[first.rater])
    handing_out.next_assignment(first)
    for _ in range(2):
        raters.remove(olga, first)
    assert progress.of_round(round_).held.passages == 0
    assert links.holder(round_.tokens[0]) == first.rater
    raters.remove(olga, later.raters.get(rater=first.rater))
    assert not Rater.objects.filter(name="Rater 1").exists()


def test_a_rater_with_even_a_part_of_an_answer_is_not_removed(entered, olga):
    criteria = [{"name": "Fluency"}, {"name": "Facts"}]
    first = rounds.open_round(entered, segments=10, criteria_fields=criteria).raters.first()
    answering.save(handing_out.next_assignment(first), 1, [answering.ItemAnswer(1, [0, None])])
    with pytest.raises(InputError, match="leave them out instead"):
        raters.remove(olga, first)


def test_leaving_out_of_an_open_round_frees_their_work_and_is_not_public(entered, olga, round_):
    first = round_.raters.first()
    rounds.answer(handing_out.next_assignment(first), lambda item: 50)
    for left_out, finished in ((True, 0), (False, 1)):
        recounting.set_left_out(olga, first, left_out)
        assert progress.of_round(round_).finished.passages == finished
    assert (public_lines(entered), stored_scores()) == ([], {})


def test_leaving_out_after_the_close_counts_anew_and_names_nobody(entered, olga, round_):
    rate_and_close(entered, round_)
    at_the_close, (first, second) = stored_scores(), round_.raters.all()
    for _ in range(2):
        recounting.set_left_out(olga, first, True)
    assert stored_scores().items().isdisjoint(at_the_close.items())
    with pytest.raises(InputError, match="without ratings"):
        recounting.set_left_out(olga, second, True)
    assert [one.left_out for one in round_.raters.all()] == [True, False]
    recounting.set_left_out(olga, first, False)
    assert stored_scores() == at_the_close
    assert public_lines(entered) == [
        f"{what} after the round “Human” had closed. Its scores were counted anew."
        for what in ("Took back a rater who was left out", "Left a rater out")
    ]


def test_nothing_is_counted_anew_while_findings_are_computed(entered, olga, round_):
    rate_and_close(entered, round_)
    entered.set_phase("main", closes_at=hours(-1))
    entered.post("olga", "/manage/mt/publish")
    assert Job.objects.filter(kind=Job.Kind.PUBLISH, target=Publication.objects.get().pk).exists()
    with pytest.raises(InputError, match="Findings are being computed"):
        recounting.set_left_out(olga, round_.raters.first(), True)
    assert not round_.raters.first().left_out


def test_a_team_set_after_the_close_takes_their_scores_from_its_entries_alone(
    entered, olga, round_
):
    rate_and_close(entered, round_)
    at_the_close, rater = stored_scores(), round_.raters.first().rater
    for _ in range(2):
        recounting.set_team(olga, rater, entered.alpha)
    assert dict(stored_scores().items() - at_the_close.items()).keys() == {entered.first.pk}
    [line] = public_lines(entered)
    assert "Alpha" not in line
    assert rater.name not in line
    recounting.set_team(olga, rater, None)
    assert stored_scores() == at_the_close


def test_a_merge_takes_raters_along_but_changes_no_closed_round(entered, olga, round_):
    rater = round_.raters.first().rater
    recounting.set_team(olga, rater, entered.alpha)
    rate_and_close(entered, round_)
    at_the_close = dict(counting.counted_items(round_).values_list("pk", "counted_ids"))
    merging.merge(olga, entered.alpha, entered.beta, confirmed=True)
    assert Rater.objects.get(pk=rater.pk).team == entered.beta
    assert dict(counting.counted_items(round_).values_list("pk", "counted_ids")) == at_the_close

    scores = stored_scores()
    for left_out in (True, False):
        recounting.set_left_out(olga, round_.raters.last(), left_out)
    assert stored_scores() == scores


def test_a_rater_outlives_their_team(entered, olga, round_):
    rater, gamma = round_.raters.first().rater, teams.register(entered.role("eve"), "Gamma")
    recounting.set_team(olga, rater, gamma)
    teams.leave(entered.role("eve"))
    assert links.holder(round_.tokens[0]).team is None
    with pytest.raises(InputError, match="no longer exists"):
        recounting.set_team(olga, rater, gamma)


def test_a_report_has_each_raters_own_work_pace_and_copies(entered, django_assert_num_queries):
    round_ = rounds.open_round(entered, segments=30, raters=3, spoiled_percent=30)
    careful, careless, _ = round_.raters.all()

    def by_own_original(item):
        return 30 * (min(item.submission_ids) % 3) + (0 if item.is_spoiled else 25)

    rounds.answer(handing_out.next_assignment(careful), by_own_original)
    rounds.answer(handing_out.next_assignment(careless), lambda item: 70)
    handing_out.next_assignment(careful)
    Item.objects.update(started_at=F("answered_at") - timedelta(seconds=8))
    Item.objects.filter(screen=1, place=1).update(started_at=F("answered_at") - timedelta(hours=9))
    with django_assert_num_queries(3):
        first, second, third = rater_reports.of_round(round_)
    own, other = (
        Item.objects.filter(assignment=one.assignments.first()) for one in (careful, careless)
    )
    assert (first.passages, first.items, first.median_seconds) == (1, own.count(), 8)
    assert first.last_active == careful.assignments.last().active_at
    assert first.attention == Attention(own.filter(is_spoiled=True).count(), 0, 0, 25)
    assert second.attention == Attention(0, other.filter(is_spoiled=True).count(), 0, 0)
    assert (third.items, third.median_seconds, third.last_active) == (0, None, None)
