"""Tokens for the API: an account's own, and those that can only score one task's entries."""

import hashlib
import secrets
from datetime import timedelta
from typing import TypeVar

from django.db import transaction
from django.db.models import Manager
from django.utils import timezone
from django.utils.crypto import salted_hmac
from django.utils.http import urlsafe_base64_encode

from leaderboard.config import restore_lock
from leaderboard.models import ApiToken, ScorerToken, Task, User
from scoring.errors import InputError

PREFIX = "dh_"
SCORER_PREFIX = "dhs_"
MOST_TOKENS = 50
ADVICE = "Send a token that is not revoked: Authorization: Bearer TOKEN."

AnyToken = TypeVar("AnyToken", ApiToken, ScorerToken)


@transaction.atomic
def issue(user: User, name: str, form_key: str = "") -> str:
    """Make a token and return it. Only its hash is kept.

    `form_key` is a secret that only the sender's form holds. The token is derived from it, so the
    same form sent again gets the same token, and makes no other.
    """
    User.objects.select_for_update(no_key=True).get(pk=user.pk)
    too_many = f"An account can have {MOST_TOKENS} tokens. Revoke one first."
    return _issue(user.api_tokens, ApiToken(user=user, name=name), form_key, too_many)


def issue_for_scorer(user: User, task: Task, name: str, form_key: str = "") -> str:
    """Do as `issue` does for a scorer token. The caller holds the task's lock."""
    too_many = f"A task can have {MOST_TOKENS} scorer tokens. Revoke one first."
    new = ScorerToken(task=task, user=user, name=name)
    return _issue(task.scorer_tokens, new, form_key, too_many)


def new_form_key() -> str:
    return secrets.token_urlsafe(32)


def derive(salt: str, row_id: int, form_key: str) -> str:
    """Return the secret that this form gets for this row. Each kind of row needs its own salt."""
    secret = salted_hmac(salt, f"{row_id} {form_key}", algorithm="sha256").digest()
    return urlsafe_base64_encode(secret)


def digest_of(token: str) -> str:
    """Return the token's hash. A fast one will do, as a random token cannot be guessed."""
    return hashlib.sha256(token.encode(errors="replace")).hexdigest()


def owner(token: str, *, note_use: bool = True) -> User | None:
    """Return the token's account if it is active. A scorer token has no owner."""
    tokens = ApiToken.objects.filter(user__is_active=True).select_related("user")
    found = tokens.filter(digest=digest_of(token)).first()
    if found is None:
        return None
    if note_use:
        _note_use(found)
    return found.user


def of_scorer(token: str, *, note_use: bool = True) -> ScorerToken | None:
    """Return the scorer token's row, if its maker is active and still organizes its task."""
    tokens = ScorerToken.objects.filter(user__is_active=True).select_related("user", "task")
    found = tokens.filter(digest=digest_of(token)).first()
    if found is None:
        return None
    if not (found.user.is_superuser or found.task.organizers.contains(found.user)):
        return None
    if note_use:
        _note_use(found)
    return found


def _issue(others: "Manager[AnyToken]", new: AnyToken, form_key: str, too_many: str) -> str:
    form_key = form_key or new_form_key()
    for namesake in others.filter(name=new.name):
        token = _derived(namesake, form_key)
        if digest_of(token) == namesake.digest:
            return token
    if others.count() >= MOST_TOKENS:
        raise InputError(too_many)
    # The token is derived from the row's id, so the row starts with a digest that matches none.
    new.digest = secrets.token_hex(32)
    new.save()
    token = _derived(new, form_key)
    others.filter(pk=new.pk).update(digest=digest_of(token))
    return token


def _note_use(row: ApiToken | ScorerToken) -> None:
    """Note the token's use about once a minute."""
    now = timezone.now()
    is_due = row.used_at is None or now - row.used_at > timedelta(minutes=1)
    if is_due and not restore_lock.is_held():  # A restore would hold the reader up.
        type(row).objects.filter(pk=row.pk).update(used_at=now)


def _derived(row: ApiToken | ScorerToken, form_key: str) -> str:
    """Return the row's token. A row's id is never used again, so a revoked token never returns."""
    is_for_scorer = isinstance(row, ScorerToken)
    # With one salt for both kinds, a scorer token could be an account's under the other prefix.
    salt = f"{__name__}.scorer" if is_for_scorer else __name__
    return (SCORER_PREFIX if is_for_scorer else PREFIX) + derive(salt, row.pk, form_key)
