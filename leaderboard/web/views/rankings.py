"""The ranking pages and their exports."""

from django.http import Http404, HttpRequest, HttpResponse
from django.views.decorators.http import require_safe

from leaderboard.models import TestSet
from leaderboard.results import caveats, visible
from leaderboard.results.activity import Activity
from leaderboard.results.labelled import Result
from leaderboard.results.scopes import DownloadScope
from leaderboard.rules import access
from leaderboard.rules.access import Role
from leaderboard.web.downloads import download
from leaderboard.web.presenters import overall_page, ranking_page, version_changes
from leaderboard.web.views import page_cache
from leaderboard.web.views.base import for_readers, query_of, render_page
from scoring import plots
from scoring.presentation.context import Context
from scoring.tables.rankings import format_rankings

_FORMAT_OF_SUFFIX = {"csv": "csv", "json": "json", "tex": "latex", "md": "markdown"}


@require_safe
def ranking(request: HttpRequest, task: str, test_set: str) -> HttpResponse:
    """Take slugs and not a `Role`, so that a page from the cache costs no queries for one."""
    return page_cache.shared_page(
        request, task, test_set, lambda: _render_ranking(request, task, test_set)
    )


def _render_ranking(request: HttpRequest, task_slug: str, test_set_slug: str) -> HttpResponse:
    role = access.role(request.user, task_slug)
    test_set = role.test_set(test_set_slug)
    # Jobs are read before the versions, so that one that ends in between is not missed.
    activity = Activity.of(test_set)
    page = ranking_page.present(query_of(request, role, test_set), activity, request.GET)
    return render_page(request, role, "rankings/ranking.html", test_set=test_set, page=page)


@require_safe
@for_readers
def export(request: HttpRequest, role: Role, test_set: TestSet, suffix: str) -> HttpResponse:
    query = query_of(request, role, test_set)
    results = query.results(query.measure(request.GET.get("metric", "")))
    if not results:
        raise Http404
    [result] = results
    unscored = query.not_scored(result)
    notes = caveats.not_scored(result.ranking.label, [one.full_name for one in unscored.values()])
    notes += caveats.trying_often(role.task.board, result)
    credits = result.credits | {
        one: label.credit(is_primary=True) for one, label in unscored.items()
    }
    scope = DownloadScope.of_query(query)
    context = Context(scope.caption, credits, notes)
    return _ranking_file(
        request, result, context, scope, f"{role.task.slug}-{test_set.slug}", suffix
    )


@require_safe
@for_readers
def versions(request: HttpRequest, role: Role, test_set: TestSet) -> HttpResponse:
    activity = Activity.of(test_set)  # It comes first for the same reason as in a ranking.
    page = version_changes.present(query_of(request, role, test_set), activity, request.GET)
    return render_page(request, role, "rankings/versions.html", test_set=test_set, page=page)


@require_safe
@for_readers
def overall(request: HttpRequest, role: Role) -> HttpResponse:
    part = visible.choose_part(role, request.GET.get("part", ""))
    page = overall_page.present(role, part, request.GET)
    return render_page(request, role, "rankings/overall.html", page=page)


@require_safe
@for_readers
def overall_export(request: HttpRequest, role: Role, suffix: str) -> HttpResponse:
    part = visible.choose_part(role, request.GET.get("part", ""))
    result = overall_page.choose(visible.overall_results(role, part), request.GET.get("metric", ""))
    if result is None:
        raise Http404
    task = role.task
    scope = DownloadScope.of_overall(task, str(part), visible.shown_versions(task))
    context = Context(scope.caption, result.credits, caveats.trying_often(task.board, result))
    return _ranking_file(request, result, context, scope, f"{task.slug}-overall", suffix)


def _ranking_file(
    request: HttpRequest,
    result: Result,
    context: Context,
    scope: DownloadScope,
    stem: str,
    suffix: str,
) -> HttpResponse:
    """Return the ranking as a download in the suffix's format, or with `?pairs` its pairs."""
    if suffix != "svg" and suffix not in _FORMAT_OF_SUFFIX:
        raise Http404
    ranking = result.with_pairs()
    wants_pairs = "pairs" in request.GET
    subject = f"{ranking.metric}-pairs" if wants_pairs else ranking.metric
    name = scope.file_name(f"{stem}-{subject}", suffix)
    if suffix == "svg":
        return download(name, plots.ranking_svg(ranking, context), "image/svg+xml")
    text = format_rankings([ranking], _FORMAT_OF_SUFFIX[suffix], pairs=wants_pairs, context=context)
    return download(name, text, "text/plain; charset=utf-8")
