"""The page on which organizers watch a round."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404

from leaderboard.models import TestSet
from leaderboard.rules.access import Role
from leaderboard.web.views.base import for_organizers, render_page


@for_organizers
def overview(request: HttpRequest, role: Role, test_set: TestSet, pk: int) -> HttpResponse:
    round_ = get_object_or_404(test_set.rounds, pk=pk)
    return render_page(request, role, "rounds/round.html", test_set=test_set, round=round_)
