"""The organizers' pages for scorer tokens and live metrics."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.views.decorators.cache import never_cache

from leaderboard.models import LiveMetric
from leaderboard.organizing.live import changes, scorer_tokens
from leaderboard.rules.access import Role
from leaderboard.web.forms.rendering import refusals
from leaderboard.web.forms.scorers import LiveMetricForm, ScorerTokenForm
from leaderboard.web.presenters import scorer_pages
from leaderboard.web.views.base import for_organizers, number, posted, render_page, reporting


@never_cache
@for_organizers
def overview(request: HttpRequest, role: Role) -> HttpResponse:
    task, token = role.task, None
    form = ScorerTokenForm(posted(request, "token"))
    if form.is_valid():
        with refusals(form):
            # There is no redirect, as this reply is the only one that can show the token.
            token = scorer_tokens.make(role.user, task, **form.cleaned_data)
            form = ScorerTokenForm()
    if data := posted(request, "revoke"):
        scorer_tokens.revoke(role.user, task, number(data.get("token")) or 0)
        messages.success(request, "The token no longer works.")
        return redirect("scorers", task.slug)
    return render_page(
        request,
        role,
        "manage/scorers.html",
        states=scorer_pages.states(task),
        tokens=task.scorer_tokens.select_related("user"),
        form=form,
        token=token,
    )


@for_organizers
def live_metric(request: HttpRequest, role: Role, pk: int) -> HttpResponse:
    metric = get_object_or_404(role.task.live_metrics, pk=pk)
    stored = {"label": metric.label, "higher_is_better": metric.higher_is_better}
    form = LiveMetricForm(posted(request, "save"), initial=stored)
    to_this_page = redirect("live-metric", role.task.slug, pk)
    if form.is_valid():
        with refusals(form):
            changes.correct(role.user, metric, **form.cleaned_data)
            messages.success(request, "The metric is saved.")
            return to_this_page
    if request.method == "POST" and not form.is_bound:
        _press_button(request, role, metric)
        return to_this_page
    state = scorer_pages.state(metric)
    return render_page(request, role, "manage/live_metric.html", state=state, form=form)


def _press_button(request: HttpRequest, role: Role, metric: LiveMetric) -> None:
    match request.POST.get("action"):
        case "retry":
            with reporting(request, "The failed entries wait for a scorer again."):
                changes.try_again(role.user, metric)
        case "again":
            with reporting(request, "All entries wait for a scorer again."):
                changes.score_again(role.user, metric, number(request.POST.get("run")) or 0)
        case "official":
            with reporting(request, f"{metric} is the official metric."):
                changes.make_official(role.user, metric)
        case "remove":
            with reporting(request, f"{metric} is removed."):
                changes.remove(role.user, metric)
        case "allow":
            with reporting(request, f"The next scorer for {metric} will add it again."):
                changes.allow_again(role.user, metric)
