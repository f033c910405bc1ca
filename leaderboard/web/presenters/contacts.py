"""Who organizes a task, and how to reach them. No account's email address is ever shown."""

from collections.abc import Callable
from dataclasses import dataclass
from urllib.parse import quote

from django.core.exceptions import ValidationError
from django.core.validators import URLValidator, validate_email

from leaderboard.models import Task
from leaderboard.participating import contacting


@dataclass(frozen=True)
class OrganizerContact:
    names: list[str]
    text: str  # the contact as the organizers typed it
    url: str  # empty unless the text is an email address or a link to the web
    offers_form: bool


def of(task: Task) -> OrganizerContact:
    usernames = task.organizers.order_by("folded_username").values_list("username", flat=True)
    return OrganizerContact(
        # An operator may have given someone their email address as a username.
        names=[username.partition("@")[0] for username in usernames],
        text=task.contact,
        url=_safe_url(task.contact),
        offers_form=not contacting.why_no_message(task),
    )


def url(task: Task) -> str:
    """Return the place on the task's page that says how to reach the organizers, if one can."""
    if not task.contact and contacting.why_no_message(task):
        return ""
    return f"{task.get_absolute_url()}#organizers"


def _safe_url(contact: str) -> str:
    readings: list[tuple[Callable[[str], None], str]] = [
        (URLValidator(["http", "https"]), contact),
        (validate_email, f"mailto:{quote(contact, safe='@+')}"),
    ]
    for validate, address in readings:
        try:
            validate(contact)
        except ValidationError:
            continue
        return address
    return ""
