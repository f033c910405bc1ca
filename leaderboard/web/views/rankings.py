"""The ranking pages and their exports."""

from collections.abc import Sequence

from django.http import Http404, HttpRequest, HttpResponse
from django.views.decorators.http import require_safe

from leaderboard.evaluation.board_ranking import BoardRanking
from leaderboard.jobs import queue
from leaderboard.models import Job, TestSet
from leaderboard.results import visible
from leaderboard.results.activity import Activity
from leaderboard.results.labelled import Result
from leaderboard.results.visible import RankingQuery
from leaderboard.rules import access, audit, entries
from leaderboard.rules.access import Role
from leaderboard.web.downloads import download
from leaderboard.web.presenters import ranking_table, version_changes
from leaderboard.web.views import page_cache
from leaderboard.web.views.base import for_readers, number, page
from scoring import plots
from scoring.tables.rankings import format_rankings

EXPORTS = {"csv": "csv", "json": "json", "tex": "latex", "md": "markdown"}


def view_of(request: HttpRequest, role: Role, test_set: TestSet) -> RankingQuery:
    query = request.GET
    return RankingQuery.of(
        role,
        test_set,
        version=number(query.get("version")),
        part=query.get("part", ""),
        track=query.get("track", ""),
        primary=query.get("primary") in ("1", "true"),
        derived=query.get("derived") in ("1", "true"),
    )


@require_safe
def ranking(request: HttpRequest, task: str, test_set: str) -> HttpResponse:
    return page_cache.shared_page(
        request, task, test_set, lambda: _ranking(request, task, test_set)
    )


def _ranking(request: HttpRequest, task: str, slug: str) -> HttpResponse:
    role = access.role(request.user, task)
    test_set = role.test_set(slug)
    activity = Activity.of(test_set)  # first, so that what ends meanwhile is not missed
    view = view_of(request, role, test_set)
    measure = view.measure(request.GET.get("metric", ""))
    result = next(iter(view.results(measure)), None)
    return page(
        request,
        role,
        "rankings/ranking.html",
        test_set=test_set,
        view=view,
        measure=measure,
        ranking=result and result.ranking,
        board=result and ranking_table.html(result, view.query_string(measure)),
        entered=[] if result and result.row and result.labels else view.entered,
        activity=activity,
        live=activity.busy,
        changes=audit.shown_with(test_set)[:20],
    )


@require_safe
@for_readers
def export(request: HttpRequest, role: Role, test_set: TestSet, suffix: str) -> HttpResponse:
    view = view_of(request, role, test_set)
    found = view.results(view.measure(request.GET.get("metric", "")))
    return send(
        request, f"{role.task.slug}-{test_set.slug}", [r.with_pairs() for r in found], suffix
    )


@require_safe
@for_readers
def versions(request: HttpRequest, role: Role, test_set: TestSet) -> HttpResponse:
    activity = Activity.of(test_set)
    view = view_of(request, role, test_set)
    measure = view.measure(request.GET.get("metric", ""))
    result = next(iter(view.results(measure, pairs=False)), None)
    return page(
        request,
        role,
        "rankings/versions.html",
        test_set=test_set,
        view=view,
        measure=measure,
        previous=version_changes.previous(view.version),
        moves=version_changes.moves(view, result) if result else [],
        activity=activity,
        live=activity.busy and not test_set.version.ready,
        to_rescore=(total := entries.active(test_set).count()),
        rescored=max(total - activity.waiting, 0),
    )


def _overall(request: HttpRequest, role: Role) -> tuple[list[Result], Result | None]:
    found = visible.overall_results(role, visible.choose_part(role, request.GET.get("part", "")))
    name = request.GET.get("metric", "").lower()
    chosen = [result for result in found if name in ("", result.ranking.metric.lower())]
    return found, next(iter(chosen or found), None)


@require_safe
@for_readers
def overall(request: HttpRequest, role: Role) -> HttpResponse:
    job = queue.find(Job.Kind.OVERALL, role.task.pk)
    found, result = _overall(request, role)
    return page(
        request,
        role,
        "rankings/overall.html",
        part=visible.choose_part(role, request.GET.get("part", "")),
        tabs=[one.ranking for one in found],
        ranking=result and result.ranking,
        board=result and ranking_table.html(result),
        job=job,
        live=bool(job and job.unfinished),
    )


@require_safe
@for_readers
def overall_export(request: HttpRequest, role: Role, suffix: str) -> HttpResponse:
    _, result = _overall(request, role)
    return send(
        request, f"{role.task.slug}-overall", [result.with_pairs()] if result else [], suffix
    )


def send(
    request: HttpRequest, stem: str, rankings: Sequence[BoardRanking], suffix: str
) -> HttpResponse:
    if not rankings or suffix not in (*EXPORTS, "svg"):
        raise Http404
    pairs = "pairs" in request.GET
    name = f"{stem}-{rankings[0].metric}{'-pairs' * pairs}.{suffix}"
    if suffix == "svg":
        return download(name, plots.ranking_svg(rankings[0]), "image/svg+xml")
    text = format_rankings(rankings, EXPORTS[suffix], pairs=pairs)
    return download(name, text, "text/plain; charset=utf-8")
