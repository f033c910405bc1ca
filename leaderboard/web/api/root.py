"""The API as a whole: its routers, and how a refusal is worded."""

from typing import Any

from django.core.exceptions import PermissionDenied, ValidationError
from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from ninja import errors

from leaderboard.accounts import tokens
from leaderboard.accounts.ratelimit import TooOftenError
from leaderboard.web.api import (
    agreement,
    bundles,
    corrections,
    members,
    outside_scores,
    phases,
    questions,
    rankings,
    rated,
    resegmented,
    round_export,
    round_opening,
    round_raters,
    round_results,
    scorers,
    submissions,
    systems,
    tasks,
    teams,
    testsets,
    uploads,
)
from leaderboard.web.api.published_names import ApiWithPublishedNames
from scoring.errors import InputError

_DESCRIPTION = """\
Reading what is public needs no account. For the rest, make a token on your account's page and \
send it as `Authorization: Bearer TOKEN`. A scorer token, from a task's Manage pages, works \
only for the routes under Scorers.

Lists come in pages: give `limit` (100 at most) and `offset`, and get `items` and `count`. \
A refusal is `{"detail": "the cause"}`, with the status 401 for a missing or revoked token, \
403 or 404 for what is not open to you, 413 for a body that is too large, 422 for bad input, a \
deadline or a quota, 429 with `Retry-After` for too many changes in a minute, and 503 while the \
site cannot store changes. Times are in ISO 8601, with an offset.
"""


api = ApiWithPublishedNames(
    title="deadheat", version="1", description=_DESCRIPTION, docs_url=None, urls_namespace="api"
)
for module in (
    tasks,
    phases,
    teams,
    members,
    testsets,
    corrections,
    outside_scores,
    submissions,
    rated,
    resegmented,
    uploads,
    systems,
    questions,
    rankings,
    scorers,
    round_opening,
    round_raters,
    round_results,
    round_export,
    agreement,
    bundles,
):
    api.add_router("", module.router)


def _field(fault: dict[str, Any]) -> str:
    """Return the name of the refused field, also if the fault lies in an item of its list."""
    return next(step for step in reversed(fault["loc"]) if isinstance(step, str))


def _refuse(request: HttpRequest, error: Exception | type[Exception]) -> HttpResponse:
    """Answer with the status that suits the error, and its cause as `detail`."""
    status, detail, headers = 422, str(error), {}
    match error:
        case errors.AuthenticationError():
            status, detail = 401, tokens.ADVICE
            headers = {"WWW-Authenticate": "Bearer"}
        case Http404():
            status, detail = 404, "There is nothing here, or it is not open to you."
        case PermissionDenied():
            status = 403
        case TooOftenError():
            status, headers = 429, {"Retry-After": str(error.seconds)}
        case ValidationError():  # The model or a rule has refused a field.
            by_field = error.message_dict.items()
            detail = " ".join(f"{field}: {' '.join(messages)}" for field, messages in by_field)
        case errors.ValidationError():  # The schema has refused a field.
            detail = " ".join(f"{_field(one)}: {one['msg'].rstrip('.')}." for one in error.errors)
    return JsonResponse({"detail": detail}, status=status, headers=headers)


for refusal in (
    errors.AuthenticationError,
    errors.ValidationError,
    Http404,
    PermissionDenied,
    ValidationError,
    TooOftenError,
    InputError,
):
    api.add_exception_handler(refusal, _refuse)
