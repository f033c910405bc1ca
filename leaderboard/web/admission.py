"""The middleware that turns a request away before anything has read its body."""

from django.http import HttpRequest, HttpResponseBase

from leaderboard.config import restore_lock
from leaderboard.web import body_limits
from leaderboard.web.middleware import Handler
from leaderboard.web.views import errors

# Under this key, our own web server passes on the error for which it did not keep a body.
BODY_ERROR = "deadheat.body_error"


def limit_bodies(get_response: Handler) -> Handler:
    """Hold each body to its route's limit, under any web server.

    The CSRF check reads the body only just before the view, and so after every middleware.
    """

    def middleware(request: HttpRequest) -> HttpResponseBase:
        try:
            if BODY_ERROR in request.META:
                raise request.META.pop(BODY_ERROR)
            body_limits.admit(request, _declared_size(request))
        except body_limits.NotSignedInError:
            return errors.not_signed_in(request)
        except body_limits.BodyTooLargeError as error:
            return errors.too_large(request, str(error))
        return get_response(request)

    return middleware


def refuse_changes_during_restore(get_response: Handler) -> Handler:
    """Answer a change at once. If it waited, it would hold a thread and then meet other data."""

    def middleware(request: HttpRequest) -> HttpResponseBase:
        if request.method not in ("GET", "HEAD", "OPTIONS") and restore_lock.is_held():
            return errors.being_restored(request)
        return get_response(request)

    return middleware


def _declared_size(request: HttpRequest) -> int:
    """Return the most that Django will read of the body, which is nothing without a length."""
    try:
        return int(request.META.get("CONTENT_LENGTH", ""))
    except ValueError:
        return 0
