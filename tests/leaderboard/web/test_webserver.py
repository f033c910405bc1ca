"""Which connections the web server closes, with a toy site and a clock that the tests move."""

import io
import queue
import socket
import threading
import time
from contextlib import ExitStack, suppress
from types import SimpleNamespace

import pytest
from django.utils import timezone
from waitress import wasyncore
from waitress.adjustments import Adjustments

from leaderboard.web.middleware import RECEIVED_AT
from leaderboard.web.webserver import server as server_module
from leaderboard.web.webserver.connections import IDLE_SECONDS, STALL_SECONDS, ClientConnection
from tests.processes import until

LIMIT = 20
DOWNLOAD_BYTES = 30 * 10**6
GET = b"GET / HTTP/1.1\r\n\r\n"


def post(size):
    return b"POST / HTTP/1.1\r\nContent-Length: %d\r\n\r\n" % size


class Door:
    def __init__(self, stack):
        self.stack, self.receipts, self.skipped = stack, [], 0
        self.may_answer = threading.Event()
        self.may_answer.set()
        listener = socket.create_server(("127.0.0.1", 0))
        self.address = listener.getsockname()
        adjustments = Adjustments(threads=1, connection_limit=LIMIT)
        self.server = server_module.SiteServer(self.site, listener, adjustments)
        self.loop = threading.Thread(target=self.run)

    def run(self):
        with suppress(SystemExit):
            self.server.run()

    def site(self, environment, start_response):
        if environment["PATH_INFO"] != "/healthz":
            self.may_answer.wait()
        self.receipts.append(environment[RECEIVED_AT])
        content = bytes(DOWNLOAD_BYTES if environment["PATH_INFO"] == "/large" else 1)
        start_response("200 OK", [("Content-Length", str(len(content)))])
        return environment["wsgi.file_wrapper"](io.BytesIO(content))

    def connect(self, first_bytes=b""):
        client = self.stack.enter_context(socket.create_connection(self.address, timeout=10))
        # The system would grow this buffer, until the server no longer saw a small read.
        client.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 128 << 10)
        client.sendall(first_bytes)
        return client

    def settle(self):
        """Wait until the loop has swept, and has no event left to handle."""
        events, quiet_turns = queue.Queue(), 0
        while quiet_turns < 2:
            time.sleep(server_module.SWEEP_SECONDS)
            self.server.trigger.pull_trigger(lambda: events.put(self.server._selector.select(0)))
            quiet_turns = 0 if events.get(timeout=10) else quiet_turns + 1

    def skip(self, seconds):
        self.settle()
        self.skipped += seconds
        self.settle()


@pytest.fixture
def door(monkeypatch):
    with ExitStack() as stack:
        door = Door(stack)
        clock = SimpleNamespace(time=lambda: time.time() + door.skipped, monotonic=time.monotonic)
        for name in ("server", "connections", "incoming"):
            monkeypatch.setattr(f"leaderboard.web.webserver.{name}.time", clock)
        monkeypatch.setattr("waitress.channel.time", clock)
        monkeypatch.setattr(server_module, "SWEEP_SECONDS", 0.01)
        door.loop.start()
        yield door
        door.may_answer.set()
        door.server.accepting = False
        door.loop.join()
        wasyncore.close_all(door.server._map)


def is_answered(client):
    received = b""
    while not received.endswith(b"\0"):
        part = client.recv(4096)
        if not part:
            return False
        received += part
    return received.startswith(b"HTTP/1.1 200")


def test_idle_connections_and_trickling_headers_are_closed_early(door):
    silent, reader, trickling = door.connect(), door.connect(GET), door.connect(b"GET / HT")
    assert is_answered(reader)
    door.skip(IDLE_SECONDS - 5)
    trickling.sendall(b"TP")
    assert len(door.server.active_channels) == 3
    door.skip(6)
    assert [client.recv(1) for client in (silent, reader, trickling)] == [b""] * 3


def test_a_slow_upload_goes_on_and_a_stalled_one_is_closed(door):
    slow, stalled = door.connect(post(3)), door.connect(post(3))
    for _ in range(3):
        door.skip(STALL_SECONDS - 10)
        slow.sendall(b"x")
    assert is_answered(slow) and stalled.recv(1) == b""


def test_a_slow_download_goes_on_and_a_stalled_one_is_closed(door):
    slow, stalled = (door.connect(b"GET /large HTTP/1.0\r\n\r\n").makefile("rb") for _ in range(2))
    received = 0
    for _ in range(8):
        received += len(slow.read(300_000))
        door.skip(STALL_SECONDS - 10)
    assert received + len(slow.read()) > DOWNLOAD_BYTES > len(stalled.read())


@pytest.mark.parametrize("first_bytes", [b"", b"GET / HTTP/1.1\r\nHo"], ids=["silent", "headers"])
def test_an_idle_crowd_past_the_limit_displaces_no_slow_upload(door, first_bytes):
    slow = door.connect(post(1))
    door.settle()
    for _ in range(5 * LIMIT):
        door.connect(first_bytes)
    assert is_answered(door.connect(post(1) + b"x"))
    assert len(door.server.active_channels) <= LIMIT
    slow.sendall(b"x")
    assert is_answered(slow)


def test_a_crowd_of_stalled_bodies_displaces_no_newcomer(door):
    for _ in range(LIMIT):
        door.connect(post(1))
    door.settle()
    newcomer = door.connect()
    for _ in range(LIMIT // 4):
        door.connect(post(1))
    door.settle()
    newcomer.sendall(GET)
    assert is_answered(newcomer)


def test_requests_that_wait_for_a_thread_are_kept_with_the_time_of_their_last_byte(door):
    door.may_answer.clear()
    clients = [door.connect(post(1)) for _ in range(LIMIT)]
    door.settle()
    before = timezone.now()
    for client in clients:
        client.sendall(b"x")
    until(lambda: all(one.requests for one in door.server.active_channels.values()))
    after = timezone.now()
    one_too_many = door.connect(GET)
    door.skip(10 * STALL_SECONDS)
    door.may_answer.set()
    assert all(map(is_answered, [*clients, one_too_many]))
    assert all(before <= moment <= after for moment in door.receipts[:LIMIT])


def test_serving_a_request_does_not_look_at_the_quiet_connections(door, monkeypatch):
    reader = door.connect()
    for _ in range(LIMIT - 1):
        door.connect()
    until(lambda: len(door.server.active_channels) == LIMIT)
    monkeypatch.setattr(door.server, "_sweep", lambda: None)
    door.settle()
    asked, readable = set(), ClientConnection.readable
    monkeypatch.setattr(ClientConnection, "readable", lambda one: asked.add(one) or readable(one))
    for _ in range(50):
        reader.sendall(GET)
        assert is_answered(reader)
    assert len(asked) == 1


def test_the_loop_does_not_spin_while_a_thread_is_sending(door, monkeypatch):
    is_sending, may_send, attempts = threading.Event(), threading.Event(), []
    send, handle_write = wasyncore.dispatcher.send, ClientConnection.handle_write

    def send_slowly(*arguments):
        is_sending.set()
        may_send.wait(20)
        return send(*arguments)

    monkeypatch.setattr(wasyncore.dispatcher, "send", send_slowly)
    monkeypatch.setattr(
        ClientConnection, "handle_write", lambda one: attempts.append(one) or handle_write(one)
    )
    client = door.connect(GET)
    assert is_sending.wait(10)
    door.settle()
    attempts.clear()
    door.settle()
    assert attempts == []
    may_send.set()
    assert is_answered(client)


def test_the_loop_does_not_send_what_a_thread_is_about_to_send(door, monkeypatch):
    go_on = b"HTTP/1.1 100 Continue\r\n\r\n"
    send = ClientConnection.send

    def send_late(connection, data, do_close=True):
        if data == go_on and threading.current_thread() is not door.loop:
            door.server.look_at(connection)
            door.server.pull_trigger()
            time.sleep(0.1)
        return send(connection, data, do_close)

    monkeypatch.setattr(ClientConnection, "send", send_late)
    upload = b"POST / HTTP/1.1\r\nExpect: 100-continue\r\nContent-Length: 1\r\n\r\n"
    client = door.connect(GET + upload)
    replies = client.makefile("rb")
    assert b"\0HTTP/1.1 100 Continue\r\n" in iter(replies.readline, b"")
    assert replies.readline() == b"\r\n"
    client.sendall(b"x")
    assert replies.readline() == b"HTTP/1.1 200 OK\r\n"


def test_the_health_check_is_answered_while_every_thread_is_busy(door):
    door.may_answer.clear()
    reader = door.connect(GET)
    until(lambda: any(one.has_thread for one in door.server.active_channels.values()))
    assert door.connect(b"GET /healthz HTTP/1.1\r\n\r\n").recv(99).startswith(b"HTTP/1.1 200")
    door.may_answer.set()
    assert reader.recv(99).startswith(b"HTTP/1.1 200")


def test_head_gets_no_body_that_the_client_would_take_for_the_next_reply(door):
    client = door.connect(b"HEAD /large HTTP/1.1\r\n\r\nGET / HTTP/1.0\r\n\r\n")
    with client.makefile("rb") as replies:
        head, page, content = replies.read().split(b"\r\n\r\n")
    assert b"Content-Length: %d" % DOWNLOAD_BYTES in head
    assert page.startswith(b"HTTP/1.0 200") and len(content) == 1
