import errno
import sys

from django.core.exceptions import DisallowedHost, RequestDataTooBig
from django.db import InterfaceError, OperationalError
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import render
from django.template.loader import render_to_string


def _error(request: HttpRequest, status: int, title: str, reason: str) -> HttpResponse:
    if request.path.startswith("/api/"):
        return JsonResponse({"detail": reason}, status=status)
    context = {"title": title, "reason": reason, "offer_sign_in": status in (403, 404)}
    if status == 400 or status >= 500:  # the database, or the session, may be what is broken
        return HttpResponse(render_to_string("error.html", context), status=status)
    return render(request, "error.html", context, status=status)


def bad_request(request: HttpRequest, exception: Exception) -> HttpResponse:
    reason = "The site could not understand the request."
    if isinstance(exception, DisallowedHost):
        reason = "The site does not know this address. Its operator sets it in DEADHEAT_URL."
    elif isinstance(exception, RequestDataTooBig):
        reason = "The form holds too much text."
    return _error(request, 400, "Bad request", reason)


def forbidden(request: HttpRequest, exception: Exception) -> HttpResponse:
    return _error(request, 403, "Not allowed", str(exception) or "You may not do that.")


def not_found(request: HttpRequest, exception: Exception) -> HttpResponse:
    return _error(request, 404, "Not found", "There is nothing here, or it is not open to you.")


def server_error(request: HttpRequest) -> HttpResponse:
    error, again = sys.exception(), "Sending a file twice makes no second submission."
    if _is_disk_full(error):
        reason = f"The site's disk is full, so nothing was saved. Tell its operator. {again}"
        return _error(request, 507, "No room", reason)
    if isinstance(error, OperationalError | InterfaceError):
        reason = f"The site's database does not answer. Try again in a moment. {again}"
        return _error(request, 503, "Not available", reason)
    reason = "Something went wrong on our side. Try again in a moment."
    return _error(request, 500, "Server error", reason)


def stale_form(request: HttpRequest, reason: str = "") -> HttpResponse:
    advice = "Go back, reload the page and send the form again. The site needs cookies."
    return _error(request, 403, "The form has expired", advice)


def _is_disk_full(error: BaseException | None) -> bool:
    if isinstance(error, OSError):
        return error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)
    cause = error and error.__cause__
    in_sqlite = getattr(cause, "sqlite_errorname", "") in ("SQLITE_FULL", "SQLITE_IOERR_WRITE")
    return in_sqlite or getattr(cause, "sqlstate", "") == "53100"  # PostgreSQL's disk_full
