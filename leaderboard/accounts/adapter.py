"""Where the site differs from django-allauth's defaults."""

import logging
from typing import Any

from allauth.account.adapter import DefaultAccountAdapter
from django.contrib import messages
from django.core.validators import RegexValidator

logger = logging.getLogger(__name__)

# A username has no "@", so that it can never pass for someone else's email address.
USERNAME_VALIDATORS = [RegexValidator(r"^[\w.+-]+\Z", "Use letters, digits and . + - _ only.")]


class AccountAdapter(DefaultAccountAdapter):  # type: ignore[misc]
    def _get_login_attempts_cache_key(self, request: Any, **credentials: str) -> str:
        """Leave out allauth's host and port, which would give each web process its own count."""
        return credentials.get("email", credentials.get("username", "")).lower()

    def send_mail(self, template_prefix: str, email: str, context: dict[str, Any]) -> None:
        """Send the message if possible. A mail server that is down must not stop a sign-up."""
        try:
            super().send_mail(template_prefix, email, context)
        except OSError as error:
            logger.error("The mail server in EMAIL_URL did not take a message: %s", error)
            messages.error(self.request, "The site could not send email. Try again later.")
