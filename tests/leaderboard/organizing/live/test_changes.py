"""What corrections and the organizers' buttons do to a live metric."""

from unittest.mock import Mock

import pytest

from leaderboard.evaluation import live_texts
from leaderboard.models import LiveMetric
from leaderboard.organizing.live import presence
from tests import texts
from tests.leaderboard import corrections
from tests.leaderboard.campaign import errors, file, said, work
from tests.leaderboard.scorers import PlayedScorer, ids, let_scorers_vanish, press, scores_by_name

SET = "/mt/test-sets/en-de"


@pytest.fixture
def scorer(entered):
    scorer = PlayedScorer(entered)
    scorer.score_all()
    return scorer


def correct_a_reference(c):
    corrections.edit_reference(c.users["olga"], c.test_set, 1, 3, "Neu")
    work()


def go_back(c, number):
    assert c.api("olga", "post", f"{SET}/versions/{number}/restore", {}).status_code == 200
    work()


def metrics(c):
    return [measure.name for measure in c.test_set.version.measures]


def test_a_corrected_reference_has_entries_scored_again_before_its_version_shows(entered, scorer):
    before = scores_by_name(entered)
    correct_a_reference(entered)
    assert entered.test_set.shown_version.number == 1
    assert "Version 2 is being scored" in entered.page("/tasks/mt/en-de/")
    for _ in range(3):
        assert scores_by_name(entered) == before
        entry = scorer.claim()
        assert entry["references"][0][2] == "Neu"
        scorer.post(entry, [7] * 120)
    assert set(scores_by_name(entered).values()) == {7}
    assert scores_by_name(entered, version=1) == before
    go_back(entered, 1)
    assert scorer.claim() is None and scores_by_name(entered) == before


def test_scores_for_the_text_before_a_correction_do_not_count_after_it(campaign):
    campaign.submit("ada", "Only")
    scorer = PlayedScorer(campaign)
    entry = scorer.claim()
    correct_a_reference(campaign)
    scorer.post(entry, [1] * 120)
    scorer.post(scorer.claim(), [2] * 120)
    assert scores_by_name(campaign) == {"Only": 2}


@pytest.mark.parametrize("says_goodbye", [True, False])
def test_a_new_version_does_not_wait_for_a_scorer_that_has_gone(entered, scorer, says_goodbye):
    correct_a_reference(entered)
    if says_goodbye:
        scorer.leave()
    else:
        let_scorers_vanish()
        presence.notice_absences()
    assert scores_by_name(entered) == {} and entered.test_set.shown_version.number == 2


def test_a_version_that_changes_nothing_that_it_reads_costs_no_second_run(entered):
    olga, scorer = entered.users["olga"], PlayedScorer(entered)
    while entry := scorer.claim():
        scorer.post(entry, [120, *[0] * 119])
    press(entered, "official")
    assert metrics(entered)[0] == "judge" and set(scores_by_name(entered).values()) == {1}
    corrections.upload_reference(olga, entered.test_set, file(texts.reference(seed=1)), None)
    corrections.set_scored(olga, entered.test_set, "61-120", False)
    assert scorer.claim() is None and set(scores_by_name(entered).values()) == {2}
    assert entered.test_set.shown_version.number == 4


def test_dropped_segments_are_not_sent_and_are_scored_once_they_are_back(campaign):
    olga, scorer = campaign.users["olga"], PlayedScorer(campaign)
    campaign.submit("ada", "Only")
    scorer.fail(scorer.claim())
    corrections.set_scored(olga, campaign.test_set, "1-20", False)
    [entry] = scorer.score_all()
    assert entry["sources"] == texts.sources()[20:]
    corrections.set_scored(olga, campaign.test_set, "1-10", True)
    assert len(scorer.claim()["output"]) == 110


def test_a_reference_free_metric_keeps_its_scores_when_a_reference_changes(entered):
    scorer = PlayedScorer(entered, references="none")
    scorer.score_all()
    correct_a_reference(entered)
    assert scorer.claim() is None and len(scores_by_name(entered, version=2)) == 3


def test_the_label_and_the_direction_are_corrected_without_a_second_run(entered, scorer):
    assert list(scores_by_name(entered))[-1] == "Weak"
    press(entered, "save", label="Errors <b>", higher_is_better="False")
    assert next(iter(scores_by_name(entered))) == "Weak"
    assert "Errors &lt;b&gt;" in entered.page("/tasks/mt/en-de/")
    assert scorer.claim(is_starting=False) is None
    assert "lower is better" in scorer.refusal()
    assert scorer.claim(label="Errors <b>", higher_is_better=False) is None
    assert metrics(entered) == ["bleu", "chrf", "judge"]
    scorer.claim(label="Other")
    refused = press(entered, "save", label="other", higher_is_better="True")
    assert "already has another metric" in errors(refused)


def test_a_running_scorer_keeps_its_metric_however_often_that_is_renamed(entered, scorer):
    press(entered, "save", label="Second", higher_is_better="True")
    assert scorer.claim(label="Second") is None
    press(entered, "save", label="Third", higher_is_better="True")
    assert scorer.claim(label="Second", is_starting=False) is None
    assert metrics(entered) == ["bleu", "chrf", "judge"]


def test_each_version_is_read_once_to_find_whose_scores_serve_it(campaign, monkeypatch):
    PlayedScorer(campaign).claim()
    for number in range(1, 5):
        corrections.edit_reference(campaign.users["olga"], campaign.test_set, 1, number, "Once")
    read = Mock(wraps=live_texts.references)
    monkeypatch.setattr(live_texts, "references", read)
    for version in campaign.test_set.history:
        assert live_texts.serving(version, version.measures[-1]) == [version.pk]
    assert read.call_count <= 5


def test_all_are_scored_again_for_a_new_model_and_going_back_mixes_no_models(entered, scorer):
    before = scores_by_name(entered)
    entered.submit("ada", "In flight")
    in_flight = scorer.claim()
    press(entered, "again", run=1)
    press(entered, "again", run=1)
    assert LiveMetric.objects.get().run == 2
    scorer.post(in_flight, [9] * 120)
    for _ in range(4):
        scorer.post(scorer.claim(), [5] * 120)
    assert list(scores_by_name(entered).values()) == [5] * 4
    assert scores_by_name(entered, version=1) == before | {"In flight": 9}
    correct_a_reference(entered)
    go_back(entered, 1)
    assert scorer.claim() is None and list(scores_by_name(entered).values()) == [5] * 4


def test_failed_entries_are_tried_again(entered):
    scorer = PlayedScorer(entered)
    entry = scorer.claim()
    scorer.fail(entry)
    scorer.score_all()
    press(entered, "retry")
    assert ids(scorer.score_all()) == ids([entry])


def test_no_scorer_brings_a_removed_metric_back_until_that_is_allowed(entered, scorer):
    press(entered, "remove")
    entered.add_test_set("later")
    for is_starting in (False, True):
        assert "have removed Judge" in scorer.refusal(is_starting=is_starting)
    assert metrics(entered) == ["bleu", "chrf"]
    press(entered, "allow")
    assert scorer.score_all() == [] and len(scores_by_name(entered)) == 3


def test_after_a_removal_the_name_can_stand_for_another_metric(entered, scorer):
    press(entered, "remove")
    press(entered, "allow")
    assert len(scorer.score_all(references="none", higher_is_better=False)) == 3
    assert next(iter(scores_by_name(entered))) == "Weak"


def test_it_stays_off_a_test_set_that_it_was_taken_off(entered, scorer):
    assert entered.api("olga", "patch", SET, {"metrics": ["bleu", "chrf"]}).status_code == 200
    assert "have taken Judge off it" in scorer.ask().json()["notes"][0]
    assert metrics(entered) == ["bleu", "chrf"]
    assert "It was taken off en-de" in press(entered, "nothing").content.decode()
    press(entered, "allow")
    assert scorer.claim() is None and len(scores_by_name(entered)) == 3


def test_a_test_sets_only_metric_is_not_removed(entered, scorer):
    assert entered.api("olga", "patch", SET, {"metrics": ["judge"]}).status_code == 200
    assert "is the only metric of en-de" in said(press(entered, "remove"))
    late = entered.submit("ada", "Late")
    assert ids(scorer.score_all()) == [late.pk] and "Late" in scores_by_name(entered)
