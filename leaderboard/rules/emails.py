"""What the site tells people by email. Without a mail server, the pages say it all the same."""

import logging
import smtplib
from collections.abc import Iterable

from django.conf import settings
from django.core import mail
from django.urls import reverse

from leaderboard.accounts import ratelimit
from leaderboard.jobs import queue
from leaderboard.jobs.lease import Progress, Store
from leaderboard.models import Job, Mail, Submission, Task, Team, User

logger = logging.getLogger(__name__)

OUTBOX = 0  # the target of the one mail job


def send(recipients: Iterable[str], task: Task, subject: str, text: str, path: str) -> None:
    """Queue a message that ends with a link to `path`."""
    if not settings.HAS_MAIL_SERVER:
        return
    subject = " ".join(f"[{task}] {subject}".split())  # a header is one line
    body = f"{text}\n\n{settings.SITE_URL}{path}\n"
    rows = [Mail(recipient=to, subject=subject, body=body) for to in set(recipients) if to]
    if Mail.objects.bulk_create(rows):
        queue.request(Job.Kind.MAIL, OUTBOX)


def deliver(_: int, progress: Progress) -> Store:
    """One message's refusal holds up no other. The sweeper comes back for those put off."""
    with mail.get_connection() as server:
        for row in Mail.objects.all():
            message = mail.EmailMessage(
                row.subject, row.body, to=[row.recipient], connection=server
            )
            if refusal := _refusal(message):
                logger.warning("The mail server answered %d for %s", refusal, row.recipient)
            if not 400 <= refusal < 500:
                row.delete()
    return lambda: None


def _refusal(message: mail.EmailMessage) -> int:
    """The SMTP code with which this one message was refused, or 0."""
    try:
        message.send()
    except smtplib.SMTPRecipientsRefused as error:
        return max(code for code, _ in error.recipients.values())
    except smtplib.SMTPDataError as error:
        return error.smtp_code
    except ValueError:  # an address that no header can hold
        return 553
    return 0


def members(team: Team) -> list[str]:
    return list(team.memberships.values_list("user__email", flat=True))


def invite(user: User, recipients: list[str], task: Task, team: Team | None = None) -> None:
    ratelimit.spend("invitation", user.pk, len(recipients))
    what = f"to join the team “{team}” in" if team else "to take part in"
    path = reverse("join" if team else "invitation", args=[(team or task).invitation])
    send(recipients, task, "An invitation", f"{user} invites you {what} “{task}”.", path)


def made_organizer(user: User, task: Task) -> None:
    path = reverse("manage", args=[task.slug])
    send([user.email], task, "You are an organizer", f"You now organize “{task}”.", path)


def awaits_approval(team: Team) -> None:
    task = team.task
    organizers = task.organizers.values_list("email", flat=True)
    path = reverse("manage-teams", args=[task.slug])
    send(organizers, task, "A team awaits approval", f"The team “{team}” has registered.", path)


def decided(team: Team) -> None:
    _tell(team, f"Registration {team.state}", f"The organizers have {team.state} “{team}”.")


def extended(team: Team, until: str) -> None:
    _tell(team, "Your deadline is extended", f"The team “{team}” may submit until {until}.")


def disqualified(submission: Submission) -> None:
    reason = submission.disqualified_for
    what = "disqualified" if reason else "reinstated"
    text = f"The organizers have {what} “{submission}”.\n\n{reason}".strip()
    team, path = submission.team, submission.get_absolute_url()
    send(members(team), team.task, f"An entry is {what}", text, path)


def _tell(team: Team, subject: str, text: str) -> None:
    send(members(team), team.task, subject, text, reverse("team", args=[team.task.slug]))
