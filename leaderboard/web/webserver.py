"""Waitress, set up for this site."""

import socket
from datetime import datetime
from typing import Any

import waitress
from django.conf import settings
from django.utils import timezone
from waitress.channel import HTTPChannel
from waitress.parser import HTTPRequestParser
from waitress.task import WSGITask

from leaderboard.web.middleware import RECEIVED_AT
from leaderboard.wsgi import application

# A file this many times past the site's own limit still gets a page, and not a reset connection.
_BODY_MARGIN = 4


class _TimingParser(HTTPRequestParser):  # type: ignore[misc]
    """Notes when a request's last byte came. It may wait for a free thread long after that."""

    received_at: datetime

    def received(self, data: bytes) -> Any:
        self.received_at = timezone.now()
        return super().received(data)


class _TimedRequest(WSGITask):  # type: ignore[misc]
    def get_environment(self) -> Any:
        environment = super().get_environment()
        environment[RECEIVED_AT] = self.request.received_at
        return environment


class _TimingChannel(HTTPChannel):  # type: ignore[misc]
    parser_class = _TimingParser
    task_class = _TimedRequest


def create(listener: socket.socket) -> Any:
    """Return a server for the site on a socket that already listens. Its `run` starts it."""
    largest = max(settings.LIMITS.corpus_bytes, settings.LIMITS.upload_bytes)
    server = waitress.create_server(
        application,
        sockets=[listener],
        threads=8,
        connection_limit=500,
        asyncore_use_poll=True,
        max_request_body_size=max(_BODY_MARGIN * largest, 1 << 30),
        # An upload of the usual size never touches the disk, so it gets a page when that is full.
        inbuf_overflow=4 << 20,
        clear_untrusted_proxy_headers=not settings.PROXIES,
        ident="deadheat",
    )
    server.channel_class = _TimingChannel
    return server
