"""What the views share: finding their subjects through `access`, and sending files."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from functools import wraps
from typing import Any

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseBase, QueryDict
from django.shortcuts import render

from leaderboard.rules import access
from leaderboard.rules.access import Role
from leaderboard.web.downloads import download
from scoring.errors import InputError
from scoring.plots import Figure, standalone

ViewFunction = Callable[..., HttpResponseBase]


def _finding(find_role: Callable[[access.Visitor, str], Role], view: ViewFunction) -> ViewFunction:
    @wraps(view)
    def with_role(request: HttpRequest, task: str, **arguments: Any) -> HttpResponseBase:
        role = find_role(request.user, task)
        if "test_set" in arguments:
            arguments["test_set"] = role.test_set(arguments["test_set"])
        return view(request, role, **arguments)

    return with_role


def for_readers(view: ViewFunction) -> ViewFunction:
    """Pass the view a `Role` for the task's slug, and a `TestSet` for that one's."""
    return _finding(access.role, view)


def for_accounts(view: ViewFunction) -> ViewFunction:
    return login_required(_finding(access.role, view))


def for_organizers(view: ViewFunction) -> ViewFunction:
    return login_required(_finding(access.organizer, view))


def page(request: HttpRequest, role: Role, template: str, **context: Any) -> HttpResponse:
    return render(request, template, {"role": role, "task": role.task, **context})


def posted(request: HttpRequest, action: str = "") -> QueryDict | None:
    """The data of a POST, if it came from the form with this `action` button."""
    mine = request.method == "POST" and (not action or request.POST.get("action") == action)
    return request.POST if mine else None


def number(text: str | None) -> int | None:
    """A whole number from a query or a form."""
    if not text:
        return None
    if not (text.isascii() and text.isdigit() and len(text) < 10):
        raise Http404("That is not a number.")
    return int(text)


@contextmanager
def reporting(request: HttpRequest, success: str = "") -> Iterator[None]:
    """For a button without a form: the next page says how it went."""
    try:
        yield
    except InputError as error:
        messages.error(request, str(error))
    else:
        if success:
            messages.success(request, success)


def figure_download(request: HttpRequest, figures: Mapping[str, Figure | None]) -> HttpResponse:
    """Of a page's figures, the one that `?figure=` names."""
    name = request.GET["figure"]
    if not (figure := figures.get(name)):
        raise Http404
    return download(f"{name}.svg", standalone(figure.svg), "image/svg+xml")
