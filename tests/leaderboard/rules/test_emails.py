import smtplib

import pytest
from django.core import mail

from leaderboard.models import Mail
from leaderboard.participating import result_emails
from tests import texts
from tests.leaderboard import corrections
from tests.leaderboard.campaign import file, hours, work


@pytest.mark.parametrize("has_server", [True, False])
def test_email_goes_out_only_where_a_server_is_set(campaign, settings, has_server):
    settings.HAS_MAIL_SERVER, settings.SITE_URL = has_server, "http://testserver"
    campaign.post("ada", "/team/mt/", action="invite", addresses="new@example.org")
    campaign.submit("ada", "Aurora", mail_result=True)
    work()
    result_emails.send_due()
    campaign.set(results_at=hours(-1))
    for _ in range(2):
        result_emails.send_due()
    work()
    sent = sorted((message.to[0].split("@")[0], message.subject[16:]) for message in mail.outbox)
    expected = [
        *[("abe", "Results"), ("ada", "Aurora: ranked"), ("ada", "Results")],
        *[("bob", "Results"), ("new", "An invitation")],
    ]
    assert sent == (expected if has_server else [])
    assert all("http://testserver/" in message.body for message in mail.outbox)


def test_one_refused_message_holds_up_no_other(campaign, mail_server, monkeypatch):
    send = mail.EmailMessage.send

    def picky(message):
        code = message.to[0].partition("@")[0]
        if code.isdigit():
            raise smtplib.SMTPRecipientsRefused({message.to[0]: (int(code), b"No such user")})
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
    result_emails.send_due()
    corrections.upload_reference(campaign.users["olga"], blind, file(texts.reference()), None)
    for _ in range(2):
        result_emails.send_due()
        work()
    assert [message.subject for message in mail.outbox] == ["[A shared task] Early: ranked"]
