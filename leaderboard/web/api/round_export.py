"""The download of a closed round's ratings."""

from django.http import HttpRequest, HttpResponseBase
from ninja import Router

from leaderboard.organizing.rounds.exporting import RoundRatings
from leaderboard.web import text_files
from leaderboard.web.api.auth import with_token
from leaderboard.web.api.round_info import ROUND, TAG, find_round

router = Router(tags=[TAG])

_A_TABLE = {
    "responses": {200: {"description": "CSV without a header", "content": {"text/csv": {}}}}
}


@router.get(ROUND + "/ratings", **with_token(None), openapi_extra=_A_TABLE)
def download_ratings(
    request: HttpRequest, task: str, test_set: str, round: int, criterion: int = 1
) -> HttpResponseBase:
    """A closed round's ratings in Appraise's columns, for organizers. Criteria count from 1."""
    _, round_ = find_round(request, task, test_set, round)
    found = RoundRatings.numbered(round_, criterion)
    return text_files.csv_file(found.file_name, found.lines_for_organizers())
