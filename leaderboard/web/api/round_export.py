"""The download of a closed round's ratings."""

from django.http import HttpRequest, HttpResponseBase
from django.shortcuts import get_object_or_404
from ninja import Router

from leaderboard.organizing.rounds.exporting import RoundRatings
from leaderboard.rules import access
from leaderboard.web import text_files
from leaderboard.web.api.auth import with_token
from leaderboard.web.api.base import TEST_SET

router = Router(tags=["Human rating"])

_A_TABLE = {
    "responses": {200: {"description": "CSV without a header", "content": {"text/csv": {}}}}
}


@router.get(TEST_SET + "/rounds/{id:round}/ratings", **with_token(None), openapi_extra=_A_TABLE)
def download_ratings(
    request: HttpRequest, task: str, test_set: str, round: int, criterion: int = 1
) -> HttpResponseBase:
    """A closed round's ratings in Appraise's columns, for organizers. Criteria count from 1."""
    rounds = access.organizer(request.user, task).test_set(test_set).rounds
    found = RoundRatings.numbered(get_object_or_404(rounds, pk=round), criterion)
    return text_files.csv_file(found.file_name, found.lines_for_organizers())
