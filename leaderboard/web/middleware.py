"""What every request goes through."""

from collections.abc import Callable
from datetime import datetime

from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import render
from django.utils import timezone
from django.utils.cache import patch_cache_control
from django.utils.deprecation import MiddlewareMixin

from leaderboard.accounts.ratelimit import TooOftenError

Handler = Callable[[HttpRequest], HttpResponseBase]

RECEIVED_AT = "deadheat.received_at"
CONTENT_SECURITY_POLICY = (
    "default-src 'self'; object-src 'none'; base-uri 'none'; "
    "form-action 'self'; frame-ancestors 'none'"
)


def protective_headers(get_response: Handler) -> Handler:
    def middleware(request: HttpRequest) -> HttpResponseBase:
        response = get_response(request)
        response.headers.setdefault("Content-Security-Policy", CONTENT_SECURITY_POLICY)
        # What a page holds depends on who asks, so no shared cache may keep it.
        patch_cache_control(response, private=True, no_cache=True)
        return response

    return middleware


def any_host_for_health_check(get_response: Handler) -> Handler:
    """Let a load balancer ask by the machine's address. The reply makes no use of the host."""

    def middleware(request: HttpRequest) -> HttpResponseBase:
        if request.path_info == "/healthz":
            request.META["HTTP_HOST"] = "localhost"
        return get_response(request)

    return middleware


def time_of_receipt(get_response: Handler) -> Handler:
    """Note when a request came, unless our own web server has noted it more exactly."""

    def middleware(request: HttpRequest) -> HttpResponseBase:
        request.META.setdefault(RECEIVED_AT, timezone.now())
        return get_response(request)

    return middleware


def received_at(request: HttpRequest) -> datetime:
    """Return when the request arrived. This, not the time that it took us, decides a deadline."""
    moment: datetime = request.META[RECEIVED_AT]
    return moment


class Refusals(MiddlewareMixin):
    """Answers with a page when a view runs into a rate limit."""

    def process_exception(self, request: HttpRequest, error: Exception) -> HttpResponse | None:
        if not isinstance(error, TooOftenError):
            return None
        response = render(request, "error.html", {"title": "Too fast", "reason": error}, status=429)
        response["Retry-After"] = error.seconds
        return response
