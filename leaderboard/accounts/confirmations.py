"""What became of a link that confirms an address, in one true sentence or two."""

from enum import Enum

from allauth.core import ratelimit
from django.conf import settings
from django.contrib import messages
from django.http import HttpRequest


class MailKeptError(OSError):
    """The mail server did not take a message, which now waits in the outbox."""


class RecipientRefusedError(OSError):
    """The mail server says that the address takes no mail, so the message is dropped."""


class Delivery(Enum):
    """Each has the level and the text of its message, with a place for the address."""

    SENT = messages.INFO, "A link to confirm {} is on its way there."
    SAVED = (
        messages.INFO,
        "This site sends no email. The link to confirm {} is saved for the site's operator, who "
        "can pass it on.",
    )
    KEPT = (
        messages.WARNING,
        "The link to confirm {} could not be sent yet. The site keeps it, and tries again every "
        "ten minutes.",
    )
    REFUSED = (
        messages.ERROR,
        "No link was sent, because the mail server says that {} takes no mail. If it is mistyped, "
        "correct it under “Email addresses” on your account's page.",
    )
    LOST = messages.ERROR, "The link to confirm {} could not be sent. Ask for it again later."
    TOO_SOON = (
        messages.WARNING,
        "No new link was sent, because one for {} was asked for in the last three minutes. Wait, "
        "and then ask again under “Email addresses” on your account's page.",
    )

    @classmethod
    def after(cls, error: OSError | None) -> "Delivery":
        """Return what became of a message whose sending has raised this error, or none."""
        if error is None:
            return cls.SENT if settings.HAS_MAIL_SERVER else cls.SAVED
        if isinstance(error, MailKeptError):
            return cls.KEPT
        return cls.REFUSED if isinstance(error, RecipientRefusedError) else cls.LOST

    def tell(self, request: HttpRequest, email: str) -> None:
        level, text = self.value
        messages.add_message(request, level, text.format(email))


def is_too_soon(request: HttpRequest, email: str) -> bool:
    """Return whether allauth will hold a link for this address back, which it does in silence."""
    return not ratelimit.consume(request, action="confirm_email", key=email.lower(), dry_run=True)
