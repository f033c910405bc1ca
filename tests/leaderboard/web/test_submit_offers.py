"""A form or a link that could only be refused gives way to the reason."""

import pytest
from lxml import html

from leaderboard.models import Submission, Task, Team
from tests import texts
from tests.leaderboard.campaign import hours, upload
from tests.leaderboard.web.reading import main_text

SUBMIT, UPLOAD = "/tasks/mt/en-de/submit/", "/submit/mt/"


def shut(campaign, cause):
    if cause == "The deadline was":
        campaign.set(deadline=hours(-1))
    elif cause == "archived":
        Task.objects.update(archived=True)
    else:
        campaign.set(quota_total=1)


def controls(page):
    main = html.fromstring(page).find(".//main")
    fields = main.xpath(".//input[@type!='hidden']/@name | .//textarea/@name")
    return fields + [button.text.strip() for button in main.iter("button")]


@pytest.mark.parametrize("cause", ["The deadline was", "archived", "quota"])
def test_the_reason_takes_the_place_of_forms_and_links(campaign, cause):
    campaign.add_test_set("other")
    entry = campaign.submit("ada", "Aurora")
    campaign.submit("ada", "Aurora", test_set="other")
    leading = ["/tasks/mt/", "/tasks/mt/en-de/", "/team/mt/", entry.get_absolute_url()]
    assert all(SUBMIT in campaign.page(path, "ada") for path in leading)
    shut(campaign, cause)
    for path in leading:
        page = campaign.page(path, "ada")
        assert SUBMIT not in page and UPLOAD not in page, path
    assert cause in main_text(campaign.page("/tasks/mt/en-de/", "ada"))
    assert SUBMIT in campaign.page("/tasks/mt/en-de/", "olga")
    for path, left in ((SUBMIT, ["file", "choose", "Check only"]), (UPLOAD, [])):
        page = campaign.page(path, "ada")
        assert cause in main_text(page) and controls(page) == left
    checked = campaign.send("ada", texts.output(0.3), action="check").text
    assert "The file fits" in checked and controls(checked) == ["file", "choose", "Check only"]
    refused = campaign.send("ada", texts.output(0.3), "Typed").text
    assert "Typed" in refused and "Submit" not in controls(refused)


def test_a_closed_phase_invites_no_visitor_to_submit(campaign):
    assert SUBMIT in campaign.page("/tasks/mt/en-de/")
    campaign.set(deadline=hours(-1))
    assert SUBMIT not in campaign.page("/tasks/mt/en-de/")


def test_pages_lead_to_editing_which_uses_no_quota(campaign):
    campaign.set(quota_total=2, tracks=["open", "closed"])
    entry = campaign.submit("ada", "Aurroa", track="open")
    assert "choose Edit the system" in campaign.page(SUBMIT, "ada")
    page = html.fromstring(campaign.page(entry.get_absolute_url(), "ada"))
    [path] = page.xpath("//a[.='Edit the system']/@href")
    campaign.post("ada", path, name="Aurora", description="Big", track="closed")
    stored = Submission.objects.values_list("name", "description", "track").get()
    assert stored == ("Aurora", "Big", "closed") and "1 in total" in campaign.page(SUBMIT, "ada")


@pytest.mark.parametrize("path", ["/new-task/bundle/", "/manage/mt/bundle/"])
def test_a_bundles_check_gets_a_sentence_and_not_the_sign_in_page(campaign, path):
    form = {"file": upload(["x"]), "action": "check"}
    reply = campaign.client().post(path, form, headers={"HX-Request": "true"})
    assert reply.status_code == 200 and "not signed in" in reply.text and "<form" not in reply.text


@pytest.mark.parametrize("cause", ["deadline", "declined", "pending"])
def test_no_quota_shows_where_the_team_cannot_submit(campaign, cause):
    campaign.set(quota_daily=2, needs_approval=True)
    Team.objects.update(state="approved")
    assert all("2 today" in campaign.page(path, "ada") for path in (SUBMIT, "/team/mt/"))
    if cause == "deadline":
        campaign.set(deadline=hours(-1))
    else:
        Team.objects.update(state=cause)
    assert not any("2 today" in campaign.page(path, "ada") for path in (SUBMIT, "/team/mt/"))


def test_no_extension_is_offered_once_the_results_are_out(campaign):
    new, team = "/manage/mt/teams/new/", f"/manage/mt/teams/{campaign.alpha.pk}/"
    campaign.set(deadline=hours(-2), results_at=hours(1))
    assert "can give it an extension" in campaign.page(new, "olga")
    campaign.set(results_at=hours(-1))
    for path in (new, team):
        page = campaign.page(path, "olga")
        assert "first move the results date" in page
        assert "can give it an extension" not in page and "Save the extension" not in page
