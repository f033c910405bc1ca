"""What the API's routes share: who is asking, paging, and the types of text."""

from collections.abc import Callable, Sequence
from typing import Annotated, Any

from django.db.models import QuerySet
from django.http import HttpRequest
from ninja import Schema
from ninja.errors import AuthenticationError
from ninja.security import HttpBearer
from pydantic import AfterValidator, ConfigDict, Field

from leaderboard.accounts import ratelimit, tokens
from leaderboard.models import User

TASK = "/tasks/{slug:task}"
TEST_SET = TASK + "/test-sets/{slug:test_set}"

Json = dict[str, Any]


class Token(HttpBearer):
    def authenticate(self, request: HttpRequest, token: str) -> User:
        if not (user := tokens.owner(token)):
            raise AuthenticationError
        if request.method not in ("GET", "HEAD"):
            ratelimit.spend("api", user.pk)
        request.user = user
        return user


def _visitor(request: HttpRequest) -> bool:
    """A session may read. It may not write, as nothing here checks where a request came from."""
    return not request.headers.get("Authorization", "").lower().startswith("bearer")


class Refusal(Schema):
    detail: str


def _route(auth: list[Any], status: int, schema: Any) -> Json:
    refusals = dict.fromkeys([400, 401, 403, 404, 422, 429], Refusal)
    return {"auth": auth, "response": {status: schema, **refusals}}


def for_anyone(schema: Any, **documentation: Any) -> Json:
    optional = {"security": [{}], **documentation}
    return _route([Token(), _visitor], 200, schema) | {"openapi_extra": optional}


def with_token(schema: Any, status: int = 200) -> Json:
    return _route([Token()], status, schema)


def _storable(text: str) -> str:
    if any(char == "\0" or "\ud800" <= char <= "\udfff" for char in text):
        raise ValueError("it holds a NUL or half of a surrogate pair")
    return text.replace("\r\n", "\n").strip()


def _one_line(text: str) -> str:
    if not (line := " ".join(text.split())):
        raise ValueError("it is blank")
    return line


Text = Annotated[str, AfterValidator(_storable)]
Line = Annotated[Text, AfterValidator(_one_line)]
Slug = Annotated[str, Field(pattern=r"^[-a-zA-Z0-9_]{1,60}$")]


class Change(Schema):
    """A body whose fields are all optional. A misspelt one is refused, not ignored."""

    model_config = ConfigDict(extra="forbid")

    def given(self) -> Json:
        return self.model_dump(exclude_unset=True)


class Paging(Schema):
    limit: int = Field(100, ge=1, le=100)
    offset: int = Field(0, ge=0, le=10**9)

    def of(self, rows: QuerySet[Any], convert: Callable[[list[Any]], Sequence[Any]] = list) -> Json:
        items = convert(list(rows[self.offset : self.offset + self.limit]))
        return {"items": items, "count": rows.count()}
