"""The outbox against a real mail server that asks for TLS and a login."""

import re
import ssl
from urllib.parse import quote

import pytest
import trustme
from aiosmtpd.controller import Controller
from aiosmtpd.smtp import AuthResult
from django.core import mail

from leaderboard.models import Job, Mail
from leaderboard.rules import outbox
from tests.leaderboard.campaign import hours, work
from tests.leaderboard.config.reading import read_settings
from tests.processes import free_port

# aiosmtpd warns of a login without STARTTLS also where the whole connection is encrypted.
pytestmark = [
    pytest.mark.django_db,
    pytest.mark.filterwarnings("ignore:Requiring AUTH while not", "ignore:Session.login_data"),
]

USER = "board@example.org"
PASSWORD = "p@ss:w/rd#?%41 +&[x]"


class MailServer:
    """aiosmtpd's handler. `refusals` has a reply for each command or recipient that is refused."""

    def __init__(self, password):
        self.password = password
        self.port = free_port()
        self.refusals = {}
        self.messages = []
        self.logins = 0
        self.most_per_connection, self.reply_past_limit = 1000, None

    @property
    def recipients(self):
        return [envelope.rcpt_tos[0] for envelope in self.messages]

    def authenticate(self, server, session, envelope, mechanism, login):
        self.logins += 1
        session.offered = 0
        is_right = (login.login.decode(), login.password.decode()) == (USER, self.password)
        return AuthResult(success=is_right, handled=False)

    async def handle_MAIL(self, server, session, envelope, address, options):
        session.offered += 1
        if session.offered > self.most_per_connection:
            if self.reply_past_limit is None:
                server.transport.abort()
            return self.reply_past_limit or "421 Gone"
        if "MAIL" in self.refusals:
            return self.refusals["MAIL"]
        envelope.mail_from = address
        return "250 OK"

    async def handle_RCPT(self, server, session, envelope, address, options):
        if refusal := self.refusals.get(address) or self.refusals.get("RCPT"):
            return refusal
        envelope.rcpt_tos.append(address)
        return "250 OK"

    async def handle_DATA(self, server, session, envelope):
        if "DATA" in self.refusals:
            return self.refusals["DATA"]
        self.messages.append(envelope)
        return "250 OK"


@pytest.fixture
def start_server(settings, tmp_path, monkeypatch):
    """A function that starts a mail server and points the site's EMAIL_URL at it."""
    authority, controllers = trustme.CA(), []
    authority.cert_pem.write_to_path(tmp_path / "ca.pem")
    monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "ca.pem"))

    def start(scheme="smtp+tls", starttls=True, password=PASSWORD, certified="127.0.0.1"):
        server = MailServer(password)
        context = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
        authority.issue_cert(certified).configure_cert(context)
        if starttls:
            tls = {"tls_context": context, "require_starttls": True}
        else:
            tls = {"ssl_context": context, "auth_require_tls": False}
        login = {"authenticator": server.authenticate, "auth_required": True}
        controllers.append(Controller(server, "127.0.0.1", server.port, **tls, **login))
        controllers[-1].start()

        url = f"{scheme}://{quote(USER)}:{quote(password, safe='')}@127.0.0.1:{server.port}"
        for name, value in read_settings(EMAIL_URL=url, DEADHEAT_URL="http://testserver").items():
            if name.startswith("EMAIL_") or name == "HAS_MAIL_SERVER":
                setattr(settings, name, value)
        return server

    yield start
    for controller in controllers:
        controller.stop()


def send(*names):
    for name in names:
        outbox.add([f"{name}@example.org"], "Results", "They are out.")
    work()


def kept():
    return [row.recipient.partition("@")[0] for row in Mail.objects.all()]


def alarms(client):
    return client.get("/healthz").json()["queues"]["slow"]["failed"]


@pytest.mark.parametrize("password", [PASSWORD, "пароль-ß"])
@pytest.mark.parametrize(
    ("scheme", "starttls"),
    [("smtps", False), ("smtp+ssl", False), ("smtps", True), ("smtp+tls", True)],
)
def test_mail_arrives_over_each_kind_of_tls(start_server, scheme, starttls, password):
    server = start_server(scheme, starttls, password)
    send("ada", "bob")
    assert server.recipients == ["ada@example.org", "bob@example.org"]
    assert server.logins == 1 and kept() == []


def test_smtps_without_a_port_still_reaches_starttls_on_port_25(start_server, settings):
    found = read_settings(EMAIL_URL="smtps://localhost", DEADHEAT_URL="http://testserver")
    assert found["EMAIL_STARTTLS_PORT"] == 25
    server = start_server("smtps")
    settings.EMAIL_PORT = free_port()  # This stands for port 465, where nothing listens.
    send("ada")
    assert server.recipients == ["ada@example.org"]


@pytest.mark.parametrize("starttls", [True, False])
def test_a_server_with_anothers_certificate_gets_no_password(start_server, admin_client, starttls):
    server = start_server("smtps", starttls, certified="other.example.org")
    send("ada")
    assert server.logins == 0 and kept() == ["ada"]
    assert "certificate is not valid for" in admin_client.get("/status/").text


def test_the_operator_can_discard_what_the_server_never_takes(start_server, admin_client):
    server = start_server()
    server.refusals["bob@example.org"] = "550 5.7.1 This looks like spam"
    send("ada", "bob")
    assert kept() == ["bob"] and "Discard the unsent email" in admin_client.get("/status/").text
    admin_client.post("/status/", {"action": "discard"})
    work()
    assert kept() == [] and alarms(admin_client) == 0
    assert server.recipients == ["ada@example.org"]


@pytest.mark.parametrize("password", [PASSWORD, "пароль-ß"])
def test_a_wrong_password_raises_the_alarm(start_server, admin_client, caplog, password):
    start_server(password=password).password = "another"
    send("ada", "bob")
    page = admin_client.get("/status/").text
    assert kept() == ["ada", "bob"] and "535" in page and password not in page + caplog.text


@pytest.mark.parametrize(
    ("command", "reply"),
    [
        ("RCPT", "530 Authentication required"),
        ("RCPT", "550 relay not permitted"),
        ("RCPT", "554 5.7.1 Relay access denied"),
        ("RCPT", "550 5.1.1 Sender address rejected: User unknown"),
        ("RCPT", "550 5.1.8 Domain not found"),
        ("RCPT", "450 4.1.1 User unknown, for now"),
        ("RCPT", "550 No"),
        ("MAIL", "553 5.7.1 Not your address"),
        ("DATA", "554 Message rejected: Email address is not verified"),
        ("DATA", "550 5.4.5 Daily sending quota exceeded"),
    ],
)
def test_a_refusal_of_the_site_keeps_the_mail_and_raises_the_alarm(
    start_server, admin_client, caplog, command, reply
):
    server = start_server()
    server.refusals[command] = reply
    send("ada", "bob")
    assert kept() == ["ada", "bob"] and alarms(admin_client) == 1 and server.logins == 1
    page = admin_client.get("/status/").text
    assert "2 emails" in page and reply in page and reply in caplog.text

    server.refusals.clear()
    Job.objects.update(requested_at=hours(-1))
    outbox.retry_postponed()
    work()
    assert len(server.messages) == 2 and kept() == [] and alarms(admin_client) == 0


@pytest.mark.parametrize(
    "reply",
    [
        "550 5.1.1 <sender@example.org>: Recipient address rejected",
        "556 5.1.10 Domain does not accept mail",
        "552 5.2.2 Over quota",
        "550 No such user here",
        "550 Unrouteable address",
    ],
)
def test_a_refusal_of_the_recipient_drops_only_that_message(start_server, client, reply):
    server = start_server()
    server.refusals["sender@example.org"] = reply
    send("ada", "sender", "bob")
    assert server.recipients == ["ada@example.org", "bob@example.org"]
    assert kept() == [] and alarms(client) == 0


def test_a_sender_that_no_header_can_hold_drops_nothing(start_server, settings, client):
    start_server()
    settings.DEFAULT_FROM_EMAIL = "Board, The <board@example.org>"
    send("ada")
    assert kept() == ["ada"] and alarms(client) == 1


@pytest.mark.parametrize("reply", ["421 Too many messages", "452 Too many", "554 Too many", None])
def test_a_limit_of_ten_messages_a_connection_costs_no_attempt(start_server, reply):
    server = start_server()
    server.most_per_connection, server.reply_past_limit = 10, reply
    send(*range(65))
    assert server.recipients == [f"{number}@example.org" for number in range(65)]
    job = Job.objects.get()
    assert (job.state, job.attempts, server.logins) == ("done", 1, 7)


def test_kept_messages_hold_up_no_other_though_the_server_hangs_up(start_server):
    server = start_server()
    server.most_per_connection = 2
    server.refusals["stuck@example.org"] = "550 5.7.1 Not allowed"
    send(*["stuck"] * 5, "ada")
    assert server.recipients == ["ada@example.org"] and kept() == ["stuck"] * 5


def test_a_password_reset_is_sent_at_once(start_server, campaign, client):
    server = start_server("smtps", starttls=False)
    client.post("/accounts/password/reset/", {"email": "ada@example.org"})
    assert server.recipients == ["ada@example.org"] and kept() == []


def test_a_refused_password_reset_is_kept_and_raises_the_alarm(start_server, campaign, client):
    server = start_server()
    server.refusals["RCPT"] = "530 Authentication required"
    page = client.post("/accounts/password/reset/", {"email": "ada@example.org"}, follow=True)
    work(Job.Kind.MAIL)
    assert "tries to send" in page.text and kept() == ["ada"] and alarms(client) == 1

    server.refusals.clear()
    Job.objects.update(requested_at=hours(-1))
    outbox.retry_postponed()
    work(Job.Kind.MAIL)
    link = re.search(r"http://\S+/key/\S+", server.messages[0].content.decode())[0]
    assert "password1" in client.get(link, follow=True).text


def test_account_mail_for_an_unknown_recipient_is_not_kept(start_server):
    start_server().refusals["RCPT"] = "550 5.1.1 User unknown"
    with pytest.raises(OSError, match="User unknown"):
        mail.send_mail("Confirm", "A link", None, ["nobody@example.org"])
    assert kept() == []
