"""What the organizers' views of a round of human rating share."""

from collections.abc import Sequence
from functools import wraps
from typing import Any

from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404

from leaderboard.models import Round, TestSet
from leaderboard.organizing.rounds.raters import NewLink
from leaderboard.rules.access import Role
from leaderboard.web.views.base import ViewFunction, for_organizers, render_page


def for_a_round(view: ViewFunction) -> ViewFunction:
    """Do as `for_organizers` does, but pass the view the round in the place of its test set."""

    @wraps(view)
    def wrapper(
        request: HttpRequest, role: Role, test_set: TestSet, pk: int, **arguments: Any
    ) -> HttpResponseBase:
        return view(request, role, get_object_or_404(test_set.rounds, pk=pk), **arguments)

    return for_organizers(wrapper)


def render_round(
    request: HttpRequest, role: Role, round_: Round, template: str, **context: object
) -> HttpResponse:
    return render_page(request, role, template, test_set=round_.test_set, round=round_, **context)


def show_links(
    request: HttpRequest, role: Role, round_: Round, links: Sequence[NewLink]
) -> HttpResponse:
    """Answer the form that made the links. After a redirect, nothing would be left to show them.

    The view must be under `never_cache`.
    """
    return render_round(request, role, round_, "rounds/new_links.html", links=links)
