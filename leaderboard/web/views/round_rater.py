"""The organizers' page for one rater of a round."""

from django.contrib import messages
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.views.decorators.cache import never_cache

from leaderboard.models import Round, RoundRater
from leaderboard.organizing.rounds import rater_reports, raters, recounting
from leaderboard.rules.access import Role
from leaderboard.web.forms.rendering import refusals
from leaderboard.web.forms.round_raters import RaterForm, ReplaceLinkForm
from leaderboard.web.presenters import round_raters
from leaderboard.web.views.base import posted, reporting
from leaderboard.web.views.round_base import for_a_round, render_round, show_links


@never_cache  # A form that came back from the browser's history would get its old links again.
@for_a_round
def manage(request: HttpRequest, role: Role, round_: Round, rater: int) -> HttpResponse:
    found = get_object_or_404(round_.raters.select_related("rater"), rater=rater)
    form = RaterForm(posted(request, "save"), found.rater, role.teams)
    if form.is_valid():
        with refusals(form), transaction.atomic():
            raters.rename(role.user, found.rater, form.cleaned_data["name"])
            recounting.set_team(role.user, found.rater, form.cleaned_data["team"])
            messages.success(request, "The rater is saved.")
            return redirect(request.path)
    if request.method == "POST" and not form.is_bound:
        return _press_button(request, role, found)
    [row] = round_raters.rows(round_, [rater_reports.of_one(found)])
    return render_round(
        request,
        role,
        round_,
        "rounds/rater.html",
        row=row,
        left_out=found.left_out,
        other_rounds=round_raters.other_rounds(found),
        has_answered=raters.has_answered(found),
        form=form,
        link_form=ReplaceLinkForm(initial={"replaces": found.rater.link_number}),
    )


def _press_button(request: HttpRequest, role: Role, round_rater: RoundRater) -> HttpResponse:
    rater, round_ = round_rater.rater, round_rater.round
    match request.POST.get("action"):
        case "replace" if (form := ReplaceLinkForm(request.POST)).is_valid():
            with reporting(request):
                link = raters.replace_link(role.user, rater, **form.cleaned_data)
                return show_links(request, role, round_, [link])
        case "revoke":
            with reporting(request, "The link no longer works."):
                raters.revoke_link(role.user, rater)
        case "leave-out":
            with reporting(request, f"“{rater}” is left out of this round."):
                recounting.set_left_out(role.user, round_rater, True)
        case "take-back":
            with reporting(request, f"“{rater}” counts in this round again."):
                recounting.set_left_out(role.user, round_rater, False)
        case "remove":
            with reporting(request, f"“{rater}” is removed from this round."):
                raters.remove(role.user, round_rater)
                return redirect(round_)
    return redirect(request.path)
