"""Giving an account another username."""

from allauth.account.adapter import get_adapter
from django.core.exceptions import ValidationError
from django.db import IntegrityError, transaction

from leaderboard.models import User
from scoring.errors import InputError

_TAKEN = "A user with that username already exists."


@transaction.atomic
def change(user: User, username: str) -> bool:
    """Rename the account by the rules of signing up, and return whether the name is a new one."""
    account = User.objects.select_for_update(no_key=True).get(pk=user.pk)
    if account.username == username:
        return False
    try:
        get_adapter().clean_username(username, shallow=True)
        User._meta.get_field("username").clean(username, account)
    except ValidationError as error:
        raise InputError(error.messages[0]) from None
    if User.objects.named(username).exclude(pk=user.pk).exists():
        raise InputError(_TAKEN)
    account.username = username
    try:
        account.save(update_fields=["username"])
    except IntegrityError:  # Someone has taken it since we looked.
        raise InputError(_TAKEN) from None
    return True
