"""The download of a closed round's ratings."""

from django.http import HttpRequest, HttpResponseBase
from django.shortcuts import get_object_or_404
from django.views.decorators.http import require_safe

from leaderboard.models import TestSet
from leaderboard.organizing.rounds.exporting import RoundRatings
from leaderboard.rules.access import PhaseRole
from leaderboard.web import text_files
from leaderboard.web.views.base import for_organizers, number


@require_safe
@for_organizers
def ratings(request: HttpRequest, role: PhaseRole, test_set: TestSet, pk: int) -> HttpResponseBase:
    criterion = number(request.GET.get("criterion"))
    round_ = get_object_or_404(test_set.rounds, pk=pk)
    found = RoundRatings.numbered(round_, 1 if criterion is None else criterion)
    return text_files.csv_file(found.file_name, found.lines_for_organizers())
