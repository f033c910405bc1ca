"""A rater's personal link. Only the hash of its token is kept."""

import hashlib
import secrets

from django.utils.crypto import salted_hmac
from django.utils.http import urlsafe_base64_encode

from leaderboard.models import Rater


def issue(rater: Rater, form_key: str = "") -> str:
    """Give the rater a token in the place of any earlier one, and return it.

    `form_key` is a secret that only the sender's form holds. The token is derived from it, so
    `issued_with` can show it again to the same form, and to nobody else.
    """
    token = _derived(rater, form_key or secrets.token_urlsafe(32))
    rater.digest = _digest(token)
    rater.save(update_fields=["digest"])
    return token


def issued_with(rater: Rater, form_key: str) -> str | None:
    """Return the rater's token if it came from this key and still works."""
    token = _derived(rater, form_key)
    return token if _digest(token) == rater.digest else None


def revoke(rater: Rater) -> None:
    rater.digest = ""
    rater.save(update_fields=["digest"])


def works(rater: Rater) -> bool:
    return bool(rater.digest)


def holder(token: str) -> Rater | None:
    """Return the rater whose link has this token, unless it was revoked."""
    return Rater.objects.select_related("task").filter(digest=_digest(token)).first()


def path_of(token: str) -> str:
    return f"/rate/{token}/"


def _derived(rater: Rater, form_key: str) -> str:
    secret = salted_hmac(__name__, f"{rater.pk} {form_key}", algorithm="sha256").digest()
    return urlsafe_base64_encode(secret)


def _digest(token: str) -> str:
    """Return the token's hash. A fast one will do, as a random token cannot be guessed."""
    return hashlib.sha256(token.encode(errors="replace")).hexdigest()
