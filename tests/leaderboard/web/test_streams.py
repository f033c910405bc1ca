"""Slow readers of a stream take no thread from the pages, and no space on the disk."""

import http.client
import socket
import sys
import threading

import pytest
from django.http import FileResponse, StreamingHttpResponse

from leaderboard.web.webserver import streams
from leaderboard.web.webserver.connections import STALL_SECONDS
from tests.leaderboard.web.test_webserver import GET, Door, door, is_answered  # noqa: F401
from tests.processes import until

PIECES, PIECE_BYTES = 10, 3_000_000


def make_piece():
    return bytes(PIECE_BYTES)


@pytest.fixture
def closed(monkeypatch):
    """Add a stream to the toy site, and return a list of those that were closed."""
    plain_site, closed = Door.site, []

    class Reply(StreamingHttpResponse):
        def close(self):
            closed.append(self)

    class File(FileResponse):
        def close(self):
            """Django's would look at the database, which these tests may not use."""

    def site(self, environment, start_response):
        if environment["PATH_INFO"] == "/unchanged.css":
            start_response("304 Not Modified", [])
            return File(())
        if environment["PATH_INFO"] != "/stream":
            return plain_site(self, environment, start_response)
        start_response("200 OK", [])
        return Reply(make_piece() for _ in range(PIECES))

    monkeypatch.setattr(Door, "site", site)
    monkeypatch.setattr(streams, "MOST_STREAMS", 2)
    return closed


@pytest.fixture
def server(closed, door):  # noqa: F811
    return door


def begin(server, line=b"GET /stream HTTP/1.1"):
    reply = http.client.HTTPResponse(server.connect(line + b"\r\n\r\n"))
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
    for connection in list(server.server._streams._readers):
        assert connection.total_outbufs_len < 3 * streams.AHEAD_BYTES
        assert not any(buffer.overflowed for buffer in connection.outbufs)
    assert [len(reply.read()) for reply in replies] == [PIECES * PIECE_BYTES] * 2
    until(lambda: len(closed) == 2 and len(server.server.task_dispatcher.threads) == 1)


@pytest.mark.parametrize("version", [b"1.0", b"1.1"])
def test_a_stalled_stream_is_closed_and_does_not_look_complete(server, closed, version):
    assert len(begin(server, b"GET /stream HTTP/" + version).read()) == PIECES * PIECE_BYTES
    until(lambda: closed and closed.pop())
    reply = begin(server, b"GET /stream HTTP/" + version)
    wait_for_readers(server, 1)
    while not closed:  # The system may first take some more into its own buffer.
        assert server.skipped < 20 * STALL_SECONDS
        server.skip(STALL_SECONDS + 1)
    with pytest.raises((ConnectionResetError, http.client.IncompleteRead)):
        reply.read()


def test_one_stream_too_many_is_refused_unless_another_has_stalled(server, closed, monkeypatch):
    monkeypatch.setattr(streams, "STALLED_SECONDS", 1000)
    stalled = [begin(server), begin(server)]
    wait_for_readers(server, 2)
    refused = begin(server)
    assert (refused.status, refused.headers["Retry-After"]) == (503, "5")
    assert b"Try again" in refused.read() and len(closed) == 1
    assert begin(server, b"GET /unchanged.css HTTP/1.1").status == 304
    assert begin(server, b"HEAD /stream HTTP/1.1").status == 200

    monkeypatch.setattr(streams, "STALLED_SECONDS", 0)
    assert len(begin(server).read()) == PIECES * PIECE_BYTES
    until(lambda: len(closed) == 4)
    assert [one.status for one in stalled] == [200, 200]


def test_a_slow_reader_is_not_taken_for_one_who_has_stalled(server):
    """It frees too little of the system's buffer for the socket to count as writable."""
    client = server.connect()
    client.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 1 << 16)
    client.sendall(b"GET /stream HTTP/1.1\r\n\r\n")
    wait_for_readers(server, 1)
    [connection] = server.server.active_channels.values()
    quiet_since = connection.quiet_since
    with client.makefile("rb") as reply:
        reply.read(300_000)
    until(lambda: connection.quiet_since > quiet_since)


def test_a_reader_who_leaves_frees_the_thread(server, closed):
    with server.connect(b"GET /stream HTTP/1.1\r\n\r\n"):
        wait_for_readers(server, 1)
    until(lambda: closed and len(server.server.task_dispatcher.threads) == 1)


def test_a_waiting_stream_has_no_connection_to_the_database(server, monkeypatch):
    """The findings' archive opens one for each piece."""
    connected = set()

    def piece():
        connected.add(threading.current_thread())
        return bytes(PIECE_BYTES)

    monkeypatch.setattr(f"{__name__}.make_piece", piece)
    monkeypatch.setattr(
        streams.connections, "close_all", lambda: connected.discard(threading.current_thread())
    )
    begin(server)
    wait_for_readers(server, 1)
    until(lambda: not connected)


def test_a_server_that_stops_ends_its_streams_and_their_threads(server, closed, monkeypatch):
    begin(server)
    wait_for_readers(server, 1)
    monkeypatch.setattr(server.server, "_sweep", sys.exit)  # SIGTERM's handler does the same.
    server.loop.join()
    assert closed and not server.server.task_dispatcher.threads
