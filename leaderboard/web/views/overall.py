"""The overall table: its page, its exports, and the organizers' choices for it."""

from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import redirect
from django.views.decorators.http import require_safe

from leaderboard.organizing import overall_rules
from leaderboard.results.exports import RankingExport
from leaderboard.results.overall import OverallQuery
from leaderboard.rules.access import Role
from leaderboard.web.forms.overall import OverallForm
from leaderboard.web.forms.rendering import refusals
from leaderboard.web.presenters import overall_page, phase_parts
from leaderboard.web.views.base import (
    for_organizers,
    for_readers,
    in_asked_phase,
    is_yes,
    posted,
    render_page,
)
from leaderboard.web.views.ranking_files import ranking_file


@require_safe
@for_readers
def table(request: HttpRequest, role: Role) -> HttpResponse:
    query = _asked_table(request, role)
    page = overall_page.present(query, request.GET)
    return render_page(request, query.role, "rankings/overall.html", page=page)


@require_safe
@for_readers
def export(request: HttpRequest, role: Role, suffix: str) -> HttpResponseBase:
    query, metric = _asked_table(request, role), request.GET.get("metric", "")

    def find(with_pairs: bool) -> RankingExport:
        result = query.result(metric, pairs=with_pairs)
        if result is None:
            raise Http404
        if suffix == "csv" and not is_yes(request.GET.get("left_out")):
            result = result.ranked_only()
        return RankingExport.of_overall(query, result)

    return ranking_file(request, find, suffix)


@for_organizers
def rules(request: HttpRequest, role: Role) -> HttpResponse:
    role = in_asked_phase(request, role)
    form = OverallForm(posted(request), role.phase)
    if form.is_valid():
        with refusals(form):
            as_worst = form.cleaned_data["missing_counts_as_worst"]
            overall_rules.change(
                role.user, role.phase, form.counts, missing_counts_as_worst=as_worst
            )
            messages.success(request, "Your choices are saved.")
            return redirect(phase_parts.url("overall", role.phase))
    return render_page(request, role, "manage/overall.html", form=form)


def _asked_table(request: HttpRequest, role: Role) -> OverallQuery:
    params = request.GET
    return OverallQuery.of(
        in_asked_phase(request, role),
        part=params.get("part", ""),
        track=params.get("track", ""),
        contrastive=is_yes(params.get("contrastive")),
    )
