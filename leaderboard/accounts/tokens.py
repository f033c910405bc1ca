"""Tokens for the API."""

import hashlib
import secrets
from datetime import timedelta

from django.db import transaction
from django.utils import timezone
from django.utils.crypto import salted_hmac
from django.utils.http import urlsafe_base64_encode

from leaderboard.config import restore_lock
from leaderboard.models import ApiToken, User
from scoring.errors import InputError

PREFIX = "dh_"
MOST_TOKENS = 50
ADVICE = "Send a token that is not revoked: Authorization: Bearer TOKEN."


@transaction.atomic
def issue(user: User, name: str, form_key: str = "") -> str:
    """Make a token and return it. Only its hash is kept.

    `form_key` is a secret that only the sender's form holds. The token is derived from it, so the
    same form sent again gets the same token, and makes no other.
    """
    form_key = form_key or new_form_key()
    User.objects.select_for_update(no_key=True).get(pk=user.pk)
    for namesake in user.api_tokens.filter(name=name):
        token = _derived(namesake, form_key)
        if _digest(token) == namesake.digest:
            return token
    if user.api_tokens.count() >= MOST_TOKENS:
        raise InputError(f"An account can have {MOST_TOKENS} tokens. Revoke one first.")
    # The token is derived from the row's id, so the row starts with a digest that matches none.
    row = user.api_tokens.create(name=name, digest=secrets.token_hex(32))
    token = _derived(row, form_key)
    user.api_tokens.filter(pk=row.pk).update(digest=_digest(token))
    return token


def new_form_key() -> str:
    return secrets.token_urlsafe(32)


def owner(token: str, *, note_use: bool = True) -> User | None:
    """Return the token's account if it is active. Its use is noted about once a minute."""
    tokens = ApiToken.objects.filter(user__is_active=True).select_related("user")
    found = tokens.filter(digest=_digest(token)).first()
    if found is None:
        return None
    now = timezone.now()
    is_due = found.used_at is None or now - found.used_at > timedelta(minutes=1)
    if note_use and is_due and not restore_lock.is_held():  # A restore would hold the reader up.
        tokens.filter(pk=found.pk).update(used_at=now)
    return found.user


def _derived(row: ApiToken, form_key: str) -> str:
    """Return the row's token. A row's id is never used again, so a revoked token never returns."""
    secret = salted_hmac(__name__, f"{row.pk} {form_key}", algorithm="sha256").digest()
    return PREFIX + urlsafe_base64_encode(secret)


def _digest(token: str) -> str:
    """Return the token's hash. A fast one will do, as a random token cannot be guessed."""
    return hashlib.sha256(token.encode(errors="replace")).hexdigest()
