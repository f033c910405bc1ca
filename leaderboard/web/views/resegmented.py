"""Downloads for a test set with resegmentation: its documents, and an entry's cut."""

from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.views.decorators.http import require_safe

from leaderboard.models import TestSet
from leaderboard.participating import resegmented_files
from leaderboard.rules.access import PhaseRole
from leaderboard.web import text_files
from leaderboard.web.downloads import download
from leaderboard.web.views.base import for_readers


@require_safe
@for_readers
def documents(request: HttpRequest, role: PhaseRole, test_set: TestSet) -> HttpResponse:
    return download(*resegmented_files.documents_file(role, test_set))


@require_safe
@for_readers
def cut(request: HttpRequest, role: PhaseRole, test_set: TestSet, pk: int) -> HttpResponseBase:
    return text_files.segments_file(*resegmented_files.cut_file(role, test_set, pk))
