"""What the views share: finding their subjects through `access`, parsing, and replying."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from functools import wraps
from typing import Any

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseBase, QueryDict
from django.shortcuts import render

from leaderboard.models import TestSet
from leaderboard.results.scopes import DownloadScope
from leaderboard.results.visible import RankingQuery
from leaderboard.rules import access
from leaderboard.rules.access import PhaseRole, Role
from leaderboard.web.downloads import download
from leaderboard.web.views import errors
from scoring.errors import InputError
from scoring.plots import Figure, standalone

ViewFunction = Callable[..., HttpResponseBase]

# More would overflow the database's integers.
MOST_DIGITS = 9


def _with_role(
    find_role: Callable[[access.Visitor, str], Role], view: ViewFunction
) -> ViewFunction:
    """Turn the slugs in the address into a `Role`, or into a `TestSet` and its `PhaseRole`."""

    @wraps(view)
    def wrapper(request: HttpRequest, task: str, **arguments: Any) -> HttpResponseBase:
        role = find_role(request.user, task)
        if "test_set" in arguments:
            arguments["test_set"] = role.test_set(arguments["test_set"])
            role = role.in_phase(arguments["test_set"].phase)
        return view(request, role, **arguments)

    return wrapper


def sign_in_first(view: ViewFunction) -> ViewFunction:
    """Lead a visitor who is not signed in to that page, and say so if a form was lost by it."""
    guarded = login_required(view)

    @wraps(view)
    def wrapper(request: HttpRequest, **arguments: Any) -> HttpResponseBase:
        if request.method == "POST" and not request.user.is_authenticated:
            if request.headers.get("HX-Request"):
                return errors.not_signed_in(request)
            messages.error(request, errors.NOT_SIGNED_IN)
        return guarded(request, **arguments)

    return wrapper


def for_readers(view: ViewFunction) -> ViewFunction:
    """Open the view to all who may see the task, and pass it their `Role` and the `TestSet`."""
    return _with_role(access.role, view)


def for_accounts(view: ViewFunction) -> ViewFunction:
    """Do as `for_readers` does, but have the visitor sign in first."""
    return sign_in_first(_with_role(access.role, view))


def for_organizers(view: ViewFunction) -> ViewFunction:
    """Do as `for_accounts` does, but refuse all who do not organize the task."""
    return sign_in_first(_with_role(access.organizer, view))


def in_asked_phase(request: HttpRequest, role: Role) -> PhaseRole:
    """Return the visitor's role in the phase that `?phase=` names, or else in the current one."""
    return role.in_phase(role.phase_named(request.GET.get("phase", "")))


def render_page(request: HttpRequest, role: Role, template: str, **context: object) -> HttpResponse:
    """Render one of a task's pages. With a `test_set`, the links at its top lead there too."""
    return render(request, template, {"role": role, "task": role.task, **context})


def posted(request: HttpRequest, action: str = "") -> QueryDict | None:
    """Return the data of a POST. With an `action`, it must have come from that button."""
    if request.method != "POST":
        return None
    if action and request.POST.get("action") != action:
        return None
    return request.POST


def number(text: str | None) -> int | None:
    """Return a whole number from a query string or a form, or None if none was sent."""
    if not text:
        return None
    if not (text.isascii() and text.isdigit() and len(text) <= MOST_DIGITS):
        raise Http404("That is not a number.")
    return int(text)


def is_yes(text: str | None) -> bool:
    """Return whether a parameter of a query string is switched on."""
    return text in ("1", "true")


def query_of(request: HttpRequest, role: Role, test_set: TestSet) -> RankingQuery:
    """Return which of the test set's rankings the query string asks for."""
    params = request.GET
    return RankingQuery.of(
        role,
        test_set,
        version=number(params.get("version")),
        part=params.get("part", ""),
        track=params.get("track", ""),
        primary=is_yes(params.get("primary")),
        derived=is_yes(params.get("derived")),
    )


@contextmanager
def reporting(request: HttpRequest, success: str = "") -> Iterator[None]:
    """Have the next page say how the block went, for a button that has no form to show it."""
    try:
        yield
    except InputError as error:
        messages.error(request, str(error))
    else:
        if success:
            messages.success(request, success)


def figure_download(
    request: HttpRequest, figures: Mapping[str, Figure | None], scope: DownloadScope | None = None
) -> HttpResponse:
    """Return that one of a page's figures which `?figure=` names, as an SVG file.

    A figure of results has a `scope`, and then takes its caption along.
    """
    name = request.GET["figure"]
    figure = figures.get(name)
    if figure is None:
        raise Http404
    if scope is None:
        return download(f"{name}.svg", standalone(figure.svg), "image/svg+xml")
    captioned = standalone(figure.svg, [figure.caption, scope.caption.sentence])
    return download(scope.file_name(name, "svg"), captioned, "image/svg+xml")
