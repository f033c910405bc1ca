"""What the account pages say about email, whatever the mail server does."""

import smtplib

import pytest
from allauth.account.models import EmailAddress
from django.core.cache import cache
from django.test import Client

from leaderboard.config.smtp import SMTPBackend
from leaderboard.models import Job, Mail, User
from leaderboard.rules import outbox
from tests.forms import PASSWORD
from tests.leaderboard.accounts import people
from tests.leaderboard.campaign import said, work
from tests.leaderboard.web.reading import main_text

ADDRESSES = "/accounts/email/"
ERRORS = {
    "takes": None,
    "down": ConnectionRefusedError("Connection refused"),
    "for now": smtplib.SMTPRecipientsRefused({"": (450, b"4.7.1 Try later")}),
    "for good": smtplib.SMTPRecipientsRefused({"": (550, b"5.1.1 User unknown")}),
}
WORDS = {
    "none": "This site sends no email",
    "takes": "is on its way",
    "down": "could not be sent yet",
    "for now": "could not be sent yet",
    "for good": "takes no mail",
}


@pytest.fixture
def use_server(db, settings, monkeypatch):
    def use(state):
        def send_messages(self, messages):
            if ERRORS[state]:
                raise ERRORS[state]
            return len(messages)

        if state != "none":
            settings.HAS_MAIL_SERVER, settings.ACCOUNT_EMAIL_VERIFICATION = True, "optional"
            settings.EMAIL_BACKEND = "leaderboard.rules.outbox.KeepingBackend"
            monkeypatch.setattr(SMTPBackend, "open", lambda self: None)
            monkeypatch.setattr(SMTPBackend, "send_messages", send_messages)

    return use


def about_mail(response):
    return [str(one) for one in response.context["messages"] if "signed in" not in str(one)]


def sign_up(client):
    fields = {"username": "ada", "email": "ada@exmaple.org"}
    passwords = {"password1": PASSWORD, "password2": PASSWORD}
    return client.post("/accounts/signup/", fields | passwords, follow=True)


def press(client, action, email):
    return client.post(ADDRESSES, {f"action_{action}": "", "email": email}, follow=True)


@pytest.mark.parametrize("state", WORDS)
def test_each_confirmation_gets_one_true_statement(use_server, client, state):
    use_server(state)
    signed_up = about_mail(sign_up(client))
    assert [WORDS[state] in text for text in signed_up] == ([] if state == "none" else [True])
    [added] = about_mail(press(client, "add", "ada@example.org"))
    [too_soon] = about_mail(press(client, "send", "ada@example.org"))
    assert about_mail(press(client, "add", "ada@example.org")) == [], "the form has the error"
    cache.clear()
    [again] = about_mail(press(client, "send", "ada@example.org"))
    assert WORDS[state] in added and again == added and "No new link was sent" in too_soon
    assert Mail.objects.count() == (3 if state in ("down", "for now") else 0)


def test_a_link_that_is_held_back_is_explained_on_every_way_to_it(use_server, client):
    use_server("takes")
    sign_up(Client())
    User.objects.all().delete()
    [signed_up] = about_mail(sign_up(client))
    press(client, "remove", "ada@exmaple.org")
    [added] = about_mail(press(client, "add", "ada@exmaple.org"))
    assert "No new link was sent" in signed_up and added == signed_up


@pytest.mark.parametrize("state", WORDS)
def test_a_reset_tells_no_stranger_of_an_account_and_promises_nothing(use_server, state):
    User.objects.create(username="ada", email="ada@example.org")
    use_server(state)
    path = "/accounts/password/reset/"
    unknown, known = (
        main_text(Client().post(path, {"email": f"{name}@example.org"}, follow=True).text)
        for name in ("nobody", "ada")
    )
    assert known == unknown and "on its way" not in known
    for text in (known, Client().get(path).text):
        assert ("sends no email" in text) == (state == "none")
    assert "have sent" not in Client().get("/accounts/confirm-email/").text


@pytest.mark.parametrize("state", ["none", "for good"])
def test_a_mistyped_address_can_be_corrected(use_server, client, state):
    use_server(state)
    sign_up(client)
    press(client, "add", "ada@example.org")
    assert "Make another one primary" in said(press(client, "remove", "ada@exmaple.org"))
    press(client, "primary", "ada@example.org")
    press(client, "remove", "ada@exmaple.org")
    assert User.objects.get().email == EmailAddress.objects.get().email == "ada@example.org"
    assert people.signed_in_as("ada@exmaple.org") is None


def test_pages_that_offer_email_say_when_it_is_held_up(campaign, use_server):
    def invite(address="x@example.org"):
        return said(campaign.post("ada", "/team/mt/", action="invite", addresses=address))

    use_server("for now")
    assert "trouble" not in campaign.page("/tasks/mt/en-de/submit/", "ada")
    assert invite() == "The invitations are queued for sending."
    work(Job.Kind.MAIL)
    assert outbox.is_held_up()
    assert "trouble sending email" in campaign.page("/tasks/mt/en-de/submit/", "ada")
    assert "trouble sending email" in invite("y@example.org")
