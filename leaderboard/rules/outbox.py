"""Email that waits in the database, and the job that hands it to the mail server."""

import logging
import smtplib
from collections.abc import Iterable
from datetime import timedelta

from django.conf import settings
from django.core import mail
from django.db.models.functions import Now

from leaderboard.jobs import queue
from leaderboard.jobs.lease import Progress, Store
from leaderboard.models import Job, Mail

logger = logging.getLogger(__name__)

RETRY_AFTER = timedelta(minutes=10)

_TARGET = 0  # There is one mail job for the whole site.
_TRY_LATER = range(400, 500)  # SMTP's codes for a refusal that may pass
_BAD_ADDRESS = 553


def add(recipients: Iterable[str], subject: str, body: str) -> None:
    """Queue one message for each address that is not blank."""
    rows = [Mail(recipient=to, subject=subject, body=body) for to in set(recipients) if to]
    if Mail.objects.bulk_create(rows):
        queue.request(Job.Kind.MAIL, _TARGET)


def deliver(_target: int, progress: Progress) -> Store:
    """Send all that waits. One message's refusal holds up no other."""
    with mail.get_connection() as server:
        for row in Mail.objects.all():
            message = mail.EmailMessage(
                row.subject, row.body, to=[row.recipient], connection=server
            )
            refusal = _send(message)
            if refusal:
                logger.warning("The mail server answered %d for %s", refusal, row.recipient)
            if refusal not in _TRY_LATER:
                row.delete()
    return lambda: None


def retry_postponed() -> None:
    """Ask for the job again if messages are left over, and its last run was a while ago."""
    ended = Job.objects.filter(kind=Job.Kind.MAIL).exclude(state__in=Job.UNFINISHED)
    ended_long_ago = ended.filter(requested_at__lt=Now() - RETRY_AFTER)
    if settings.HAS_MAIL_SERVER and ended_long_ago.exists() and Mail.objects.exists():
        queue.request(Job.Kind.MAIL, _TARGET)


def _send(message: mail.EmailMessage) -> int | None:
    """Send one message. If it is refused, return the SMTP code of the refusal."""
    try:
        message.send()
    except smtplib.SMTPRecipientsRefused as error:
        return max(code for code, _ in error.recipients.values())
    except smtplib.SMTPDataError as error:
        return error.smtp_code
    except ValueError:  # No header can hold this address.
        return _BAD_ADDRESS
    return None
