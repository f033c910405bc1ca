"""Email that waits in the database, and the job that hands it to the mail server."""

import logging
from collections.abc import Iterable, Sequence
from contextlib import closing, suppress
from datetime import timedelta
from typing import Any

from django.conf import settings
from django.core import mail
from django.core.mail.message import sanitize_address
from django.db.models.functions import Now

from leaderboard.accounts.confirmations import MailKeptError, RecipientRefusedError
from leaderboard.config.smtp import SMTPBackend
from leaderboard.jobs import queue
from leaderboard.jobs.lease import Progress, Store
from leaderboard.models import Job, Mail
from leaderboard.rules import mail_refusals
from scoring.errors import InputError

logger = logging.getLogger(__name__)

RETRY_AFTER = timedelta(minutes=10)

_TARGET = 0  # There is one mail job for the whole site.


def add(recipients: Iterable[str], subject: str, body: str) -> None:
    """Queue one message for each address that is not blank."""
    rows = [Mail(recipient=to, subject=subject, body=body) for to in set(recipients) if to]
    if Mail.objects.bulk_create(rows):
        queue.request(Job.Kind.MAIL, _TARGET)


def deliver(_target: int, progress: Progress) -> Store:
    """Send all that waits. One message's refusal holds up no other.

    A message is dropped only if its recipient's address takes no mail. Any other that is not sent
    stays and fails the job, which is the operator's alarm. `retry_postponed` tries it again.
    """
    cause = ""
    with closing(_MailConnection()) as connection:
        for row in Mail.objects.all():
            try:
                _send_or_drop(row, connection)
            except OSError as error:
                cause = f"{mail_refusals.describe(error)} (for {row.recipient})"
                if not mail_refusals.is_about_one_message(error):
                    break
    if cause:
        problem = f"The mail server in EMAIL_URL did not take a message: {cause}"
        logger.error("%s", problem)
        raise InputError(problem)
    return lambda: None


def retry_postponed() -> None:
    """Ask for the job again if messages are left over, and its last run was a while ago."""
    ended = Job.objects.filter(kind=Job.Kind.MAIL).exclude(state__in=Job.UNFINISHED)
    ended_long_ago = ended.filter(requested_at__lt=Now() - RETRY_AFTER)
    if settings.HAS_MAIL_SERVER and ended_long_ago.exists() and Mail.objects.exists():
        queue.request(Job.Kind.MAIL, _TARGET)


def is_held_up() -> bool:
    """Return whether email waits that the server has refused. Ask this before adding more."""
    has_failed = Job.objects.filter(kind=Job.Kind.MAIL, state=Job.State.FAILED).exists()
    return has_failed and Mail.objects.exists()


def note_on_delay() -> str:
    """Return a warning for someone who is about to rely on email, or nothing if all is well."""
    if not is_held_up():
        return ""
    return "The site has trouble sending email at present, so a message may be late or not come."


def discard_unsent() -> int:
    """Give up on all that waits, which ends the alarm, and return how many messages that was."""
    count, _ = Mail.objects.all().delete()
    queue.request(Job.Kind.MAIL, _TARGET)
    return count


class KeepingBackend(SMTPBackend):
    """Sends at once, and leaves in the outbox what the server does not take.

    django-allauth's mail comes this way, so a password reset never waits behind a slow job.
    """

    def __init__(self, *, keeps_unsent: bool = True, **options: Any) -> None:
        super().__init__(**options)
        self.keeps_unsent = keeps_unsent

    def send_messages(self, email_messages: Sequence[mail.EmailMessage]) -> int:
        try:
            return super().send_messages(email_messages)
        except OSError as error:
            if not self.keeps_unsent:
                raise
            reply = mail_refusals.describe(error)
            if mail_refusals.is_about_recipient(error):
                raise RecipientRefusedError(reply) from error
            for message in email_messages:
                add(message.recipients(), str(message.subject), str(message.body))
            raise MailKeptError(reply) from error


class _MailConnection:
    """A connection to the mail server, which is made anew when the server has had enough of it."""

    def __init__(self) -> None:
        self._backend = mail.get_connection(keeps_unsent=False)
        self._offered = 0
        self._accepted = 0

    def send(self, row: Mail) -> None:
        try:
            self._offer(row)
        except OSError as error:
            if not self._may_be_used_up(error):
                raise
            self.close()
            self._offer(row)

    def close(self) -> None:
        self._offered = self._accepted = 0
        with suppress(OSError):  # No message depends on the server's goodbye.
            self._backend.close()

    def _offer(self, row: Mail) -> None:
        self._offered += 1
        self._backend.open()
        mail.EmailMessage(
            row.subject, row.body, to=[row.recipient], connection=self._backend
        ).send()
        self._accepted += 1

    def _may_be_used_up(self, error: OSError) -> bool:
        """Return whether a new connection might fare better.

        Servers limit the messages on a connection, and have no common reply to say so. They also
        hang up after too many refusals.
        """
        if self._accepted:
            return not mail_refusals.is_about_recipient(error)
        return self._offered > 1 and mail_refusals.ends_connection(error)


def _send_or_drop(row: Mail, connection: _MailConnection) -> None:
    """Take a message out of the outbox, or raise the error for which it must stay."""
    try:
        sanitize_address(row.recipient, settings.DEFAULT_CHARSET)
    except ValueError:
        _drop(row, "no header can hold this address")
        return
    try:
        connection.send(row)
    except OSError as error:
        if not mail_refusals.is_about_recipient(error):
            raise
        _drop(row, mail_refusals.describe(error))
    else:
        row.delete()


def _drop(row: Mail, reason: str) -> None:
    logger.warning("The message for %s is dropped: %s", row.recipient, reason)
    row.delete()
