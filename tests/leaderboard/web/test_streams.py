"""Slow readers of a stream take no thread from the pages, and no space on the disk."""

import http.client

import pytest
from django.http import StreamingHttpResponse

from leaderboard.web.webserver import streams
from leaderboard.web.webserver.connections import STALL_SECONDS
from tests.leaderboard.web.test_webserver import GET, Door, door, is_answered  # noqa: F401
from tests.processes import until

PIECES, PIECE_BYTES = 10, 3_000_000


@pytest.fixture
def closed(monkeypatch):
    """Add a stream to the toy site, and return a list of those that were closed."""
    plain_site, closed = Door.site, []

    class Reply(StreamingHttpResponse):
        def close(self):
            closed.append(self)

    def site(self, environment, start_response):
        if environment["PATH_INFO"] != "/stream":
            return plain_site(self, environment, start_response)
        start_response("200 OK", [])
        return Reply(bytes(PIECE_BYTES) for _ in range(PIECES))

    monkeypatch.setattr(Door, "site", site)
    monkeypatch.setattr(streams, "MOST_STREAMS", 2)
    return closed


@pytest.fixture
def server(closed, door):  # noqa: F811
    return door


def begin(server):
    reply = http.client.HTTPResponse(server.connect(b"GET /stream HTTP/1.1\r\n\r\n"))
    reply.begin()
    return server.stack.enter_context(reply)


def wait_for_readers(server, count):
    connections = server.server.active_channels
    until(lambda: sum(one.waits_for_reader for one in list(connections.values())) == count)
    server.settle()


def test_pages_are_served_while_more_streams_wait_than_there_are_threads(server, closed):
    replies = [begin(server), begin(server)]
    wait_for_readers(server, 2)
    assert is_answered(server.connect(GET))
    for connection in list(server.server.active_channels.values()):
        assert connection.total_outbufs_len < 3 * streams.AHEAD_BYTES
        assert not any(buffer.overflowed for buffer in connection.outbufs)
    assert [len(reply.read()) for reply in replies] == [PIECES * PIECE_BYTES] * 2
    until(lambda: len(closed) == 2 and len(server.server.task_dispatcher.threads) == 1)


def test_a_stalled_stream_is_closed(server, closed):
    reply = begin(server)
    wait_for_readers(server, 1)
    while not closed:  # The system may first take some more into its own buffer.
        assert server.skipped < 20 * STALL_SECONDS
        server.skip(STALL_SECONDS + 1)
    with pytest.raises(http.client.IncompleteRead):
        reply.read()


def test_one_stream_too_many_is_refused_unless_another_has_stalled(server, closed, monkeypatch):
    monkeypatch.setattr(streams, "STALLED_SECONDS", 1000)
    stalled = [begin(server), begin(server)]
    wait_for_readers(server, 2)
    refused = begin(server)
    assert (refused.status, refused.headers["Retry-After"]) == (503, "5")
    assert b"Try again" in refused.read() and len(closed) == 1

    monkeypatch.setattr(streams, "STALLED_SECONDS", 0)
    assert len(begin(server).read()) == PIECES * PIECE_BYTES
    until(lambda: len(closed) == 3)
    assert [one.status for one in stalled] == [200, 200]
