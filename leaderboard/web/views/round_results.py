"""The pages on which organizers close a round of human rating, edit it and delete it."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from leaderboard.models import Round
from leaderboard.organizing.rounds import closing, deleting, editing
from leaderboard.organizing.rounds.tally import Tally
from leaderboard.rules.access import PhaseRole
from leaderboard.web.forms.rendering import refusals
from leaderboard.web.forms.round_results import CloseRoundForm, RoundSettingsForm
from leaderboard.web.presenters import round_results
from leaderboard.web.views.base import posted, reporting
from leaderboard.web.views.round_base import for_a_round, render_round


@for_a_round
def close(request: HttpRequest, role: PhaseRole, round_: Round) -> HttpResponse:
    if not round_.is_open:
        messages.info(request, "The round is closed already.")
        return redirect(round_)
    tally = Tally.of(round_)
    page = round_results.close_page(role, round_, tally)
    form = CloseRoundForm(
        posted(request), round_, round_results.warning_about_official(role, tally)
    )
    if form.is_valid() and not page.refusals:
        chosen = form.cleaned_data["official"]
        with refusals(form):
            closing.close(role.user, round_, official=chosen is not None, criterion=chosen or 0)
            messages.success(request, "The round is closed.")
            return redirect(round_)
    return render_round(request, role, round_, "rounds/close.html", page=page, form=form)


@for_a_round
def change(request: HttpRequest, role: PhaseRole, round_: Round) -> HttpResponse:
    warning = "" if round_.is_open else round_results.warning_about_official(role, Tally.of(round_))
    form = RoundSettingsForm(posted(request), round_, warning)
    if form.is_valid():
        with refusals(form):
            editing.change(
                role.user,
                round_,
                form.values,
                official=form.cleaned_data.get("official"),
                puts_back=form.cleaned_data.get("puts_back", False),
            )
            messages.success(request, "The round is saved.")
            return redirect(round_)
    return render_round(request, role, round_, "rounds/settings.html", form=form)


@for_a_round
def delete(request: HttpRequest, role: PhaseRole, round_: Round) -> HttpResponse:
    loss, why_kept = deleting.RoundLoss.of(round_), deleting.why_kept(round_)
    if request.method == "POST" and not why_kept:
        with reporting(request, f"The round “{round_}” is deleted."):
            deleting.delete(role.user, round_)
        return redirect("rounds", role.task.slug, round_.test_set.slug)
    return render_round(
        request,
        role,
        round_,
        "rounds/delete.html",
        loss=loss,
        lost_items=round_results.lost_items(loss),
        why_kept=why_kept,
    )
