"""The downloads of a test set's ranking and of an overall table."""

from collections.abc import Callable
from functools import partial

from django.http import Http404, HttpRequest, HttpResponseBase
from django.views.decorators.http import require_safe

from leaderboard.models import TestSet
from leaderboard.results.exports import SUFFIXES, RankingExport
from leaderboard.rules.access import Role
from leaderboard.web import ranking_replies
from leaderboard.web.downloads import attachment_headers
from leaderboard.web.views.base import for_readers, query_of


@require_safe
@for_readers
def export(request: HttpRequest, role: Role, test_set: TestSet, suffix: str) -> HttpResponseBase:
    def find(with_pairs: bool) -> RankingExport:
        query = query_of(request, role, test_set)
        results = query.results(query.measure(request.GET.get("metric", "")), pairs=with_pairs)
        if not results:
            raise Http404
        return RankingExport.of_test_set(query, results[0])

    return ranking_file(request, find, suffix)


def ranking_file(
    request: HttpRequest, find: Callable[[bool], RankingExport], suffix: str
) -> HttpResponseBase:
    """Return a ranking in the suffix's format. `find` is told whether to load its pairs.

    `?pairs` asks for the pairs, which JSON has anyway, and `?pairs=false` leaves them out.
    """
    is_declined = request.GET.get("pairs", "").lower() in ("0", "false")
    is_asked = "pairs" in request.GET and not is_declined
    pairs = {"json": not is_declined, "svg": False}.get(suffix, is_asked)
    content_type = "image/svg+xml" if suffix == "svg" else "text/plain; charset=utf-8"

    def read(with_pairs: bool) -> ranking_replies.RankingText:
        ranking = find(with_pairs)
        if suffix not in SUFFIXES:
            raise Http404
        headers = attachment_headers(ranking.file_name(suffix, pairs=is_asked), content_type)
        return ranking_replies.RankingText(
            [ranking.result], partial(ranking.pieces, suffix), headers
        )

    return ranking_replies.send(request, read, pairs=pairs and suffix in SUFFIXES)
