"""Downloads for a test set with resegmentation: its documents, and an entry's cut."""

from django.http import HttpRequest, HttpResponse, HttpResponseBase
from ninja import Router

from leaderboard.participating import resegmented_files
from leaderboard.rules import access
from leaderboard.web import text_files
from leaderboard.web.api.auth import for_anyone
from leaderboard.web.api.base import TEST_SET
from leaderboard.web.api.submissions import SUBMISSION
from leaderboard.web.downloads import download

router = Router(tags=["Resegmentation"])

_A_TEXT = {200: {"description": "Lines of text", "content": {"application/octet-stream": {}}}}


@router.get(TEST_SET + "/document-ids", **for_anyone(None, responses=_A_TEXT))
def download_document_ids(request: HttpRequest, task: str, test_set: str) -> HttpResponse:
    """The documents that an output must have, with one id on each line, in their order."""
    role = access.role(request.user, task)
    found = role.test_set(test_set)
    return download(*resegmented_files.documents_file(role.in_phase(found.phase), found))


@router.get(SUBMISSION + "/cut", **for_anyone(None, responses=_A_TEXT))
def download_cut(
    request: HttpRequest, task: str, test_set: str, submission: int
) -> HttpResponseBase:
    """The output as it was cut to the references' segments, for whoever may see those."""
    role = access.role(request.user, task)
    found = role.test_set(test_set)
    stem, segments = resegmented_files.cut_file(role.in_phase(found.phase), found, submission)
    return text_files.segments_file(stem, segments)
