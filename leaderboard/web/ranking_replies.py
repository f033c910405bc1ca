"""Sending rankings with their pairs, which can be hundreds of megabytes of text."""

import hashlib
from collections.abc import Callable, Iterator, Sequence
from itertools import chain
from typing import NamedTuple

from django.http import HttpRequest, HttpResponse, HttpResponseBase, StreamingHttpResponse
from django.utils.cache import get_conditional_response

from leaderboard.results.labelled import Result
from leaderboard.web import turns

# A reply with more pairs than this, which make about 4 MB, is streamed.
MOST_PAIRS_IN_ONE_PIECE = 20_000


class RankingText(NamedTuple):
    """Some rankings as one visitor sees them at one moment, and how to write them."""

    results: Sequence[Result]
    pieces: Callable[[bool], Iterator[str]]  # It takes whether to write the pairs, and no query.
    headers: dict[str, str]


def send(
    request: HttpRequest, read: Callable[[bool], RankingText], *, pairs: bool
) -> HttpResponseBase:
    """Answer with what `read` returns, which is told whether to load the pairs.

    A client that has the current text gets a 304, for which no pair is loaded.
    """
    with turns.of(request):
        return _reply(request, read, pairs=pairs)


def _reply(
    request: HttpRequest, read: Callable[[bool], RankingText], *, pairs: bool
) -> HttpResponseBase:
    if not pairs:  # The middleware finds the ETag of so short a reply.
        text = read(False)
        return HttpResponse("".join(text.pieces(False)), headers=text.headers)
    if "If-None-Match" in request.headers:
        etag = _etag(read(False))
        if unchanged := get_conditional_response(request, etag=etag):
            unchanged["ETag"] = etag
            return unchanged
    text = read(True)
    headers = {**text.headers, "ETag": _etag(text)}
    if sum(len(result.pair_table) for result in text.results) <= MOST_PAIRS_IN_ONE_PIECE:
        return HttpResponse("".join(text.pieces(True)), headers=headers)
    pieces = iter(()) if request.method == "HEAD" else text.pieces(True)
    return StreamingHttpResponse(pieces, headers=headers)


def _etag(text: RankingText) -> str:
    """Return a digest of the text with its pairs, without reading them.

    The fingerprints decide the pairs' numbers, and the rest of the text has all their names.
    """
    fingerprints = [result.row.fingerprint for result in text.results if result.row]
    digest = hashlib.sha256()
    for piece in chain(fingerprints, text.pieces(False)):
        digest.update(piece.encode())
    return f'"{digest.hexdigest()}"'
