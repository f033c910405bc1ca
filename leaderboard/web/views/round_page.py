"""The page on which organizers watch a round, and add raters to it."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.views.decorators.cache import never_cache

from leaderboard.models import TestSet
from leaderboard.organizing.rounds import raters
from leaderboard.rules.access import PhaseRole
from leaderboard.web.forms.rendering import refusals
from leaderboard.web.forms.round_raters import AddRatersForm
from leaderboard.web.presenters.round_page import RoundPage
from leaderboard.web.views import round_links
from leaderboard.web.views.base import for_organizers, posted, render_page


@never_cache  # A form that came back from the browser's history would get its old links again.
@for_organizers
def overview(request: HttpRequest, role: PhaseRole, test_set: TestSet, pk: int) -> HttpResponse:
    round_ = get_object_or_404(test_set.rounds, pk=pk)
    form = AddRatersForm(posted(request), round_)
    if form.is_valid():
        with refusals(form):
            if links := raters.add(role.user, round_, **form.cleaned_data):
                return round_links.show(request, role, round_, links)
            messages.success(request, "The round now shows under the links that they have.")
            return redirect(round_)
    return render_page(
        request,
        role,
        "rounds/round.html",
        test_set=test_set,
        round=round_,
        page=RoundPage(role, round_),
        form=form,
    )
