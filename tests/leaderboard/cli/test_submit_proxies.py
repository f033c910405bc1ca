"""`deadheat submit` under proxy settings. The site and every proxy are servers on loopback."""

import json
import os
import socket
import threading
from contextlib import ExitStack
from http.server import BaseHTTPRequestHandler
from socketserver import StreamRequestHandler, TCPServer

import httpx
import pytest

from leaderboard.cli import connection
from tests.leaderboard.cli.offline.running import run


class SiteHandler(BaseHTTPRequestHandler):
    """Accepts any file. As a proxy it answers in the site's place, and passes nothing on."""

    def do_POST(self):
        self.rfile.read(int(self.headers["Content-Length"]))
        self.server.reached.append(self.server.name)
        body = json.dumps({"warnings": [], "segments": 1}).encode()
        self.send_response(200)
        self.send_header("Content-Length", len(body))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass


class SocksHandler(SiteHandler):
    def handle(self):
        self.connection.recv(100)
        self.wfile.write(b"\x05\x00")  # No login is needed.
        self.connection.recv(100)
        self.wfile.write(b"\x05\x00\x00\x01" + bytes(6))  # The connection is made.
        super().handle()


class NoSocksHandler(StreamRequestHandler):
    def handle(self):
        self.connection.recv(100)
        self.wfile.write(b"HTTP/1.0 400 Bad Request\r\n\r\n")


HANDLERS = {"site": SiteHandler, "http": SiteHandler, "socks": SocksHandler, "odd": NoSocksHandler}


@pytest.fixture(scope="module")
def servers():
    """Yield the port of each server, and the names of those that a request has reached."""
    ports, reached = {}, []
    with ExitStack() as stack:
        for name, handler in HANDLERS.items():
            server = stack.enter_context(TCPServer(("127.0.0.1", 0), handler))
            server.name, server.reached, ports[name] = name, reached, server.server_address[1]
            threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
            stack.callback(server.shutdown)
        refusing = stack.enter_context(socket.socket())
        refusing.bind(("127.0.0.1", 0))
        yield ports | {"closed": refusing.getsockname()[1]}, reached


@pytest.fixture
def submit(servers, monkeypatch):
    ports, reached = servers
    for name in list(os.environ):
        if name.lower().endswith("_proxy"):
            monkeypatch.delenv(name)

    def submit(settings, url="http://127.0.0.1:{site}"):
        reached.clear()
        for setting in settings.split():
            monkeypatch.setenv(*setting.format(**ports).split("=", 1))
        target = ["--url", url.format(**ports), "--token", "t", "--task", "a", "--test-set", "b"]
        return run("submit", *target, "--check", "-", stdin="a line\n"), reached

    return submit


@pytest.mark.parametrize(
    ("settings", "server"),
    [
        ("", "site"),
        ("ALL_PROXY=socks5://127.0.0.1:{socks}", "socks"),
        ("all_proxy=socks5h://127.0.0.1:{socks}", "socks"),
        ("HTTP_PROXY=127.0.0.1:{http}", "http"),
        ("NO_PROXY=[::1]", "site"),
        ("NO_PROXY=[::1],fe80::/10,[,a:b,é HTTP_PROXY=http://127.0.0.1:{http}", "http"),
        ("NO_PROXY=[::1],127.0.0.1 ALL_PROXY=socks5://127.0.0.1:{socks}", "site"),
        # A setting that does not apply to the site does no harm.
        ("HTTP_PROXY=http://127.0.0.1:{http} ALL_PROXY=socks://127.0.0.1:{socks}", "http"),
        ("HTTPS_PROXY=ftp://127.0.0.1:{closed}", "site"),
    ],
)
def test_the_request_goes_where_the_settings_say(submit, settings, server):
    result, reached = submit(settings)
    assert (result.stdout, reached) == ("The file fits: 1 segments.\n", [server])


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ("ALL_PROXY=socks4://ada:secret@127.0.0.1:{socks}", "ALL_PROXY is not"),
        ("HTTP_PROXY=http://ada:secret@127.0.0.1:port", "HTTP_PROXY is not"),
        ("HTTP_PROXY=http://ada:secret/@127.0.0.1:{http}", "HTTP_PROXY is not"),
        ("HTTP_PROXY=http://", "HTTP_PROXY is not"),
        ("ALL_PROXY=socks5://ada:secret@127.0.0.1:{closed}", "through the proxy in ALL_PROXY"),
        ("ALL_PROXY=socks5://127.0.0.1:{odd}", "through the proxy in ALL_PROXY"),
        ("HTTP_PROXY=http://127.0.0.1:{closed}", "through the proxy in HTTP_PROXY"),
        ("SSL_CERT_FILE=no-such-file.pem", "SSL_CERT_FILE"),
    ],
)
def test_a_setting_that_cannot_work_is_named_in_one_line(submit, settings, cause):
    result, reached = submit(settings)
    [line] = result.stderr.splitlines()
    assert result.exit_code == 1 and cause in line and "secret" not in line and not reached


def test_an_address_that_is_none_is_refused_in_one_line(submit):
    result, _ = submit("", url="http://127.0.0.1:port")
    [line] = result.stderr.splitlines()
    assert result.exit_code == 1 and "--url" in line


@pytest.mark.parametrize(
    ("url", "entry", "is_exempt"),
    [
        ("http://[::1]:8000", "[::1]", True),
        ("http://[::1]:8000", "::1", True),
        ("http://[::1]:8000", "[::1]:8000", True),
        ("http://[::1]:8000", "[::1]:9000", False),
        ("http://[::1]:8000", "127.0.0.0/8", False),
        ("http://127.0.0.5", "127.0.0.0/8", True),
        ("https://board.example.org", "*", True),
        ("https://board.example.org", "Example.org", True),
        ("https://board.example.org", ".example.org", True),
        ("https://board.example.org", "*.example.org", True),
        ("https://board.example.org", "board.example.org:443", True),
        ("https://board.example.org", "https://board.example.org", True),
        ("https://board.example.org", "http://board.example.org", False),
        ("https://board.example.org", "ample.org", False),
        ("https://board.example.org", "", False),
        ("https://example.org", ".example.org", False),
    ],
)
def test_which_sites_an_entry_of_no_proxy_covers(url, entry, is_exempt):
    """This only compares text, and connects to nothing."""
    assert connection.is_exempt(httpx.URL(url), entry) == is_exempt
