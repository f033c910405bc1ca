"""Account email, with and without a mail server."""

import logging
from collections.abc import Sequence
from typing import Any

from allauth.account.adapter import DefaultAccountAdapter
from django.conf import settings
from django.contrib import messages
from django.core.mail import EmailMessage
from django.core.mail.backends import filebased
from django.core.validators import RegexValidator

logger = logging.getLogger(__name__)

# No "@", so that a username can never pass for someone else's email address.
USERNAME_VALIDATORS = [RegexValidator(r"^[\w.+-]+\Z", "Use letters, digits and . + - _ only.")]


class FolderBackend(filebased.EmailBackend):
    """Keeps mail in the data folder. The log says where, and never holds a link itself."""

    def send_messages(self, email_messages: Sequence[EmailMessage]) -> int:
        for message in email_messages:
            logger.warning(
                "EMAIL_URL is not set, so a message for %s is saved in %s",
                ", ".join(message.recipients()),
                settings.EMAIL_FILE_PATH,
            )
        return super().send_messages(email_messages)


class AccountAdapter(DefaultAccountAdapter):  # type: ignore[misc]
    def _get_login_attempts_cache_key(self, request: Any, **credentials: str) -> str:
        """Without allauth's host and port, which would give each web process its own count."""
        return credentials.get("email", credentials.get("username", "")).lower()

    def send_mail(self, template_prefix: str, email: str, context: dict[str, Any]) -> None:
        """A mail server that is down must not stop anyone from signing up."""
        try:
            super().send_mail(template_prefix, email, context)
        except OSError as error:
            logger.error("The mail server in EMAIL_URL did not take a message: %s", error)
            messages.error(self.request, "The site could not send email. Try again later.")
