"""Checking a name and a password."""

from typing import Any

from allauth.account.auth_backends import AuthenticationBackend
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest

from leaderboard.models import User


class FoldedNameBackend(AuthenticationBackend):  # type: ignore[misc]
    """Signs in as allauth does, but leaves no comparison of usernames to the database."""

    def authenticate(self, request: HttpRequest | None, **credentials: Any) -> User:
        user: User | None = super().authenticate(request, **credentials)
        if user is None:
            # This stops Django from going on to allauth's own backend, which is listed only for
            # the stored sessions that name it.
            raise PermissionDenied
        return user

    def _authenticate_by_username(self, username: str, password: str) -> User | None:
        for user in User.objects.meant_by(username):
            if self._check_password(user, password):
                return user
        return None
