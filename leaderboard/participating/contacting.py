"""Writing to the organizers of a task that gives no contact. Their addresses stay unknown."""

from django.conf import settings
from django.db import transaction
from django.urls import reverse

from leaderboard.accounts import ratelimit
from leaderboard.models import Task
from leaderboard.rules import emails
from leaderboard.rules.access import Role
from scoring.errors import InputError

LONGEST_MESSAGE = 2000


def why_no_message(task: Task) -> str:
    """Return why the site passes no message on, or nothing if it does."""
    if task.contact:
        return "The organizers ask you to reach them by the contact that they have given."
    if not settings.HAS_MAIL_SERVER or not _addresses(task):
        return "The organizers have given no contact, and this site cannot send them email."
    return ""


@transaction.atomic
def write(role: Role, text: str) -> bool:
    """Queue the message, and return False if this person has just sent the very same."""
    task, user = role.task, role.user
    if reason := why_no_message(task):
        raise InputError(reason)
    if not emails.is_first_time(user, task.pk, text):
        return False
    ratelimit.spend("message", user.pk)
    sender = f"{user} of the team “{role.team}”" if role.team else str(user)
    reply = f"Their account gives the address {user.email}." if user.email else ""
    body = f"{sender} has written to the organizers of “{task}”. {reply}".strip()
    quoted = "\n".join(f"> {line}" for line in text.splitlines())
    path = reverse("manage-teams", args=[task.slug])
    emails.send(_addresses(task), task, f"A message from {user}", f"{body}\n\n{quoted}", path)
    return True


def _addresses(task: Task) -> list[str]:
    reachable = task.organizers.filter(is_active=True).exclude(email="")
    return list(reachable.values_list("email", flat=True))
