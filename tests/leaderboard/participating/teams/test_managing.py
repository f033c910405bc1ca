from importlib import import_module
from types import SimpleNamespace

from django.apps import apps
from django.core import mail
from django.db import connection

from leaderboard.models import Job, Team
from tests import texts
from tests.leaderboard import corrections
from tests.leaderboard.campaign import errors, file, hours, said, work
from tests.leaderboard.participating.teams.acting import logged, mails, managing, seen


def change(campaign, team, **body):
    return campaign.api("olga", "patch", f"/mt/teams/{team.pk}", body)


def test_removing_the_last_member_is_stated_first_and_adding_them_undoes_it(campaign, mail_server):
    entry, path = campaign.submit("bob", "Borealis"), managing(campaign.beta)
    page = campaign.page(path, "olga")
    assert "bob is the last member" in page and "It keeps its 1 entry" in page
    removal = {"action": "remove", "member": campaign.role("bob").membership.pk}
    assert "Nothing was changed" in said(campaign.post("olga", path, **removal))
    for answer in ("bob is removed", "no longer in the team"):
        assert answer in said(campaign.post("olga", path, seen=seen(page, "remove"), **removal))
    assert mails() == [("bob", "You are no longer in your team")]
    for answer in ("bob is now in", "bob is already in"):
        assert answer in said(campaign.post("olga", path, action="add", account="BOB"))
    assert mails() == [("bob", "You are in a team")] and logged("Added bob") == 1
    assert "Borealis" in campaign.page(entry.get_absolute_url(), "bob")


def test_the_api_adds_and_removes_members_by_the_same_rules(campaign, mail_server):
    members = f"/mt/teams/{campaign.beta.pk}/members"
    for account, refusal in (("ada", "already in"), ("olga", "organizer"), ("x", "No account")):
        assert refusal in campaign.api("olga", "post", members, {"account": account}).text
    campaign.api("olga", "post", members, {"account": "eve"})
    assert mails() == [("bob", "A new member"), ("eve", "You are in a team")]
    assert campaign.api("olga", "delete", f"{members}/eve").status_code == 204
    assert mails() == [("bob", "A member is removed"), ("eve", "You are no longer in your team")]
    for gone in ("eve", "ada", "a%00"):
        assert campaign.api("olga", "delete", f"{members}/{gone}").status_code == 404
    assert "last member" in campaign.api("olga", "delete", f"{members}/bob").text
    assert campaign.api("olga", "delete", f"{members}/bob?confirm=true").status_code == 204
    assert "Nobody" in campaign.page("/manage/mt/teams/", "olga")


def test_a_latecomer_is_registered_gets_an_extension_and_accepts_the_terms(campaign, mail_server):
    campaign.set(deadline=hours(-1), terms="Be fair.", visibility="invitation", needs_approval=True)
    campaign.post("olga", "/manage/mt/teams/new/", account="eve")
    assert "already in" in errors(campaign.post("olga", "/manage/mt/teams/new/", account="eve"))
    assert mails() == [("eve", "You are in a team")]
    change(campaign, Team.objects.get(name="eve"), extension=hours(1))
    refusal = errors(campaign.send("eve", texts.output(0)))
    assert "not accepted the task's terms yet" in refusal and "changed" not in refusal
    for _ in range(2):
        campaign.api("eve", "patch", "/mt/team", {"accepts_terms": True})
    assert logged("Accepted the terms") == 1
    campaign.submit("eve", "Late")


def test_a_latecomer_is_anonymous_until_they_choose(campaign):
    campaign.set(anonymity="optional")
    reply = campaign.api("olga", "post", "/mt/latecomers", {"account": "eve", "name": "Gamma"})
    assert reply.status_code == 201 and reply.json()["anonymous"]


def test_only_a_team_without_entries_is_deleted(campaign, mail_server):
    campaign.submit("bob", "Borealis")
    with_entries = campaign.api("olga", "delete", f"/mt/teams/{campaign.beta.pk}?confirm=true")
    assert "cannot be deleted" in with_entries.text
    unconfirmed = campaign.api("olga", "delete", f"/mt/teams/{campaign.alpha.pk}")
    assert "ada and abe will be in no team" in unconfirmed.text
    path = managing(campaign.alpha)
    digest = seen(campaign.page(path, "olga"), "delete")
    for answer in ("is deleted", "no longer exists"):
        assert answer in said(campaign.post("olga", path, action="delete", seen=digest))
    assert mails() == [("abe", "Your team is deleted"), ("ada", "Your team is deleted")]


def test_a_declined_team_leaves_every_ranking_and_returns_with_new_scores(campaign, mail_server):
    def overall():
        table = campaign.api(None, "get", "/mt/ranking").json()["rankings"][0]
        return [row["name"] for row in table["systems"]]

    campaign.add_test_set("other")
    for test_set in ("en-de", "other"):
        campaign.submit("ada", "Aurora", 0.5, test_set=test_set)
        campaign.submit("bob", "Borealis", 0.1, test_set=test_set)
    assert campaign.names() == ["Borealis", "Aurora"]
    path = managing(campaign.beta)
    assert "takes its 2 entries out of the rankings" in campaign.page(path, "olga")
    for _ in range(2):
        campaign.post("olga", path, action="decline", reason="Used the <b>test</b> data")
    assert campaign.names() == ["Aurora"] and overall() == ["Alpha Lab"]
    [message] = mail.outbox
    assert "Used the <b>test</b> data" in message.body and logged("Declined") == 1
    assert "Used the &lt;b&gt;test" in campaign.page("/team/mt/", "bob")

    olga = campaign.users["olga"]
    corrections.upload_reference(olga, campaign.test_set, file(texts.output(0.05, 9)), None)
    work()
    assert "puts its 2 entries back" in campaign.page(path, "olga")
    assert change(campaign, campaign.beta, approved=True).json()["declined_for"] == ""
    assert campaign.names() == ["Borealis", "Aurora"] and overall() == ["Beta Works", "Alpha Lab"]
    assert campaign.test_set.shown_version.number == 2


def test_a_ranking_that_was_stored_with_a_declined_team_is_redone_by_the_upgrade(entered):
    Team.objects.filter(pk=entered.beta.pk).update(state="declined")
    assert not Job.objects.filter(state="waiting").exists()
    migration = import_module("leaderboard.migrations.0017_team_reasons_and_members")
    migration.request_rankings(apps, SimpleNamespace(connection=connection))
    assert entered.names() == ["Aurora", "Weak"]


def test_a_team_in_the_final_ranking_is_renamed_only_by_organizers(campaign, mail_server):
    campaign.submit("bob", "Borealis")
    assert campaign.api("bob", "patch", "/mt/team", {"name": "Beta"}).json()["name"] == "Beta"
    campaign.set(anonymity="optional", results_at=hours(-1))
    page = campaign.page("/team/mt/", "bob")
    assert "only an organizer can rename" in page and "can no longer be anonymous" in page
    assert 'value="save"' not in page
    assert "is final" in errors(campaign.post("bob", "/team/mt/", action="save", name="Best"))
    for body in ({"name": "Best"}, {"anonymous": True}):
        assert campaign.api("bob", "patch", "/mt/team", body).status_code == 422
    assert "is saved" in said(campaign.post("ada", "/team/mt/", action="save", name="No entries"))

    assert "changes the final ranking" in change(campaign, campaign.beta, name="Best").text
    for _ in range(2):
        assert change(campaign, campaign.beta, name="Best", confirm=True).json()["name"] == "Best"
    assert mails() == [("bob", "Your team has changed")]
    campaign.post("olga", managing(campaign.beta), action="save", name="Better")
    assert campaign.role("bob").team.name == "Better"


def test_a_team_still_chooses_its_anonymity_for_a_later_phase(campaign):
    campaign.submit("bob", "Borealis")
    campaign.set(anonymity="optional", results_at=hours(-1))
    campaign.add_phase("later")
    campaign.post("bob", "/team/mt/", action="save", anonymous="on")
    team = campaign.role("bob").team
    assert (team.name, team.anonymous) == ("Beta Works", True) and logged("Made the entries") == 1


def test_each_change_to_an_extension_is_told_and_logged_once(campaign, mail_server):
    campaign.set(deadline=hours(1))
    assert "has no extension" in said(
        campaign.post("olga", managing(campaign.beta), action="extend")
    )
    assert mails() == [] and logged("Took back") == 0
    for until, subject, line in (
        (hours(5), "Your deadline is extended", "Extended"),
        (hours(3), "Your extension has changed", "Shortened"),
        (None, "Your extension is taken back", "Took back"),
    ):
        for _ in range(2):
            change(campaign, campaign.beta, extension=until)
        assert mails() == [("bob", subject)] and logged(line) == 1


def test_a_team_with_an_extension_is_nowhere_told_that_it_is_closed(campaign):
    campaign.set(deadline=hours(-1))
    campaign.add_phase("later", opens_at=hours(50))
    change(campaign, campaign.beta, extension=hours(1), phase="main")
    for path in ("/", "/tasks/mt/", "/tasks/mt/en-de/", "/team/mt/", "/submit/mt/", "/overall/mt/"):
        page = campaign.page(path, "bob").lower()
        assert "closed" not in page and "deadline was" not in page, path
        assert "open for your team" in page or path == "/tasks/mt/en-de/", path
        assert "open for your team" not in campaign.page(path, "ada").lower()


def test_the_list_of_teams_is_paged_with_those_that_wait_first(campaign):
    Team.objects.bulk_create(Team(task=campaign.task, name=f"No. {n}") for n in range(100))
    Team.objects.create(task=campaign.task, name="Waiting", state="pending")
    first, second = (campaign.page("/manage/mt/teams/", "olga", page=n) for n in (1, 2))
    assert "Waiting" in first and "No. 99" not in first and "No. 99" in second
