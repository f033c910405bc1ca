"""Replies that are written while they are sent, and so last as long as their readers take."""

import copy
import sys
import threading
import time
from collections.abc import Callable, Iterator
from typing import Any

from django.db import connections
from django.http import FileResponse
from waitress.task import ThreadedTaskDispatcher

from leaderboard.web.webserver.connections import ClientConnection
from leaderboard.web.webserver.incoming import CONNECTION

MOST_STREAMS = 32
# When there are that many, one whose reader has taken nothing for this long gives way to a new one.
STALLED_SECONDS = 5
# A stream runs this far ahead of its reader. Waitress would put a megabyte into a temporary file.
AHEAD_BYTES = 256 << 10

_BUSY = b'{"detail": "Too many large downloads are under way. Try again in a few seconds."}'
_BUSY_HEADERS = [
    ("Content-Type", "application/json"),
    ("Content-Length", str(len(_BUSY))),
    ("Retry-After", "5"),
]

# Python runs one thread at a time anyway. As streams take turns, however many there are, they slow
# other requests down as much as one does, and need one connection to the database between them.
_turn = threading.Lock()


class RequestThreads(ThreadedTaskDispatcher):  # type: ignore[misc]
    """Waitress's pool, in which a thread that ends leaves no connection to the database open."""

    def handler_thread(self, thread_no: int) -> None:
        super().handler_thread(thread_no)
        connections.close_all()


class Streams:
    """The site's application, with a further thread for as long as each of its streams lasts.

    So slow readers never take up the threads that serve pages.
    """

    def __init__(self, site: Callable[..., Any], thread_count: int) -> None:
        self._site = site
        self._thread_count = thread_count
        self._readers: set[ClientConnection] = set()
        self._lock = threading.Lock()
        self.threads = RequestThreads()
        self.threads.set_thread_count(thread_count)

    def __call__(self, environment: dict[str, Any], start_response: Callable[..., Any]) -> Any:
        reply = self._site(environment, start_response)
        if environment["REQUEST_METHOD"] == "HEAD":  # Waitress would send the body all the same.
            reply.close()
            return []
        # Django also calls a file's reply streaming, even a 304 for a style sheet.
        if isinstance(reply, FileResponse) or not getattr(reply, "streaming", False):
            return reply
        reader = environment[CONNECTION]
        try:
            self._admit(reader)
        except _FullError:
            reply.close()
            start_response("503 Service Unavailable", _BUSY_HEADERS, sys.exc_info())
            return [_BUSY]
        connections.close_all()  # The database has no room for as many as there may be streams.
        return _Stream(reply, reader, self._release)

    def sends_to(self, reader: ClientConnection) -> bool:
        return reader in self._readers

    def _admit(self, reader: ClientConnection) -> None:
        with self._lock:
            if len(self._readers) >= MOST_STREAMS:
                self._drop_the_slowest()
            self._readers.add(reader)
            self._adjust_threads(reader)

    def _drop_the_slowest(self) -> None:
        waited_for = [one for one in self._readers if one.waits_for_reader]
        slowest = min(waited_for, key=lambda one: one.quiet_since, default=None)
        if slowest is None or time.time() - slowest.quiet_since < STALLED_SECONDS:
            raise _FullError
        self._readers.remove(slowest)
        slowest.server.trigger.pull_trigger(slowest.handle_close)

    def _release(self, reader: ClientConnection) -> None:
        with self._lock:
            self._readers.discard(reader)
            self._adjust_threads(reader)

    def _adjust_threads(self, reader: ClientConnection) -> None:
        if reader.server.accepting:
            self.threads.set_thread_count(self._thread_count + len(self._readers))


class _FullError(Exception):
    """There are as many streams as there may be, and each has a reader that keeps up."""


class _Stream:
    """A reply that waits for its reader whenever it is `AHEAD_BYTES` ahead."""

    def __init__(
        self, reply: Any, reader: ClientConnection, release: Callable[[ClientConnection], None]
    ) -> None:
        self._reply = reply
        self._reader = reader
        self._release = release
        reader.adj = copy.copy(reader.server.adj)
        reader.adj.outbuf_high_watermark = AHEAD_BYTES

    def __iter__(self) -> Iterator[bytes]:
        # HTTP/1.0, which many proxies speak, has no other way to tell that a reply was cut short.
        self._reader.reset_when_closed(True)
        pieces = iter(self._reply)
        while (piece := _next_in_turn(pieces)) is not None:
            for start in range(0, len(piece), AHEAD_BYTES):
                yield piece[start : start + AHEAD_BYTES]
        self._reader.reset_when_closed(False)

    def close(self) -> None:
        self._reader.adj = self._reader.server.adj
        self._release(self._reader)
        self._reply.close()


def _next_in_turn(pieces: Iterator[bytes]) -> bytes | None:
    with _turn:
        try:
            return next(pieces, None)
        finally:
            connections.close_all()
