"""The pages on one system, on one pair, and on whether the metrics agree."""

from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.views.decorators.http import require_safe

from leaderboard.models import TestSet
from leaderboard.results.scopes import DownloadScope
from leaderboard.results.visible import RankingQuery
from leaderboard.rules import entries
from leaderboard.rules.access import Role
from leaderboard.web.presenters import agreement_page, pair_page, system_page
from leaderboard.web.views.base import figure_download, for_readers, query_of, render_page


@require_safe
@for_readers
def system(request: HttpRequest, role: Role, test_set: TestSet, pk: int) -> HttpResponse:
    entry = get_object_or_404(entries.active(test_set), pk=pk)
    query = _query_with_scores(request, role, test_set)
    page = system_page.present(query, entry, request.GET)
    if "figure" in request.GET:
        scope = DownloadScope.of_query(query.among_all_entries())
        return figure_download(request, {"progress": page.progress}, scope)
    return render_page(request, role, "analysis/system.html", test_set=test_set, page=page)


@require_safe
@for_readers
def pair(request: HttpRequest, role: Role, test_set: TestSet, a: int, b: int) -> HttpResponse:
    query = _query_with_scores(request, role, test_set)
    page = pair_page.present(query, a, b, request.GET)
    if "figure" in request.GET:
        if page.live:
            return _figure_is_awaited(request)
        return figure_download(request, page.figures, DownloadScope.of_query(query))
    return render_page(request, role, page.template, test_set=test_set, page=page)


@require_safe
@for_readers
def agreement(request: HttpRequest, role: Role, test_set: TestSet) -> HttpResponse:
    page = agreement_page.present(_query_with_scores(request, role, test_set), request.GET)
    return render_page(request, role, "analysis/agreement.html", test_set=test_set, page=page)


def _figure_is_awaited(request: HttpRequest) -> HttpResponse:
    reason = "This figure is still being worked out. Try again in a minute."
    response = render(request, "error.html", {"title": "Not ready", "reason": reason}, status=503)
    response["Retry-After"] = 60
    return response


def _query_with_scores(request: HttpRequest, role: Role, test_set: TestSet) -> RankingQuery:
    query = query_of(request, role, test_set)
    if query.part is None:
        raise PermissionDenied("This task shows no scores until its results date.")
    return query
