"""The pages of a rater, and the route by which their script saves an answer.

The token in the address is the only credential. No view reads a cookie, so there is nothing for
another site to forge a request with, and a form needs no CSRF token that could expire.
"""

from functools import wraps
from typing import Any

from django.http import HttpRequest, HttpResponse, HttpResponseBase, JsonResponse
from django.shortcuts import redirect
from django.template.loader import render_to_string
from django.utils.cache import patch_cache_control
from django.views.decorators.csrf import csrf_exempt
from django.views.decorators.http import require_http_methods, require_POST, require_safe

from leaderboard.models import Assignment, Rater
from leaderboard.rating import answering, claims, handing_out, links
from leaderboard.rating.answering import ItemAnswer
from leaderboard.web.forms.rating import ScreenForm, read_answer
from leaderboard.web.presenters.rating_screen import ScreenPage, screen_url
from leaderboard.web.presenters.rating_start import RaterStartPage
from leaderboard.web.views.base import ViewFunction, posted
from leaderboard.web.views.rating_refusals import (
    NO_SUCH_LINK,
    NOT_YOURS,
    ROUND_CLOSED,
    ROUND_PAUSED,
    RaterRefusalError,
)
from scoring.errors import InputError

# These columns can be large, and no rater's page needs them.
_NOT_SHOWN = (
    "passage__outputs",
    "round_rater__round__test_set__example",
    "round_rater__round__test_set__meta",
    "round_rater__round__test_set__origin",
)


def for_raters(view: ViewFunction) -> ViewFunction:
    """Pass the view the link's `Rater`, and keep the link from search engines and other hosts."""

    @csrf_exempt
    @wraps(view)
    def wrapper(request: HttpRequest, token: str, **arguments: Any) -> HttpResponseBase:
        rater = links.holder(token)
        try:
            if rater is None:
                raise RaterRefusalError(NO_SUCH_LINK)
            response = view(request, rater, token, **arguments)
        except RaterRefusalError as error:
            refusal = error.refusal
            if request.content_type == "application/json":
                reply = {"refused": refusal.kind, "detail": refusal.reason}
                response = JsonResponse(reply, status=refusal.status)
            else:
                response = _render("refusal", rater, token, refusal.status, refusal=refusal)
        response["X-Robots-Tag"] = "noindex, nofollow"
        response["Referrer-Policy"] = "no-referrer"
        # The browser's Back button would show a kept page with the scores that it once had.
        patch_cache_control(response, no_store=True)
        return response

    return wrapper


@for_raters
@require_safe
def start(request: HttpRequest, rater: Rater, token: str) -> HttpResponse:
    return _render("start", rater, token, page=RaterStartPage(rater, token))


@for_raters
@require_http_methods(["GET", "HEAD", "POST"])
def go_on(request: HttpRequest, rater: Rater, token: str, pk: int) -> HttpResponse:
    """Lead to the first screen that lacks an answer, in a new passage if need be.

    A GET hands out nothing, and leads to the start page.
    """
    round_rater = rater.in_rounds.select_related("round").filter(round=pk).first()
    if round_rater is None:
        raise RaterRefusalError(NOT_YOURS)
    assignment = handing_out.next_assignment(round_rater) if request.method == "POST" else None
    return _to_open_screen(token, assignment)


@for_raters
@require_http_methods(["GET", "HEAD", "POST"])
def screen(request: HttpRequest, rater: Rater, token: str, pk: int, number: int) -> HttpResponse:
    assignment = _own_assignment(rater, pk)
    round_ = assignment.round_rater.round
    if not round_.is_open:
        raise RaterRefusalError(ROUND_CLOSED)
    if claims.is_paused(round_):
        raise RaterRefusalError(ROUND_PAUSED)
    items = list(assignment.items.filter(screen=number))
    if not items:
        raise RaterRefusalError(NOT_YOURS)
    form = ScreenForm(posted(request), items, len(round_.criteria))
    page = ScreenPage(token, assignment, number, items, [form.fields_of(item) for item in items])
    goes_back = request.POST.get("go") == "back"
    if form.is_bound and (onward := _take_form(form, page, goes_back=goes_back)):
        return onward
    return _render("screen", rater, token, page=page, has_mistakes=bool(form.errors))


@for_raters
@require_POST
def answer(request: HttpRequest, rater: Rater, token: str, pk: int, number: int) -> HttpResponse:
    """Save one answer from JSON, and say whether a later one was there before it."""
    assignment = _own_assignment(rater, pk)
    try:
        if request.content_type != "application/json":
            raise InputError("An answer has to be sent as JSON.")
        given = read_answer(request.body)
    except InputError as error:
        raise RaterRefusalError.of_answer(error) from None
    is_stored = _save(assignment, number, [given])
    return JsonResponse({"saved": True, "overtaken": not is_stored})


def _own_assignment(rater: Rater, pk: int) -> Assignment:
    assignment = (
        Assignment.objects.select_related("passage", "round_rater__round__test_set__task")
        .defer(*_NOT_SHOWN)
        .filter(round_rater__rater=rater, pk=pk)
        .first()
    )
    if assignment is None:
        raise RaterRefusalError(NOT_YOURS)
    return assignment


def _take_form(form: ScreenForm, page: ScreenPage, *, goes_back: bool) -> HttpResponse | None:
    """Save the form's good answers. Lead on, unless it has a mistake or, going forward, a gap."""
    if answers := form.answers():
        _save(page.assignment, page.number, answers)
    if not goes_back:
        form.require_all()
    if not form.is_valid():
        return None
    if goes_back:
        return redirect(page.previous_url or links.path_of(page.token))
    if page.next_url:
        return redirect(page.next_url)
    return _to_open_screen(page.token, handing_out.next_assignment(page.assignment.round_rater))


def _save(assignment: Assignment, number: int, answers: list[ItemAnswer]) -> bool:
    try:
        return answering.save(assignment, number, answers)
    except answering.RoundClosedError:
        raise RaterRefusalError(ROUND_CLOSED) from None
    except InputError as error:
        raise RaterRefusalError.of_answer(error) from None


def _to_open_screen(token: str, assignment: Assignment | None) -> HttpResponse:
    """Without an assignment, lead to the start page, which says why there is none."""
    if assignment is None:
        return redirect(links.path_of(token))
    number = assignment.items.filter(answered_at=None).values_list("screen", flat=True).first()
    return redirect(screen_url(token, assignment.pk, number or 1))


def _render(
    name: str, rater: Rater | None, token: str, status: int = 200, **context: object
) -> HttpResponse:
    """Render without the request, so that the page is the same for a visitor with an account."""
    html = render_to_string(f"rating/{name}.html", {"rater": rater, "token": token, **context})
    return HttpResponse(html, status=status)
