"""The page that shows raters' new links, once."""

from collections.abc import Sequence

from django.http import HttpRequest, HttpResponse
from django.utils.cache import add_never_cache_headers

from leaderboard.models import Round
from leaderboard.organizing.rounds.raters import NewLink
from leaderboard.rules.access import Role
from leaderboard.web.views.base import render_page


def show(request: HttpRequest, role: Role, round_: Round, links: Sequence[NewLink]) -> HttpResponse:
    """Answer the form that made the links. After a redirect, nothing would be left to show them."""
    response = render_page(
        request, role, "rounds/new_links.html", test_set=round_.test_set, round=round_, links=links
    )
    add_never_cache_headers(response)
    return response
