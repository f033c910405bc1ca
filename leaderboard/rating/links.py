"""A rater's personal link. Only the hash of its token is kept."""

import hashlib
import secrets

from leaderboard.models import Rater


def issue(rater: Rater) -> str:
    """Give the rater a token in the place of any earlier one, and return it."""
    token = secrets.token_urlsafe(32)
    rater.digest = _digest(token)
    rater.save(update_fields=["digest"])
    return token


def holder(token: str) -> Rater | None:
    """Return the rater whose link has this token, unless it was revoked."""
    return Rater.objects.select_related("task").filter(digest=_digest(token)).first()


def path_of(token: str) -> str:
    return f"/rate/{token}/"


def _digest(token: str) -> str:
    return hashlib.sha256(token.encode(errors="replace")).hexdigest()
