"""A rater's personal link. Only the hash of its token is kept."""

from django.db.models import QuerySet

from leaderboard.accounts import tokens
from leaderboard.models import Rater, Task


def issue(rater: Rater, form_key: str = "") -> str:
    """Give the rater a token in the place of any earlier one, and return it.

    `form_key` is a secret that only the sender's form holds. The token is derived from it, so
    `issued_with` can show it again to the same form, and to nobody else.
    """
    token = tokens.derive(__name__, rater.pk, form_key or tokens.new_form_key())
    rater.digest = tokens.digest_of(token)
    rater.save(update_fields=["digest"])
    return token


def issued_with(rater: Rater, form_key: str) -> str | None:
    """Return the rater's token if it came from this key and still works."""
    token = tokens.derive(__name__, rater.pk, form_key)
    return token if tokens.digest_of(token) == rater.digest else None


def revoke(rater: Rater) -> None:
    rater.digest = ""
    rater.save(update_fields=["digest"])


def works(rater: Rater) -> bool:
    return bool(rater.digest)


def holders_in(task: Task) -> QuerySet[Rater]:
    """Return the task's raters whose links work."""
    return task.raters.exclude(digest="")


def holder(token: str) -> Rater | None:
    """Return the rater whose link has this token, unless it was revoked."""
    return Rater.objects.select_related("task").filter(digest=tokens.digest_of(token)).first()


def path_of(token: str) -> str:
    return f"/rate/{token}/"
