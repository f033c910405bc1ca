"""Tokens for the API."""

import hashlib
import secrets
from datetime import timedelta

from django.utils import timezone

from leaderboard.config import restore_lock
from leaderboard.models import ApiToken, User
from scoring.errors import InputError

PREFIX = "dh_"
MOST_TOKENS = 50
ADVICE = "Send a token that is not revoked: Authorization: Bearer TOKEN."


def issue(user: User, name: str) -> str:
    """Make a token and return it. It is not kept, and so cannot be shown again."""
    if user.api_tokens.count() >= MOST_TOKENS:
        raise InputError(f"An account can have {MOST_TOKENS} tokens. Revoke one first.")
    token = PREFIX + secrets.token_urlsafe(32)
    user.api_tokens.create(name=name, digest=_digest(token))
    return token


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


def _digest(token: str) -> str:
    """Return the token's hash. A fast one will do, as a random token cannot be guessed."""
    return hashlib.sha256(token.encode(errors="replace")).hexdigest()
