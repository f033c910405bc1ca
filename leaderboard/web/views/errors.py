"""The replies to requests that fail: a page for people, and JSON for the API."""

import errno
import sys

from django.conf import settings
from django.core.exceptions import DisallowedHost, RequestDataTooBig, TooManyFilesSent
from django.db import InterfaceError, OperationalError
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import render
from django.template.loader import render_to_string

from leaderboard.accounts import tokens
from leaderboard.config import restore_lock
from leaderboard.web.presenters.elements import Notice
from scoring.errors import StorageError

NOT_SIGNED_IN = "Nothing was saved, as you are not signed in any more. Sign in, and send it again."

_RESTORE_RETRY_SECONDS = 30
_SQLITE_DISK_FULL = ("SQLITE_FULL", "SQLITE_IOERR_WRITE")
_POSTGRESQL_DISK_FULL = "53100"


def _error(request: HttpRequest, status: int, title: str, reason: str) -> HttpResponse:
    if request.path.startswith("/api/"):
        return JsonResponse({"detail": reason}, status=status)
    context = {"title": title, "reason": reason}
    if status == 400 or status >= 500:
        # The database or the session may be what is broken, so the page does without the request.
        return HttpResponse(render_to_string("error.html", context), status=status)
    offer_sign_in = not request.user.is_authenticated
    return render(request, "error.html", {**context, "offer_sign_in": offer_sign_in}, status=status)


def bad_request(request: HttpRequest, exception: Exception) -> HttpResponse:
    reason = "The site could not understand the request."
    if isinstance(exception, DisallowedHost):
        reason = "The site does not know this address. Its operator sets it in DEADHEAT_URL."
    elif isinstance(exception, RequestDataTooBig):
        reason = "The form holds too much text."
    elif isinstance(exception, TooManyFilesSent):
        most = settings.DATA_UPLOAD_MAX_NUMBER_FILES
        reason = f"A form takes {most} files at most. Go back, and send them as a zip or tar.gz."
    return _error(request, 400, "Bad request", reason)


def forbidden(request: HttpRequest, exception: Exception) -> HttpResponse:
    return _error(request, 403, "Not allowed", str(exception) or "You may not do that.")


def not_found(request: HttpRequest, exception: Exception) -> HttpResponse:
    return _error(request, 404, "Not found", "There is nothing here, or it is not open to you.")


def too_large(request: HttpRequest, reason: str) -> HttpResponse:
    return _refuse_upload(request, 413, "Too large", reason)


def not_signed_in(request: HttpRequest) -> HttpResponse:
    """Answer a form or a file that came without a session or a token."""
    if request.path.startswith("/api/"):
        reply = JsonResponse({"detail": tokens.ADVICE}, status=401)
        reply["WWW-Authenticate"] = "Bearer"
        return reply
    return _refuse_upload(request, 403, "Sign in first", NOT_SIGNED_IN)


def being_restored(request: HttpRequest) -> HttpResponse:
    reason = (
        "The site is being restored from a backup, so nothing was saved. "
        "Try again in a few minutes."
    )
    response = _refuse_upload(request, 503, "Not available", reason)
    response["Retry-After"] = _RESTORE_RETRY_SECONDS
    return response


def _refuse_upload(request: HttpRequest, status: int, title: str, reason: str) -> HttpResponse:
    if request.method == "POST" and request.headers.get("HX-Request"):
        # This is "Check only". htmx shows a reply beside the form only if its status is 200.
        return render(request, "parts/notices.html", {"notices": [Notice(reason, "error")]})
    return _error(request, status, title, reason)


def server_error(request: HttpRequest) -> HttpResponse:
    error = sys.exception()
    again = "Sending a file twice makes no second submission."
    if _is_disk_full(error):
        reason = f"The site's disk is full, so nothing was saved. Tell its operator. {again}"
        return _error(request, 507, "No room", reason)
    if _has_waited_for_restore(error):
        return being_restored(request)
    if isinstance(error, OperationalError | InterfaceError):
        reason = f"The site's database does not answer. Try again in a moment. {again}"
        return _error(request, 503, "Not available", reason)
    if isinstance(error, StorageError):
        return _error(request, 503, "Not available", f"{error} Try again in a moment.")
    reason = "Something went wrong on our side. Try again in a moment."
    return _error(request, 500, "Server error", reason)


def stale_form(request: HttpRequest, reason: str = "") -> HttpResponse:
    """Answer a form that fails the CSRF check. Django's `reason` would mean nothing to a user."""
    advice = "Go back, reload the page and send the form again. The site needs cookies."
    return _refuse_upload(request, 403, "The form has expired", advice)


def _has_waited_for_restore(error: BaseException | None) -> bool:
    """Return whether SQLite gave up on a change that had just begun when a restore did."""
    cause = error.__cause__ if error else None
    return getattr(cause, "sqlite_errorname", "") == "SQLITE_BUSY" and restore_lock.is_held()


def _is_disk_full(error: BaseException | None) -> bool:
    if isinstance(error, StorageError):
        error = error.__cause__
    if isinstance(error, OSError):
        return error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)
    # Django wraps the database driver's error, which has the code.
    cause = error.__cause__ if error else None
    in_sqlite = getattr(cause, "sqlite_errorname", "") in _SQLITE_DISK_FULL
    in_postgresql = getattr(cause, "sqlstate", "") == _POSTGRESQL_DISK_FULL
    return in_sqlite or in_postgresql
