import re

import pytest
from django.test import Client

from leaderboard.models import Task, User
from tests.leaderboard.campaign import errors, said
from tests.leaderboard.participating.teams.acting import link, logged, mails


def links(campaign):
    return link(campaign.alpha), f"/invitations/{campaign.task.invitation}/"


def test_someone_signed_out_sees_what_a_link_is_for_and_comes_back_to_it(campaign):
    campaign.set(visibility="invitation")
    for number, path in enumerate(links(campaign)):
        client = Client()
        page = client.get(path).text
        assert "You are invited" in page and "A shared task" in page
        assert "Nothing was saved" in client.post(path).text
        signing_up = re.findall(r'href="(/accounts/signup/[^"]+)"', page)[-1]
        assert signing_up.replace("signup", "login") in page
        account = {"username": f"new{number}", "email": f"new{number}@example.org"}
        account |= dict.fromkeys(["password1", "password2"], "a long pass phrase")
        assert client.post(signing_up, account).url == path


def test_an_old_link_says_that_it_is_old_and_a_drafts_link_names_nothing(campaign):
    old = links(campaign)
    for _ in range(2):
        campaign.post("ada", "/team/mt/", action="renew", link=campaign.alpha.invitation)
    assert logged("Replaced the invitation link") == 1
    campaign.post("olga", "/manage/mt/people/", action="renew")
    for path in old:
        reply = campaign.client().get(path)
        assert reply.status_code == 404 and "is an old one" in reply.text
    campaign.set(visibility="draft")
    for path in links(campaign):
        reply = campaign.client().get(path)
        assert reply.status_code == 404 and "does not work yet" in reply.text
        assert "A shared task" not in reply.text and "Alpha" not in reply.text


def test_the_same_invitations_go_out_once(campaign, mail_server):
    for answer in ("queued for sending", "none is sent again"):
        sent = campaign.post("ada", "/team/mt/", action="invite", addresses="new@example.org")
        assert answer in said(sent)
    assert mails() == [("new", "An invitation")]


def test_organizers_take_an_invitation_back(campaign, mail_server):
    campaign.set(visibility="invitation")
    for name in ("eve", "bob"):
        campaign.post(name, links(campaign)[1])
    assert campaign.api("olga", "get", "/mt/invited").json()["count"] == 2
    assert "Remove them from that team" in campaign.api("olga", "delete", "/mt/invited/bob").text
    path, eve = "/manage/mt/people/invited/", campaign.users["eve"]
    assert path in campaign.page("/manage/mt/people/", "olga")
    for answer in ("is taken back", "no invitation to take back"):
        assert answer in said(campaign.post("olga", path, action="take-back", user=eve.pk))
    assert campaign.client("eve").get("/tasks/mt/").status_code == 404
    assert mails() == [("eve", "Your invitation is taken back")] and logged("Took back") == 1


@pytest.mark.parametrize(
    ("contact", "shown"),
    [
        ("mt@example.com", 'href="mailto:mt@example.com"'),
        ("https://example.com/?a&b", 'href="https://example.com/?a&amp;b"'),
        ("javascript:alert(1)", "<bdi>javascript:alert(1)</bdi>"),
        ("<b>Room 7</b>", "<bdi>&lt;b&gt;Room 7&lt;/b&gt;</bdi>"),
    ],
)
def test_the_tasks_page_names_the_organizers_and_their_contact(campaign, contact, shown):
    Task.objects.update(contact=contact)
    campaign.task.organizers.add(User.objects.create(username="otto@example.org"))
    page = campaign.page("/tasks/mt/")
    assert shown in page and "<bdi>olga</bdi>" in page and "@example.org" not in page
    assert 'id="organizers"' in page and "/tasks/mt/#organizers" in campaign.page(
        "/team/mt/", "ada"
    )
    assert "given no contact" not in campaign.page("/manage/mt/", "olga")


def test_without_a_contact_or_a_mail_server_nothing_is_promised(campaign):
    assert "None given" in campaign.page("/tasks/mt/")
    campaign.submit("bob", "Borealis")  # Its page then says why he cannot leave.
    assert "Ask the organizers" not in campaign.page("/team/mt/", "bob")
    assert "no way to reach you" in campaign.page("/manage/mt/", "olga")
    assert "Send the message" not in campaign.page("/contact/mt/", "ada")
    assert "cannot send them email" in errors(campaign.post("ada", "/contact/mt/", text="Help"))


def test_without_a_contact_a_form_writes_to_the_organizers_a_few_times(campaign, mail_server):
    assert "/contact/mt/" in campaign.page("/tasks/mt/")
    assert "Ask the organizers" in campaign.page("/team/mt/", "bob")
    assert "olga@" not in campaign.page("/contact/mt/", "ada")
    for answer in ("queued for sending", "not sent again"):
        assert answer in said(campaign.post("ada", "/contact/mt/", text="Help"))
    assert mails() == [("olga", "A message from ada")]
    for number in range(4):
        campaign.post("ada", "/contact/mt/", text=f"Help {number}")
    for _ in range(2):
        assert "too many" in errors(campaign.post("ada", "/contact/mt/", text="One more"))
    assert len(mails()) == 4


def test_a_writer_is_told_while_the_site_cannot_send_email(campaign, mail_server, monkeypatch):
    monkeypatch.setattr("leaderboard.rules.outbox.is_held_up", lambda: True)
    assert "may be late or not come" in said(campaign.post("ada", "/contact/mt/", text="Help"))
