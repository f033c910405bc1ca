"""The download of a closed round's ratings."""

from django.http import HttpRequest, HttpResponseBase
from django.views.decorators.http import require_safe

from leaderboard.models import Round
from leaderboard.organizing.rounds.exporting import RoundRatings
from leaderboard.rules.access import PhaseRole
from leaderboard.web import text_files
from leaderboard.web.views.base import number
from leaderboard.web.views.round_base import for_a_round


@require_safe
@for_a_round
def ratings(request: HttpRequest, role: PhaseRole, round_: Round) -> HttpResponseBase:
    criterion = number(request.GET.get("criterion"))
    found = RoundRatings.numbered(round_, 1 if criterion is None else criterion)
    return text_files.csv_file(found.file_name, found.lines_for_organizers())
