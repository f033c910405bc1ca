"""The page on which organizers watch a round, and add raters to it."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.views.decorators.cache import never_cache

from leaderboard.models import Round
from leaderboard.organizing.rounds import raters
from leaderboard.rules.access import PhaseRole
from leaderboard.web.forms.rendering import refusals
from leaderboard.web.forms.round_raters import AddRatersForm
from leaderboard.web.presenters.round_page import RoundPage
from leaderboard.web.views.base import posted
from leaderboard.web.views.round_base import for_a_round, render_round, show_links


@never_cache  # A form that came back from the browser's history would get its old links again.
@for_a_round
def overview(request: HttpRequest, role: PhaseRole, round_: Round) -> HttpResponse:
    form = AddRatersForm(posted(request), round_)
    if form.is_valid():
        with refusals(form):
            if links := raters.add(role.user, round_, **form.cleaned_data):
                return show_links(request, role, round_, links)
            messages.success(request, "The round now shows under the links that they have.")
            return redirect(round_)
    return render_round(
        request, role, round_, "rounds/round.html", page=RoundPage(role, round_), form=form
    )
