import pytest

from leaderboard.models import Task, Team
from leaderboard.participating import teams
from scoring.errors import InputError
from tests.leaderboard.campaign import errors, hours, said
from tests.leaderboard.participating.teams.acting import (
    click_join,
    join_by_api,
    link,
    logged,
    mails,
    managing,
)


def test_someone_who_submitted_nothing_leaves_a_team_with_entries(campaign):
    campaign.submit("ada", "Aurora")
    click_join(campaign, "eve", campaign.alpha)
    assert "Leave the team" in campaign.page("/team/mt/", "eve")
    assert "You have left" in said(campaign.post("eve", "/team/mt/", action="leave"))
    assert "no longer in a team" in said(campaign.post("eve", "/team/mt/", action="leave"))
    assert campaign.role("eve").team is None and logged("Left the team") == 1


def test_nobody_sees_a_teams_entries_and_leaves_unnoticed(campaign, mail_server):
    click_join(campaign, "eve", campaign.alpha)
    campaign.post("eve", "/team/mt/", action="leave")
    assert mails() == [("abe", "A member has left"), ("ada", "A member has left")]
    assert "No longer in the team: <bdi>eve<" in campaign.page("/team/mt/", "ada")
    click_join(campaign, "eve", campaign.alpha)
    assert "No longer in the team" not in campaign.page("/team/mt/", "ada")


def test_they_can_also_go_straight_to_the_right_team(campaign):
    campaign.submit("ada", "Aurora")
    assert "Joining takes you out of “Alpha Lab”" in campaign.page(link(campaign.beta), "abe")
    click_join(campaign, "abe", campaign.beta)
    assert campaign.role("abe").team == campaign.beta


def test_the_page_refuses_before_the_click_whoever_the_click_would(campaign):
    campaign.set(contact="help@example.org")
    campaign.submit("ada", "Aurora")
    page = campaign.page(link(campaign.beta), "ada")
    assert "Join the team" not in page and "Joining takes you out" not in page
    assert errors(campaign.post("ada", link(campaign.beta))) in page
    assert "/tasks/mt/#organizers" in page


def test_the_last_member_does_not_strand_the_entries_of_another(campaign):
    campaign.submit("ada", "Aurora")
    teams.remove_member(campaign.users["olga"], campaign.role("ada").membership)
    refusal = campaign.api("abe", "post", "/mt/team/leave")
    assert refusal.status_code == 422 and "last member" in refusal.text


def test_leaving_is_no_way_around_a_refusal(campaign):
    campaign.post("olga", managing(campaign.beta), action="decline")
    assert "declined" in campaign.api("bob", "post", "/mt/team/leave").text
    assert "declined" in join_by_api(campaign, "bob", campaign.alpha, confirm=True).text
    assert campaign.role("bob").team == campaign.beta


def test_leaving_and_coming_back_with_entries_is_no_way_past_the_quota(campaign):
    campaign.set(quota_total=1)
    campaign.submit("ada", "Aurora")
    for _ in range(2):
        assert campaign.api("abe", "post", "/mt/team/leave").status_code == 204
    new_team = campaign.submit("abe", "One more", seed=1).team
    assert "over its quota" in join_by_api(campaign, "abe", campaign.alpha, confirm=True).text
    assert "over its quota" in join_by_api(campaign, "ada", new_team, confirm=True).text


def test_an_upload_that_began_before_leaving_does_not_go_to_the_old_team(campaign):
    uploading = campaign.role("bob")
    assert uploading.team == campaign.beta
    teams.leave(campaign.role("bob"))
    with pytest.raises(InputError, match="no longer in the team"):
        teams.for_submitting(uploading)


def test_the_page_says_what_goes_with_a_team_that_is_left_empty(campaign):
    campaign.set(deadline=hours(1), visibility="invitation")
    campaign.api("olga", "patch", f"/mt/teams/{campaign.beta.pk}", {"extension": hours(2)})
    page = campaign.page("/team/mt/", "bob")
    assert "it is deleted, and its extension ends" in page and "need a link to see it" in page


def test_a_declined_teams_link_does_not_invite(campaign, mail_server):
    campaign.post("olga", managing(campaign.beta), action="decline", reason="Telltale")
    for visitor in (None, "eve"):
        page = campaign.page(link(campaign.beta), visitor)
        assert "nobody can join it" in page and "You are invited" not in page
        assert "Telltale" not in page
    campaign.post("eve", link(campaign.beta))
    assert campaign.role("eve").team is None
    assert link(campaign.beta) not in campaign.page("/team/mt/", "bob")
    sent = campaign.post("bob", "/team/mt/", action="invite", addresses="new@example.org")
    assert "No invitation was sent" in said(sent)


def test_an_archived_task_takes_nobody_new(campaign):
    Task.objects.update(archived=True)
    for path in (link(campaign.alpha), f"/invitations/{campaign.task.invitation}/", "/team/mt/"):
        page = campaign.page(path, "eve")
        assert "archived this task" in page and "<button" not in page
        campaign.post("eve", path, name="Gamma")
    assert campaign.api("olga", "post", "/mt/latecomers", {"account": "eve"}).status_code == 422
    assert Team.objects.count() == 2 and campaign.role("eve").team is None
    assert not campaign.task.invited.exists()
    page = campaign.page("/tasks/mt/", "eve")
    assert "Archived" in page and ">Open<" not in page and "Register a team" not in page


def test_the_api_joins_by_token_once_and_only_with_the_terms(campaign):
    campaign.set(terms="Be fair.", visibility="invitation")
    assert "Accept the task's terms" in join_by_api(campaign, "eve", campaign.beta).text
    for _ in range(2):
        joined = join_by_api(campaign, "eve", campaign.beta, accepts_terms=True)
        assert joined.json()["members"] == ["bob", "eve"]
    assert logged("Joined the team “Beta") == 1 and not campaign.role("eve").why_unregistered


def test_the_last_member_is_told_what_stays_when_the_account_goes(campaign):
    assert "last member" not in campaign.page("/account/", "ada")
    assert "so it is deleted too" in campaign.page("/account/", "bob")
    campaign.submit("bob", "Borealis")
    assert "stays under that name, with its 1 entry" in campaign.page("/account/", "bob")


def test_whoever_only_joined_a_declined_team_can_leave_it(campaign):
    campaign.api("olga", "patch", f"/mt/teams/{campaign.alpha.pk}", {"approved": False})
    assert "whoever you add cannot submit." in campaign.page(managing(campaign.alpha), "olga")
    assert campaign.api("abe", "post", "/mt/team/leave").status_code == 204
    assert campaign.api("ada", "post", "/mt/team/leave").status_code == 422
