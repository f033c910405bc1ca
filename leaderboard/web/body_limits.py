"""How large a request's body may be on each route, and who may send it.

All of this is decided from the request's headers, so that a refused body need not be stored.
"""

from collections.abc import Callable
from dataclasses import dataclass
from importlib import import_module

from django.conf import settings
from django.contrib import auth
from django.http import HttpRequest
from django.urls import resolve

from leaderboard.accounts import tokens
from leaderboard.models import User
from leaderboard.rules import access

# Anyone may send this much to any address. Thousands of such bodies must fit into memory.
SMALL_BODY_BYTES = 250_000


class NotSignedInError(Exception):
    """The body is more than a small one, and comes with no valid session or token."""


class BodyTooLargeError(Exception):
    """The body is larger than its route allows. The message is for the sender."""


@dataclass(frozen=True)
class FileAllowance:
    """What a route that takes files accepts, and from whom."""

    limit: str  # The field of `settings.LIMITS` that holds for each file.
    files: int  # How many files of that size one body has room for.
    require_role: Callable[[User, str], object]  # It takes the account and the task's slug.

    @property
    def most_bytes(self) -> int:
        """Return the size of the files together with the form's other fields."""
        each: int = getattr(settings.LIMITS, self.limit)
        return self.files * each + SMALL_BODY_BYTES

    def refusal(self) -> BodyTooLargeError:
        reason = str(settings.LIMITS.refusal(self.limit, "Nothing was saved"))
        if self.files > 1:
            reason += f" The files of one upload may take {self.files} times as much together."
        return BodyTooLargeError(reason)


def _creator(user: User, _task: str) -> None:
    access.require_creator(user)


_OUTPUT = FileAllowance("upload_bytes", 1, access.role)
_ORGANIZERS_FILE = FileAllowance("upload_bytes", 1, access.organizer)
_TEST_SET = FileAllowance("upload_bytes", 10, access.organizer)
_NEW_TASK = FileAllowance("upload_bytes", 1, _creator)
_TRAINING_FILE = FileAllowance("corpus_bytes", 1, access.organizer)
_SCORES = FileAllowance("upload_bytes", 1, access.organizer)
_CORPUS = FileAllowance("corpus_bytes", 4, access.organizer)

_MANAGED_TEST_SET = "manage/<slug:task>/test-sets/<slug:test_set>"
_API_TEST_SET = "api/v1/tasks/<slug:task>/test-sets/<slug:test_set>"

# These routes take files by POST. A route's name will not do as the key: in the API, an address
# resolves to the name of its first operation, whatever the method.
FILE_ROUTES = {
    "tasks/<slug:task>/<slug:test_set>/submit/": _OUTPUT,
    "tasks/<slug:task>/<slug:test_set>/submissions/<id:pk>/text/": _ORGANIZERS_FILE,
    f"{_MANAGED_TEST_SET}/rated-entries/new/": _ORGANIZERS_FILE,
    f"{_API_TEST_SET}/rated-entries": _ORGANIZERS_FILE,
    f"{_API_TEST_SET}/submissions/<id:submission>/text": _ORGANIZERS_FILE,
    "manage/<slug:task>/uploads/new/": _TEST_SET,
    "submit/<slug:task>/": _OUTPUT,
    "api/v1/tasks/<slug:task>/check": _OUTPUT,
    "api/v1/tasks/<slug:task>/submissions": _OUTPUT,
    "manage/<slug:task>/bulk-uploads/new/": _ORGANIZERS_FILE,
    "manage/<slug:task>/bulk-uploads/<id:pk>/": _ORGANIZERS_FILE,
    "manage/<slug:task>/corpora/new/": _CORPUS,
    "manage/<slug:task>/bundle/": _ORGANIZERS_FILE,
    "manage/<slug:task>/outside-scores/": _ORGANIZERS_FILE,
    "api/v1/tasks/<slug:task>/outside-scores": _ORGANIZERS_FILE,
    "new-task/bundle/": _NEW_TASK,
    "api/v1/import": _NEW_TASK,
    "api/v1/tasks/<slug:task>/import": _ORGANIZERS_FILE,
    f"{_MANAGED_TEST_SET}/corrections/": _ORGANIZERS_FILE,
    f"{_MANAGED_TEST_SET}/outside-scores/": _ORGANIZERS_FILE,
    f"{_MANAGED_TEST_SET}/design/": _TRAINING_FILE,
    "api/v1/tasks/<slug:task>/test-sets": _TEST_SET,
    "api/v1/tasks/<slug:task>/scorers/<slug:process>/claims/<int:claim>/scores": _SCORES,
    f"{_API_TEST_SET}/check": _OUTPUT,
    f"{_API_TEST_SET}/submissions": _OUTPUT,
    f"{_API_TEST_SET}/references": _ORGANIZERS_FILE,
    f"{_API_TEST_SET}/documents": _ORGANIZERS_FILE,
    f"{_API_TEST_SET}/source/replace": _ORGANIZERS_FILE,
    f"{_API_TEST_SET}/outside-scores": _ORGANIZERS_FILE,
}


def admit(request: HttpRequest, size: int) -> int:
    """Refuse a body of `size` bytes, or return how large this request's body may become.

    The request need not have passed through any middleware, and its body is not touched.
    """
    if size <= SMALL_BODY_BYTES:
        return SMALL_BODY_BYTES
    match = resolve(request.path_info)
    allowance = FILE_ROUTES.get(match.route) if request.method == "POST" else None
    if allowance is None:
        return _admit_long_form(request, size)
    if size > allowance.most_bytes:
        raise allowance.refusal()
    scorer = tokens.of_scorer(_token(request), note_use=False) if allowance is _SCORES else None
    allowance.require_role(
        scorer.user if scorer else _sender(request), match.kwargs.get("task", "")
    )
    return allowance.most_bytes


def _admit_long_form(request: HttpRequest, size: int) -> int:
    """Let an account send as much text as Django reads. A task's terms can be that long."""
    most_bytes: int = settings.DATA_UPLOAD_MAX_MEMORY_SIZE
    if size > most_bytes:
        raise BodyTooLargeError("Nothing was saved: the form holds too much text.")
    _sender(request)
    return most_bytes


def _sender(request: HttpRequest) -> User:
    """Return the account behind the request: by its token in the API, and else by its session."""
    in_api = request.path_info.startswith("/api/")
    user = _token_owner(request) if in_api else _session_owner(request)
    if not isinstance(user, User):
        raise NotSignedInError
    return user


def _token_owner(request: HttpRequest) -> User | None:
    # To note the token's use would hold the body back while another process writes.
    return tokens.owner(_token(request), note_use=False)


def _token(request: HttpRequest) -> str:
    scheme, _, token = request.headers.get("Authorization", "").partition(" ")
    return token if scheme.lower() == "bearer" else ""


def _session_owner(request: HttpRequest) -> access.Visitor:
    if not hasattr(request, "session"):
        session_key = request.COOKIES.get(settings.SESSION_COOKIE_NAME)
        request.session = import_module(settings.SESSION_ENGINE).SessionStore(session_key)
    return auth.get_user(request)
