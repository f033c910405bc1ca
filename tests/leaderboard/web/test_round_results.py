"""Closing, editing and deleting a round, by its pages and by the API."""

import pytest

from leaderboard.models import Item, Job, OutsideScores, Rater, Round, TestSetRanking
from leaderboard.organizing.findings import planning
from leaderboard.organizing.rounds import closing, deleting
from leaderboard.rating import handing_out
from leaderboard.rules import locks
from scoring.errors import InputError
from tests.leaderboard import ratings, rounds
from tests.leaderboard.campaign import errors, hours, work
from tests.leaderboard.closed_rounds import (
    CRITERIA,
    call,
    change_test_set,
    closed_round,
    labels,
    public_lines,
    ranking_by,
    rated_round,
    words,
)
from tests.leaderboard.organizing.reproducing import publish


def page_of(round_, name):
    return f"{round_.get_absolute_url()}{name}/"


def send(c, round_, name, /, **fields):
    response = c.client("olga").post(page_of(round_, name), fields)
    work()
    return response


def test_only_organizers_close_edit_and_delete(entered):
    round_ = rated_round(entered)
    for name in ("close", "settings", "delete"):
        assert entered.client("ada").post(page_of(round_, name)).status_code == 403
        assert "/accounts/login/" in entered.client().post(page_of(round_, name)).url
    for method, ending in (("post", "/close"), ("patch", ""), ("delete", "")):
        assert call(entered, method, round_, ending, {}, by="ada").status_code == 403
        assert call(entered, method, round_, ending, {}, by=None).status_code == 401
    assert Round.objects.get().is_open


def test_the_close_page_says_what_counts_and_the_round_closes_once(entered):
    c = entered
    round_ = rounds.open_round(c, submissions=[c.first, c.baseline], segments=9, spoiled_percent=0)
    first, second = round_.raters.all()
    for rater in (first, second):
        rounds.answer(handing_out.next_assignment(rater), lambda item: 73)
    round_.raters.filter(pk=second.pk).update(left_out=True)

    text = words(c, page_of(round_, "close"), "olga")

    assert "3 of its 9 segments are rated, with 6 ratings that will count" in text
    assert "6 segments without a full set of ratings 6 ratings by raters whom you left out" in text
    assert "With only 1 document rated, no difference can be significant" in text
    assert "would have no official rank: Borealis (Beta Works)" in text
    assert "73" not in text
    for _ in range(2):
        assert send(c, round_, "close").status_code == 302
        assert call(c, "post", round_, "/close").json()["open"] is False
    assert labels(c) == ["BLEU", "chrF", "Human"]
    assert len(c.test_set.history) == 1
    assert public_lines(c) == [
        "Closed the round of human rating “Human”, with 3 of its 9 segments rated."
    ]


def test_one_criterion_can_become_official_at_the_close(entered):
    round_ = rated_round(entered, criteria_fields=CRITERIA)
    refused = call(entered, "post", round_, "/close", {"official": True, "criterion": 3})
    assert refused.json()["detail"] == "The round has no criterion 3."

    send(entered, round_, "close", official="1")
    again = send(
        entered, round_, "settings", name="Human", criteria="Fluency\nCoverage", official=1
    )

    assert again.status_code == 302 and len(entered.test_set.history) == 2
    assert labels(entered) == ["Human: Coverage", "BLEU", "chrF", "Human: Fluency"]
    assert entered.names() == ["Borealis", "Aurora", "Weak"]
    assert "Made Human: Coverage the official metric." in entered.test_set.shown_version.note


def test_a_round_without_ratings_is_offered_for_deletion(entered):
    round_ = rounds.open_round(entered, segments=6)
    assert page_of(round_, "delete") in entered.page(page_of(round_, "close"), "olga")
    refused = call(entered, "post", round_, "/close", {"official": True})
    assert refused.json()["detail"] == closing.NO_RATINGS
    assert labels(entered) == ["BLEU", "chrF"]

    assert send(entered, round_, "delete").status_code == 302

    assert not Round.objects.exists() and not Rater.objects.exists()
    assert public_lines(entered) == []


def test_a_name_that_was_taken_meanwhile_must_change_first(entered):
    c = entered
    round_ = rated_round(c)
    ratings.rate(c, "human", {"Aurora": 1, "Weak": 2})
    assert page_of(round_, "settings") in c.page(page_of(round_, "close"), "olga")
    assert "needs another name" in call(c, "post", round_, "/close").json()["detail"]
    assert call(c, "patch", round_, body={"instructions": "Be fair."}).status_code == 200

    send(c, round_, "settings", name="People", instructions="Be fair.")
    call(c, "post", round_, "/close")

    assert labels(c) == ["BLEU", "chrF", "human", "People"]


def test_a_rename_during_the_close_is_not_lost(entered, monkeypatch):
    round_ = rated_round(entered)

    def rename(_):
        Round.objects.update(name="People")

    monkeypatch.setattr(closing, "why_name_is_taken", rename)
    with pytest.raises(InputError, match="just renamed"):
        rounds.close(entered, round_)
    assert Round.objects.get().is_open


@pytest.mark.parametrize(
    ("method", "ending", "body"),
    [("post", "/close", {}), ("patch", "", {"name": "New"}), ("post", "/raters", {"names": ["A"]})],
)
def test_a_round_that_is_deleted_meanwhile_is_not_found(entered, monkeypatch, method, ending, body):
    round_, lock = rated_round(entered), locks.lock

    def lock_after_the_deletion(row):
        Round.objects.all().delete()
        return lock(row)

    monkeypatch.setattr(locks, "lock", lock_after_the_deletion)
    reply = call(entered, method, round_, ending, body)
    assert (reply.status_code, reply.json()["detail"]) == (404, "The round has just been deleted.")


def test_bad_edits_are_refused_by_field(entered):
    round_ = rounds.open_round(entered, segments=3, criteria_fields=CRITERIA)
    for body, cause in [
        ({"name": "BLEU"}, "name: “BLEU” is the name of"),
        ({"name": "x" * 55}, "60 characters at most"),
        ({"criteria": CRITERIA[:1]}, "criteria: Each output gets 2 scores"),
        ({"criteria": CRITERIA[::-1]}, "criteria: Keep the criteria in their order"),
        ({"official": True}, "no metric until it is closed"),
    ]:
        assert cause in call(entered, "patch", round_, body=body).json()["detail"]
    refused = send(entered, round_, "settings", name="Human", criteria="Fluency")
    assert "no criterion can be added or removed" in errors(refused)
    assert Round.objects.values_list("name", "criteria_fields").get() == ("Human", CRITERIA)


def test_the_metrics_of_a_closed_round_follow_its_names(entered):
    c = entered
    round_ = closed_round(c, criteria_fields=CRITERIA)
    change_test_set(c, autorank=["bleu", "human-fluency"])
    before = ranking_by(c, "human-fluency")["systems"]
    body = {"name": "People", "criteria": [{"name": "Flow"}, CRITERIA[1]], "official": True}

    for _ in range(2):
        assert call(c, "patch", round_, body=body).json()["name"] == "People"

    assert labels(c) == ["People: Flow", "BLEU", "chrF", "People: Coverage", "AutoRank"]
    assert len(c.test_set.history) == 3
    assert c.test_set.version.measures[-1].parts == ("bleu", "people-flow")
    ranking = ranking_by(c, "people-flow")
    assert ranking["systems"] == before
    assert ranking["signature"].startswith("people-flow|")
    assert c.task.events.filter(text__startswith="Changed the name and criteria").count() == 1


def test_a_removed_metric_comes_back_from_its_round(entered):
    c = entered
    round_ = closed_round(c)
    before = ranking_by(c)
    change_test_set(c, metrics=["bleu"])
    assert "Put Human back among the metrics" in c.page(page_of(round_, "settings"), "olga")

    send(c, round_, "settings", name="Human", puts_back="on")

    assert ranking_by(c) == before
    assert public_lines(c)[-1] == "Put Human back among the metrics."


def test_deleting_an_official_round_clears_every_version_and_is_public(entered):
    c = entered
    round_ = closed_round(c)
    change_test_set(c, autorank=["bleu", "human"])
    assert "AutoRank combines this round" in call(c, "delete", round_).json()["detail"]
    change_test_set(c, metrics=["human"], autorank=[])
    assert "no other metric" in words(c, page_of(round_, "delete"), "olga")
    change_test_set(c, metrics=["human", "chrf"])
    other = rounds.open_round(c, "Other", segments=3)
    other.raters.create(rater=round_.raters.first().rater)
    text = words(c, page_of(round_, "delete"), "olga")
    assert "1 rater who is in no other round" in text and "chrF takes its place" in text

    assert call(c, "delete", round_).status_code == 204
    deleting.delete(c.users["olga"], round_)

    names = [[one.name for one in version.measures] for version in c.test_set.history]
    assert names == [["bleu", "chrf"], ["bleu", "chrf"], ["human"], ["chrf"]]
    assert not OutsideScores.objects.exists() and not Item.objects.exists()
    assert not any(row.summary["systems"] for row in TestSetRanking.objects.filter(metric="human"))
    assert Rater.objects.count() == 3
    assert public_lines(c)[1:] == [
        "Deleted the closed round of human rating “Human”. chrF is the official metric now."
    ]
    for number in range(1, 5):
        c.page("/tasks/mt/en-de/", version=number)
    back = c.api("olga", "post", "/mt/test-sets/en-de/versions/3/restore", {"reason": "As before."})
    assert "has been deleted" in back.json()["detail"]


def test_a_round_outlives_its_tie_break_and_findings_outlive_both(entered, tmp_path, monkeypatch):
    c = entered
    monkeypatch.setattr(planning, "FEWEST_RESAMPLES", 1)
    round_ = closed_round(c)
    tie_break = rounds.open_round(c, "Again", segments=3)
    Round.objects.filter(pk=tie_break.pk).update(breaks_tie_of=round_)
    assert "The tie-break “Again” rests on" in call(c, "delete", round_).json()["detail"]
    call(c, "delete", tie_break)
    c.set(results_at=hours(-1))
    publish(c, tmp_path)
    published = words(c, "/findings/mt/1/")
    job = Job.objects.filter(kind=Job.Kind.PUBLISH)
    job.update(state=Job.State.RUNNING)
    assert "Findings are being computed" in call(c, "delete", round_).json()["detail"]
    job.update(state=Job.State.DONE)

    assert call(c, "delete", round_).status_code == 204

    assert "blind human ratings" in published
    assert words(c, "/findings/mt/1/") == published
