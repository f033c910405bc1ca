"""Tokens for the API."""

import hashlib
import secrets
from datetime import timedelta

from django.utils import timezone

from leaderboard.models import ApiToken, User
from scoring.errors import InputError

PREFIX = "dh_"
MOST = 50


def issue(user: User, name: str) -> str:
    """The token itself, which is not kept and so cannot be shown again."""
    if user.api_tokens.count() >= MOST:
        raise InputError(f"An account can have {MOST} tokens. Revoke one first.")
    token = PREFIX + secrets.token_urlsafe(32)
    user.api_tokens.create(name=name, digest=_digest(token))
    return token


def owner(token: str) -> User | None:
    tokens = ApiToken.objects.filter(user__is_active=True).select_related("user")
    if not (found := tokens.filter(digest=_digest(token)).first()):
        return None
    now = timezone.now()
    if found.used_at is None or now - found.used_at > timedelta(minutes=1):
        tokens.filter(pk=found.pk).update(used_at=now)
    return found.user


def _digest(token: str) -> str:
    """A fast hash will do: a token is random, so there is nothing to guess."""
    return hashlib.sha256(token.encode(errors="replace")).hexdigest()
