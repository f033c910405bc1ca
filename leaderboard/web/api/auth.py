"""Who is asking, and the options that say so on each route."""

from typing import Any

from django.http import HttpRequest
from ninja import Schema
from ninja.errors import AuthenticationError
from ninja.security import HttpBearer

from leaderboard.accounts import ratelimit, tokens
from leaderboard.models import ScorerToken, User

_REFUSAL_STATUSES = (400, 401, 403, 404, 413, 422, 429)


class Token(HttpBearer):
    def authenticate(self, request: HttpRequest, token: str) -> User:
        user = tokens.owner(token)
        if user is None:
            raise AuthenticationError
        if request.method not in ("GET", "HEAD"):
            ratelimit.spend("api", user.pk)
        request.user = user
        return user


class TokenOfScorer(HttpBearer):
    """Takes a scorer token, or an account's own. It signs nobody in, so a route must ask `auth`.

    A scorer asks all day long, and so spends nothing of an account's limit on changes.
    """

    def authenticate(self, request: HttpRequest, token: str) -> ScorerToken | User:
        sender = tokens.of_scorer(token) or tokens.owner(token)
        if sender is None:
            raise AuthenticationError
        return sender


class Refusal(Schema):
    detail: str


def for_anyone(reply: object, **documentation: object) -> dict[str, Any]:
    """Return the options of a route that only reads, and so needs no token."""
    return {
        "auth": [Token(), _sends_no_token],
        "response": _responses(200, reply),
        "openapi_extra": {"security": [{}], **documentation},
    }


def with_token(reply: object, status: int = 200) -> dict[str, Any]:
    """Return the options of a route that needs a token.

    A session will not do, as nothing in the API checks where a request came from.
    """
    return {"auth": [Token()], "response": _responses(status, reply)}


def for_scorers(reply: object) -> dict[str, Any]:
    """Return the options of a route that `deadheat scorer` uses."""
    return {"auth": [TokenOfScorer()], "response": _responses(200, reply)}


def _sends_no_token(request: HttpRequest) -> bool:
    """Let a request through as a stranger's, or as its session's."""
    return not request.headers.get("Authorization", "").lower().startswith("bearer")


def _responses(status: int, reply: object) -> dict[int, object]:
    return {status: reply, **dict.fromkeys(_REFUSAL_STATUSES, Refusal)}
