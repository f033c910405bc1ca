"""Nobody gets to submit after seeing the references, unless the organizers say so to all."""

import pytest

from leaderboard.rules import disclosure
from tests import texts
from tests.leaderboard.campaign import errors, hours
from tests.leaderboard.web.reading import main_text

REOPENED = "Opened submissions again, with the references out."


@pytest.fixture
def released(entered):
    entered.set(releases_data=True, deadline=hours(-1))
    assert disclosure.data_is_released(entered.phase)
    return entered


def extend(campaign, until):
    return campaign.api("olga", "patch", f"/mt/teams/{campaign.beta.pk}", {"extension": until})


def can_submit(campaign):
    return campaign.send("bob", texts.reference()).status_code == 302


def test_there_is_no_extension_after_the_release(released):
    refusal = extend(released, hours(1))
    assert refusal.status_code == 422 and "could submit them" in refusal.json()["detail"]
    page = f"/manage/mt/teams/{released.beta.pk}/"
    assert "Save the extension" not in released.page(page, "olga")
    sent = released.post("olga", page, action="extend", until="2099-01-01T00:00")
    assert "references have been released" in errors(sent)
    assert 'aria-invalid="true"' in sent.text
    assert not can_submit(released)


@pytest.mark.parametrize(
    "hiding", [{"releases_data": False}, {"results_at": 5}, {"visibility": "draft"}]
)
def test_hiding_the_references_again_does_not_make_them_unknown(released, hiding):
    released.set(**{name: hours(value) if value == 5 else value for name, value in hiding.items()})
    assert extend(released, hours(1)).status_code == 422
    assert released.api("olga", "patch", "/mt", {"deadline": hours(1)}).status_code == 422


@pytest.mark.parametrize("by_date", [False, True])
@pytest.mark.parametrize("deadline", [None, 1])
def test_dates_that_reopen_the_task_must_be_meant(released, deadline, by_date):
    if by_date:
        released.post("olga", "/manage/mt/reveal")
    dates = {"deadline": deadline and hours(deadline), "results_at": None}
    assert released.api("olga", "patch", "/mt", dates).status_code == 422
    assert not can_submit(released) and REOPENED not in released.page("/tasks/mt/en-de/")
    released.api("olga", "patch", "/mt", dates | {"reopen_after_release": True})
    assert can_submit(released) and REOPENED in released.page("/tasks/mt/en-de/")


def test_the_settings_page_asks_only_once_the_task_has_ended(entered):
    path = "/manage/mt/settings/"
    assert "reopen_after_release" not in entered.page(path, "olga")
    entered.set(releases_data=True, deadline=hours(-1))
    values = {"title": "T", "visibility": "public", "time_zone": "UTC", "anonymity": "none"}
    values |= {"board": "whole", "public_percent": 30, "deadline": "2099-01-01T00:00"}
    refused = entered.post("olga", path, **values)
    assert "references are released" in errors(refused)
    assert "The form was not accepted. Deadline: These dates" in main_text(refused.text)
    entered.post("olga", path, **values, reopen_after_release="on")
    assert entered.phase.deadline.year == 2099
    assert extend(entered, "2099-02-01T00:00Z").status_code == 200


@pytest.mark.parametrize("first", [{}, {"visibility": "draft", "deadline": -1}])
def test_a_task_that_is_being_set_up_can_still_get_its_dates(campaign, first):
    values = {name: hours(value) if value == -1 else value for name, value in first.items()}
    campaign.set(releases_data=True, **values)
    campaign.set(visibility="public", deadline=hours(1))
    assert extend(campaign, hours(2)).status_code == 200


def test_one_change_does_not_both_reopen_a_task_and_release_its_references(entered):
    entered.set(releases_data=True, deadline=hours(-2), results_at=hours(5))
    no_dates = {"deadline": None, "results_at": None}
    assert entered.api("olga", "patch", "/mt", no_dates).status_code == 422
    assert entered.client("bob").get("/tasks/mt/en-de/references/1").status_code == 403


def test_everyone_is_told_of_a_release_while_teams_can_submit(entered):
    entered.set(releases_data=True)
    assert "Released the references while teams can submit." in entered.page("/tasks/mt/en-de/")


def test_a_task_without_references_has_none_to_give_away(campaign):
    campaign.test_set.delete()
    campaign.add_test_set("blind", references=[])
    campaign.set(releases_data=True, deadline=hours(-1))
    assert extend(campaign, hours(1)).status_code == 200
