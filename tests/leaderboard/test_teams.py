import smtplib

import pytest
from django.core import mail

from leaderboard import announcements, corrections
from leaderboard.models import Mail, Team
from tests import texts
from tests.leaderboard.campaign import errors, file, hours, said, work

SOURCE = "/tasks/mt/en-de/source"


def test_an_invitation_link_lets_someone_join_until_it_is_replaced(campaign):
    link = f"/join/{campaign.alpha.invitation}/"
    assert link in campaign.page("/team/mt/", "ada")
    campaign.post("eve", link)
    assert campaign.role("eve").team == campaign.alpha
    campaign.post("ada", "/team/mt/", action="renew")
    assert campaign.client("bob").get(link).status_code == 404


def test_a_person_is_in_one_team_and_an_organizer_in_none(entered):
    link = f"/join/{entered.alpha.invitation}/"
    assert "Only an organizer can take you out" in errors(entered.post("bob", link))
    assert "cannot be in a team" in errors(entered.post("olga", link))
    assert "already in a team" in entered.api("bob", "post", "/mt/teams", {"name": "Two"}).text


def test_a_teams_name_is_its_own(campaign):
    assert "is taken" in errors(campaign.post("eve", "/team/mt/", name="alpha  lab"))


def test_approval_and_terms_come_before_the_source_and_submissions(campaign):
    campaign.set(needs_approval=True, terms="Be **fair**.")
    assert campaign.client("eve").get(SOURCE).status_code == 403
    assert "required" in errors(campaign.post("eve", "/team/mt/", name="Gamma"))
    campaign.post("eve", "/team/mt/", name="Gamma", accepts_terms=True)
    assert "awaits the organizers' approval" in errors(campaign.send("eve", texts.output(0)))
    path = f"/manage/mt/teams/{Team.objects.get(name='Gamma').pk}/"
    campaign.post("olga", path, action="approve")
    assert campaign.page(SOURCE, "eve").splitlines() == texts.sources()
    campaign.submit("eve", "Approved")
    campaign.post("olga", path, action="decline")
    assert "declined" in errors(campaign.send("eve", texts.output(0)))


def test_changed_terms_are_accepted_again(campaign):
    campaign.set(terms="New terms")
    assert "terms have changed" in errors(campaign.send("ada", texts.output(0)))
    campaign.post("ada", "/team/mt/", action="accept")
    campaign.submit("ada", "Accepted")


def test_a_task_by_invitation_opens_with_its_link(campaign):
    campaign.set(visibility="invitation")
    assert "A shared task" not in campaign.page("/", "eve")
    campaign.post("eve", f"/invitations/{campaign.task.invitation}/")
    assert "A shared task" in campaign.page("/", "eve")


def test_co_organizers_come_and_go_but_one_stays(campaign):
    path = "/manage/mt/people/"
    assert "in a team of this task" in campaign.post("olga", path, action="add", account="ada").text
    last = {"action": "remove", "user": campaign.users["olga"].pk}
    assert "needs an organizer" in said(campaign.post("olga", path, **last))
    campaign.post("olga", path, action="add", account="EVE")
    campaign.post("eve", path, **last)
    assert campaign.role("eve").organizes and not campaign.role("olga").organizes


@pytest.mark.parametrize("has_server", [True, False])
def test_email_goes_out_only_where_a_server_is_set(campaign, settings, has_server):
    settings.HAS_MAIL_SERVER, settings.SITE_URL = has_server, "http://testserver"
    campaign.post("ada", "/team/mt/", action="invite", addresses="new@example.org")
    campaign.submit("ada", "Aurora", mail_result=True)
    work()
    announcements.send_due()
    campaign.set(results_at=hours(-1))
    for _ in range(2):
        announcements.send_due()
    work()
    sent = sorted((message.to[0].split("@")[0], message.subject[16:]) for message in mail.outbox)
    expected = [
        *[("abe", "Results"), ("ada", "Aurora: ranked"), ("ada", "Results")],
        *[("bob", "Results"), ("new", "An invitation")],
    ]
    assert sent == (expected if has_server else [])
    assert all("http://testserver/" in message.body for message in mail.outbox)


def test_after_the_results_someone_new_can_still_accept_the_terms_for_the_data(campaign):
    campaign.set(terms="Research only", releases_data=True, results_at=hours(-1))
    assert campaign.client("eve").get("/tasks/mt/en-de/references/1").status_code == 403
    campaign.post("eve", "/team/mt/", name="Readers", accepts_terms=True)
    assert texts.SECRET in campaign.page("/tasks/mt/en-de/references/1", "eve")
    assert "submissions are closed" in errors(campaign.send("eve", texts.output(0)))


def test_one_refused_message_holds_up_no_other(campaign, mail_server, monkeypatch):
    send = mail.EmailMessage.send

    def picky(message):
        code = message.to[0].partition("@")[0]
        if code.isdigit():
            raise smtplib.SMTPDataError(int(code), b"No")
        return send(message)

    monkeypatch.setattr(mail.EmailMessage, "send", picky)
    for name in ("554", "451", "good", "x" * 250):
        campaign.post("ada", "/team/mt/", action="invite", addresses=f"{name}@example.org")
    work()
    assert [message.to for message in mail.outbox] == [["good@example.org"]]
    assert [row.recipient for row in Mail.objects.all()] == ["451@example.org"]


def test_the_email_with_a_result_waits_for_the_references(campaign, mail_server):
    blind = campaign.add_test_set("blind", references=[])
    campaign.submit("ada", "Early", test_set="blind", mail_result=True)
    announcements.send_due()
    corrections.upload_reference(campaign.users["olga"], blind, file(texts.reference()), None)
    for _ in range(2):
        announcements.send_due()
        work()
    assert [message.subject for message in mail.outbox] == ["[A shared task] Early: ranked"]
