"""Where the site differs from django-allauth's defaults."""

import logging
from typing import Any

from allauth.account.adapter import DefaultAccountAdapter, get_adapter
from allauth.account.models import EmailAddress
from allauth.account.signals import password_reset
from allauth.core.exceptions import ImmediateHttpResponse
from django.contrib import messages
from django.core.validators import RegexValidator
from django.db import IntegrityError
from django.dispatch import receiver
from django.forms import BaseForm
from django.http import HttpRequest, HttpResponseRedirect

from leaderboard.accounts import confirmations
from leaderboard.accounts.confirmations import Delivery
from leaderboard.models import User
from leaderboard.models.names import fold_name

logger = logging.getLogger(__name__)

# A username has no "@", so that it can never pass for someone else's email address.
USERNAME_RULE = "Use letters, digits and . + - _ only."
USERNAME_VALIDATORS = [RegexValidator(r"^[\w.+-]+\Z", USERNAME_RULE)]

_CONFIRMATION_MAIL = "account/email/email_confirmation"
_CONFIRMATION_SENT = "account/messages/email_confirmation_sent.txt"


class AccountAdapter(DefaultAccountAdapter):  # type: ignore[misc]
    error_messages = DefaultAccountAdapter.error_messages | {
        "too_many_login_attempts": (
            "Too many failed sign-ins for this name. Wait five minutes and try again, or reset "
            "the password now."
        )
    }

    def clean_username(self, username: str, shallow: bool = False) -> str:
        """Refuse a name that is taken in any spelling, in place of allauth's own search for it."""
        super().clean_username(username, shallow=True)
        if not shallow and User.objects.named(username).exists():
            raise self.validation_error("username_taken")
        return username

    def save_user(
        self, request: HttpRequest, user: User, form: BaseForm, commit: bool = True
    ) -> User:
        """Save a new account, or lead back to the form if its name was taken in the meantime."""
        try:
            super().save_user(request, user, form, commit)
        except IntegrityError:
            advice = "If you sent the form twice, sign in. Otherwise choose another name."
            messages.error(request, f"The name “{user}” has just been taken. {advice}")
            raise ImmediateHttpResponse(HttpResponseRedirect(request.get_full_path())) from None
        return user

    def _get_login_attempts_cache_key(self, request: Any, **credentials: str) -> str:
        """Leave out allauth's host and port, which would give each web process its own count."""
        return fold_name(credentials.get("email", credentials.get("username", "")))

    def should_send_confirmation_mail(
        self, request: HttpRequest, email_address: EmailAddress, signup: bool
    ) -> bool:
        """Tell someone who signs up if their link is held back."""
        if confirmations.is_too_soon(request, email_address.email):
            Delivery.TOO_SOON.tell(request, email_address.email)
            return False
        return True

    def send_mail(self, template_prefix: str, email: str, context: dict[str, Any]) -> None:
        """Send the message if possible. A mail server that is down must not stop a sign-up.

        Only of a confirmation do we say how it went. A password reset is sent only if the address
        has an account, so any word about it would tell a stranger that.
        """
        failure = None
        try:
            super().send_mail(template_prefix, email, context)
        except OSError as error:
            logger.error("The mail server in EMAIL_URL did not take a message: %s", error)
            failure = error
        if template_prefix.startswith(_CONFIRMATION_MAIL):
            Delivery.after(failure).tell(self.request, email)

    def add_message(
        self,
        request: HttpRequest,
        level: int,
        message_template: str | None = None,
        *args: Any,
        **kwargs: Any,
    ) -> None:
        """Leave out allauth's claim that a confirmation was sent, which it makes in any case."""
        if message_template != _CONFIRMATION_SENT:
            super().add_message(request, level, message_template, *args, **kwargs)


@receiver(password_reset)
def forget_failed_sign_ins(request: HttpRequest, user: User, **_: Any) -> None:
    """Let the username sign in again at once. allauth does this only for the email addresses."""
    get_adapter()._delete_login_attempts_cached_email(request, username=user.username)
