"""A phase that stays open after its results takes entries, and none of them becomes official."""

import pytest

from leaderboard.organizing import baselines, phases
from leaderboard.web.middleware import RECEIVED_AT
from tests import texts
from tests.leaderboard.campaign import errors, hours, said, upload, work

OFFICIAL = {"Aurora", "Borealis", "Weak"}


@pytest.fixture
def standing(entered):
    entered.set(deadline=hours(-2), results_at=hours(-1), stays_open=True, quota_total=1)
    entered.later = entered.submit("ada", "Later", 0.05, chosen=True)
    work()
    return entered


def test_a_later_entry_is_ranked_and_marked(standing):
    [best, *others] = standing.rankings()[0]["systems"]
    assert (best["name"], best["after_results"]) == ("Later", True)
    assert not any(system["after_results"] for system in others)
    assert "Some of these entries came after the results" in standing.page("/tasks/mt/en-de/")


def test_later_entries_and_baselines_stay_out_of_the_official_ranking_and_findings(standing):
    standing.submit("eve", "Newcomer", 0.1)
    standing.submit("olga", "Later baseline", 0.1)
    assert set(standing.names(primary="true")) == OFFICIAL
    assert "after the results" not in standing.page("/tasks/mt/en-de/", primary="1")
    assert "Later" not in standing.page("/tasks/mt/")
    standing.post("olga", "/manage/mt/publish")
    [planned] = standing.task.publications.get().plan.test_sets
    assert {system.name for system in planned.systems} == OFFICIAL


def test_the_official_entries_are_fixed_but_a_later_one_can_be_withdrawn(standing):
    def asked(entry, action):
        return said(standing.post("ada", entry.get_absolute_url() + action))

    assert "the official entries are fixed" in asked(standing.first, "withdraw")
    assert "cannot be a primary one" in asked(standing.later, "primary")
    assert "withdrawn" in asked(standing.later, "withdraw")
    assert set(standing.names()) == OFFICIAL


def test_the_quota_starts_afresh_and_still_holds(standing):
    assert "used its quota of 1" in errors(standing.send("ada", texts.output(0.3)))


def test_nothing_is_taken_between_the_deadline_and_the_results(entered):
    entered.set(deadline=hours(-1), results_at=hours(1), stays_open=True)
    assert "The deadline was" in errors(entered.send("ada", texts.output(0.3)))


def test_the_time_of_receipt_decides_whether_an_entry_is_official(standing):
    form = {"file": upload(texts.output(0.3)), "name": "In time"}
    standing.client("eve").post("/tasks/mt/en-de/submit/", form, **{RECEIVED_AT: hours(-3)})
    assert "In time" in standing.names(primary="true")


def test_a_standing_board_can_be_closed_again(standing):
    standing.set(stays_open=False)
    assert "The deadline was" in errors(standing.send("bob", texts.output(0.3)))
    assert "Later" in standing.names()


def test_the_copied_source_is_as_late_as_any_baseline(standing):
    baselines.add_copy(standing.users["olga"], standing.test_set)
    assert set(standing.names(primary="true")) == OFFICIAL


def test_a_late_entry_can_be_sent_again_officially_once_the_dates_are_moved(standing):
    standing.set(deadline=hours(1), results_at=hours(2), quota_total=None)
    standing.submit("ada", "Later", 0.05, chosen=True)
    assert "Later" in standing.names(primary="true")


def test_a_baseline_is_late_no_more_in_another_phase(campaign):
    campaign.set(results_at=hours(-1), stays_open=True)
    campaign.submit("olga", "Base")
    phases.move_test_set(None, campaign.test_set, campaign.add_phase("next"))
    assert campaign.names(primary="true") == ["Base"]
