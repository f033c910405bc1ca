"""The pages on one system, on one pair, and on whether the metrics agree."""

from dataclasses import replace
from typing import Any

from django.core.exceptions import PermissionDenied
from django.core.paginator import Paginator
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404
from django.views.decorators.http import require_safe

from leaderboard.models import TestSet
from leaderboard.results.visible import RankingQuery
from leaderboard.rules import entries
from leaderboard.rules.access import Role
from leaderboard.web.presenters import analysis
from leaderboard.web.presenters.agreement import Agreement
from leaderboard.web.presenters.ranking_table import Board
from leaderboard.web.views.base import figure_download, for_readers, page
from leaderboard.web.views.rankings import view_of
from scoring.comparison import verdict
from scoring.comparison.markup import MANY_SLICES, Markup
from scoring.errors import InputError


def _view(request: HttpRequest, role: Role, test_set: TestSet) -> RankingQuery:
    view = view_of(request, role, test_set)
    if view.part is None:
        raise PermissionDenied("This task shows no scores until its results date.")
    return view


@require_safe
@for_readers
def system(request: HttpRequest, role: Role, test_set: TestSet, pk: int) -> HttpResponse:
    entry = get_object_or_404(entries.active(test_set), pk=pk)
    view = _view(request, role, test_set)
    if entry.derived and role.sees_data:
        view = replace(view, filter=entries.WITH_DERIVED)
    measure, results = view.measure(request.GET.get("metric", "")), view.results()
    if not (lines := analysis.lines(view, results, entry)):
        raise Http404
    board = Board(results[view.version.measures.index(measure)])
    everyone = replace(view, filter=entries.Filter()).results(measure, pairs=False)[0]
    figure = analysis.progress(view, everyone, entry)
    if "figure" in request.GET:
        return figure_download(request, {"progress": figure})
    duels = [
        duel
        for row in board.rows
        if row.system.id == str(pk)
        for duel in filter(None, board.duels(row, board.rows))
    ]
    headings = {"worse": "Loses to", "tied": "Ties with", "better": "Beats"}
    return page(
        request,
        role,
        "analysis/system.html",
        test_set=test_set,
        view=view,
        measure=measure,
        number=pk,
        label=view.labels[str(pk)],
        lines=lines,
        decimals=board.decimals,
        duels=[(text, [d for d in duels if d.verdict == key]) for key, text in headings.items()],
        progress=figure,
        warnings=entry.warnings if role.sees_warnings(entry.team) else None,
        manages=role.organizes or role.owns(entry.team),
    )


@require_safe
@for_readers
def pair(request: HttpRequest, role: Role, test_set: TestSet, a: int, b: int) -> HttpResponse:
    view = _view(request, role, test_set)
    measure = view.measure(request.GET.get("metric", ""))
    result = view.results(measure)[0]
    first, second = result.system(a), result.system(b)
    if not first or not second or a == b:
        raise Http404
    board = Board(result)
    rows = {row.system.id: row for row in board.rows}
    duel = board.duels(rows[str(a)], [rows[str(b)]])[0]
    context: dict[str, Any] = {
        "test_set": test_set,
        "view": view,
        "measure": measure,
        "ranking": result.ranking,
        "systems": [first, second],
        "decimals": board.decimals,
        "duel": duel,
        "verdict": verdict(result.pair(a, b), measure.label, board.decimals),
    }
    try:
        comparison = analysis.compare(view, measure, first, second)
    except InputError:  # a plug-in that only the workers have
        return page(request, role, "analysis/pair.html", **context)
    markup, slices = Markup(comparison, role.smallest_slice or 0), {}
    if role.smallest_slice is not None:
        slices = {kind: found for kind in ("domain", "length") if (found := markup.slices(kind))}
    context |= {"histogram": markup.histogram(), "slices": slices, "many_slices": MANY_SLICES}
    if "figure" in request.GET:
        figures = {kind: figure for kind, (figure, _) in slices.items()}
        return figure_download(request, figures | {"differences": context["histogram"]})
    if role.sees_data:
        hits = comparison.find(request.GET.get("q", ""), request.GET.get("order", "a"))
        places = Paginator(hits, 20).get_page(request.GET.get("page"))
        segments = list(map(markup.segment, places))
        context |= {"ngrams": markup.ngrams(), "places": places, "segments": segments}
    return page(request, role, "analysis/pair.html", **context)


@require_safe
@for_readers
def agreement(request: HttpRequest, role: Role, test_set: TestSet) -> HttpResponse:
    view = _view(request, role, test_set)
    found = Agreement(view.results())
    disputed = Paginator(found.disputed, 50).get_page(request.GET.get("page"))
    return page(
        request,
        role,
        "analysis/agreement.html",
        test_set=test_set,
        view=view,
        agreement=found,
        disputed=disputed,
        conflicts=[found.conflict(a, b) for a, b in disputed],
    )
