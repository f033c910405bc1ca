"""One client's connection: when it is read from, and when it has been quiet for too long."""

import socket
import struct
import sys
import threading
import time
from concurrent.futures import Future
from contextlib import suppress
from functools import partial
from typing import Any

from django.core.handlers.wsgi import WSGIRequest
from django.db import close_old_connections
from waitress.channel import HTTPChannel

from leaderboard.web import body_limits
from leaderboard.web.webserver.incoming import IncomingRequest, SiteCall

# A client has this long to begin a request, and this long again to finish its headers.
IDLE_SECONDS = 15
# An upload or a download may take any time, as long as it never stands still for this long.
STALL_SECONDS = 120
# A browser shows a reply only once it has sent its whole file. So this much of a refused body is
# still read, and thrown away.
MOST_DISCARDED_BYTES = 10**9


class ClientConnection(HTTPChannel):  # type: ignore[misc]
    """Waitress's channel, which asks the site before it reads more than a small body.

    `request` is the request that is arriving, and `requests` are those that threads have to answer.
    """

    parser_class = IncomingRequest
    task_class = SiteCall

    request: IncomingRequest | None
    awaits_admission = False
    has_thread = False  # Whether a thread has taken up what was last read.
    is_sending = False
    is_discarding = False
    discarded_bytes = 0

    @property
    def waits_for_site(self) -> bool:
        """Return whether the next step is up to one of our threads, and not to the client."""
        return (bool(self.requests) and not self.waits_for_reader) or self.awaits_admission

    @property
    def waits_for_reader(self) -> bool:
        """Return whether so much of a reply is unsent that its thread may write no more."""
        return bool(self.total_outbufs_len > self.adj.outbuf_high_watermark)

    @property
    def is_being_answered(self) -> bool:
        return self.has_thread and bool(self.requests)

    @property
    def is_transferring(self) -> bool:
        """Return whether a body is on its way in, or a reply on its way out."""
        is_uploading = self.request is not None and self.request.headers_finished
        return is_uploading or bool(self.total_outbufs_len)

    @property
    def quiet_since(self) -> float:
        """Return when the client last made progress. Headers that trickle in are no progress."""
        if self.request is not None and not self.is_transferring:
            return self.request.started
        last_activity: float = self.last_activity
        return last_activity

    def close_if_quiet(self, now: float) -> None:
        if self.waits_for_site or not self._is_overdue(now):
            return
        self.try_to_send()
        if self._is_overdue(now):
            self.handle_close()

    def try_to_send(self) -> None:
        """Find out whether the client is still reading.

        A socket counts as writable only once much of its buffer is free, which can take a slow
        reader longer than we wait. It takes a few more bytes well before that.
        """
        if self.total_outbufs_len:
            self.handle_write()
            self.server.look_at(self)

    def _is_overdue(self, now: float) -> bool:
        return now - self.quiet_since > (STALL_SECONDS if self.is_transferring else IDLE_SECONDS)

    def reset_when_closed(self, resets: bool) -> None:
        """Choose whether the client is to see a closing as an error, and not as the reply's end."""
        linger = struct.pack("HH" if sys.platform == "win32" else "ii", resets, 0)
        with self.outbuf_lock, suppress(OSError):  # The client may have gone.
            if self.connected:
                self.socket.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, linger)

    def readable(self) -> bool:
        return not self.awaits_admission and super().readable()

    def writable(self) -> bool:
        """Return whether the loop has something to send, which it has not while a thread sends it.

        The loop would spin until that thread was done, and keep it from its turn to run Python.
        The thread wakes the loop if it leaves anything unsent.
        """
        return not self.is_sending and bool(super().writable())

    def send(self, data: bytes, do_close: bool = True) -> int:
        self.is_sending = True
        try:
            sent: int = super().send(data, do_close)
            return sent
        finally:
            self.is_sending = False

    def _flush_some(self, do_close: bool = True) -> bool:
        """Send what the socket takes, but never in two threads at once.

        Waitress's loop takes no lock once `requests` is empty. The thread that emptied it may then
        still be sending `100 Continue` for the next request, which would go out twice.
        """
        with self.outbuf_lock:
            return bool(super()._flush_some(do_close))

    def received(self, data: bytes) -> None:
        if self.is_discarding:
            self.discarded_bytes += len(data)
            if self.discarded_bytes > MOST_DISCARDED_BYTES:
                self.handle_close()
            return
        self.has_thread = False
        super().received(data)
        if self.request is not None and self.request.needs_admission:
            self._ask_for_admission(self.request)

    def send_continue(self) -> None:
        """Answer `Expect: 100-continue`, but only if there is a body that we are ready to read."""
        if self.request and not (self.request.completed or self.request.needs_admission):
            super().send_continue()
            self.server.look_at(self)  # The line may not have gone out whole.

    def service(self) -> None:
        """Answer the first of `requests`. Waitress calls this in one of its threads."""
        self.has_thread = True
        self.server.look_at(self)
        super().service()

    def add_channel(self, map: Any = None) -> None:
        super().add_channel(map)
        self.server.look_at(self)

    def handle_close(self) -> None:
        if threading.current_thread() is not self.server.loop_thread:
            self.will_close = True  # Only the loop may touch the selector.
            self.server.look_at(self)
            return
        self.server.forget(self)
        if self.request is not None:
            self.request.close()  # This frees the temporary file of an unfinished upload.
        super().handle_close()

    def _ask_for_admission(self, request: IncomingRequest) -> None:
        """Stop reading until another thread has decided, so that the loop waits for no database."""
        self.awaits_admission = True
        environment = SiteCall(self, request).get_environment()
        decision = self.server.admission_threads.submit(_admit, environment, request.body_size)
        in_the_loop = partial(self._act_on, decision, request)
        decision.add_done_callback(lambda _: self.server.trigger.pull_trigger(in_the_loop))

    def _act_on(self, decision: Future[int], request: IncomingRequest) -> None:
        """Go on reading the body, or have the site answer without it."""
        self.awaits_admission = False
        self.last_activity = time.time()
        self.server.look_at(self)
        with self.requests_lock:
            if not self.connected or self.close_when_flushed:
                return
            # A reply to an earlier request goes first. Waitress takes it from there afterwards.
            is_next = not self.requests
            try:
                request.admitted_bytes = decision.result()
            except Exception as error:
                request.drop_body(error)
                self.request = None
                self.requests.append(request)
                if is_next:
                    self.server.add_task(self)
            else:
                if is_next and request.expect_continue:
                    self.send_continue()


def _admit(environment: dict[str, Any], size: int) -> int:
    close_old_connections()  # Django does this for a request, but this thread serves none.
    return body_limits.admit(WSGIRequest(environment), size)
