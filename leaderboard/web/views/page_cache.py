"""Keeps a page for each reader, and one for all visitors without an account.

`config.reuse` sees to it that a copy is only used while all that the page has read is the same.
That includes the reader's session and account, so signing out or a new password ends it too.
"""

from collections.abc import Callable
from functools import wraps
from typing import Any

from django.conf import settings
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.utils.cache import patch_vary_headers, set_response_etag

from leaderboard.config import reuse
from leaderboard.config.reuse import reads

PageView = Callable[..., HttpResponse]


def kept_for_each_reader(view: PageView) -> PageView:
    """Answer with the page that this reader got before, if the view would render the same now.

    The view decides who may see the page, and what it refuses is never kept. It may depend on the
    address, the session, the database and the clock. If it uses any other header of the request,
    it has to say so in `Vary`, and then it is not kept either.
    """

    @wraps(view)
    def wrapper(request: HttpRequest, **arguments: Any) -> HttpResponse:
        has_messages = bool(messages.get_messages(request))
        # A session that is loaded already would be missing from what the page has read.
        if has_messages or request.session.accessed:
            with reuse.recording():  # It can still share its parts.
                return view(request, **arguments)

        def render() -> HttpResponse:
            with reuse.recording() as its_reads:
                response = view(request, **arguments)
                its_reads.is_repeatable &= _may_be_sent_again(request, response)
            set_response_etag(response)
            return response

        session_key = request.COOKIES.get(settings.SESSION_COOKIE_NAME)
        response = reuse.kept(reads.digest((request.build_absolute_uri(), session_key)), render)
        patch_vary_headers(response, ["Cookie"])
        return response

    return wrapper


def _may_be_sent_again(request: HttpRequest, response: HttpResponse) -> bool:
    """Return whether the page is all that there is to the reply, and serves more than once."""
    has_session_cookie = settings.SESSION_COOKIE_NAME in request.COOKIES
    has_lost_its_session = has_session_cookie and request.session.is_empty()
    changes_cookies = response.cookies or request.session.modified or has_lost_its_session
    # `sent_forms` tells two forms apart by their tokens, so each rendering needs its own.
    has_csrf_token = request.META.get("CSRF_COOKIE_NEEDS_UPDATE")
    has_messages = bool(messages.get_messages(request))
    return not (changes_cookies or has_csrf_token or has_messages or response.has_header("Vary"))
