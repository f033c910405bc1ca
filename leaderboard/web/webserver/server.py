"""All the connections: the loop that serves them, and making room for new ones."""

import selectors
import socket
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from operator import attrgetter
from typing import Any

from waitress import wasyncore
from waitress.server import TcpWSGIServer

from leaderboard.web.webserver.connections import ClientConnection
from leaderboard.web.webserver.health_checks import HealthCheckThread
from leaderboard.web.webserver.streams import Streams

SWEEP_SECONDS = 1.0


class SiteServer(TcpWSGIServer):  # type: ignore[misc]
    """Waitress's server, with a loop in which a connection costs nothing while it is quiet.

    Waitress's own loop asks every connection in every turn what it waits for. This one tells the
    system's selector once, and asks again only after an event or while a thread is at work for it.
    """

    channel_class = ClientConnection
    accepting: bool

    def __init__(self, application: Any, listener: socket.socket, adjustments: Any) -> None:
        # The body is not read until these threads have decided on it. If they were the threads that
        # serve pages, a queue of readers could make an upload late.
        self.admission_threads = ThreadPoolExecutor(4, "admission")
        self._health_check_thread = HealthCheckThread()
        self._selector = selectors.DefaultSelector()
        self._watched: dict[wasyncore.dispatcher, int] = {}  # The events that each waits for.
        self._unsettled: set[wasyncore.dispatcher] = set()  # These may wait for other events now.
        self._is_full = False
        self._streams = Streams(application, adjustments.threads)
        super().__init__(
            self._streams,
            dispatcher=self._streams.threads,
            _sock=listener,
            adj=adjustments,
            bind_socket=False,
            sockinfo=(listener.family, listener.type, listener.proto, listener.getsockname()),
        )

    def run(self) -> None:
        """Serve until the server is closed, or the process is interrupted."""
        self.loop_thread = threading.current_thread()
        self._unsettled.add(self.trigger)
        next_sweep = 0.0
        try:
            while self.accepting:
                if time.monotonic() >= next_sweep:
                    self._sweep()
                    next_sweep = time.monotonic() + SWEEP_SECONDS
                self._update_selector()
                for key, events in self._selector.select(SWEEP_SECONDS):
                    self._handle(key.data, events)
        finally:
            self.accepting = False  # From now on, streams leave the number of threads alone.
            self.admission_threads.shutdown(wait=False, cancel_futures=True)
            for connection in self._connections():
                # Without this loop, such a thread would wait for ever.
                if connection.waits_for_reader or self._streams.sends_to(connection):
                    connection.handle_close()
            self.task_dispatcher.shutdown()
            self._health_check_thread.shutdown()

    def add_task(self, connection: ClientConnection) -> None:
        """Have a thread answer the connection's next request."""
        own = self._health_check_thread
        (own if own.serves(connection) else self.task_dispatcher).add_task(connection)

    def look_at(self, connection: ClientConnection) -> None:
        """Have the next turn ask the connection what it waits for. Any thread may call this."""
        self._unsettled.add(connection)

    def forget(self, connection: ClientConnection) -> None:
        """Stop watching a connection that is about to close, as its number will be used again."""
        self._watch(connection, 0)

    def _update_selector(self) -> None:
        # Each one leaves the set before it is asked, so that no thread's call of `look_at` is lost.
        for dispatcher in list(self._unsettled):
            self._unsettled.discard(dispatcher)
            if isinstance(dispatcher, ClientConnection) and dispatcher.is_being_answered:
                self._unsettled.add(dispatcher)
            reading = selectors.EVENT_READ if dispatcher.readable() else 0
            writing = selectors.EVENT_WRITE if dispatcher.writable() else 0
            self._watch(dispatcher, reading | writing)

    def _watch(self, dispatcher: wasyncore.dispatcher, events: int) -> None:
        watched = self._watched.get(dispatcher, 0)
        if events == watched or dispatcher.socket is None:
            return
        if watched:
            self._selector.unregister(dispatcher.socket)
            del self._watched[dispatcher]
        if events:
            self._selector.register(dispatcher.socket, events, dispatcher)
            self._watched[dispatcher] = events

    def _sweep(self) -> None:
        """Close the connections that have been quiet for too long, and listen again if full."""
        now = time.time()
        for connection in self._connections():
            if self._streams.sends_to(connection):  # It may lose its place if it seems quiet.
                connection.try_to_send()
            connection.close_if_quiet(now)
        self._is_full = False
        self._unsettled.add(self)

    def _handle(self, dispatcher: wasyncore.dispatcher, events: int) -> None:
        self._unsettled.add(dispatcher)
        # An earlier event of this turn may have closed the socket.
        if events & selectors.EVENT_READ and dispatcher.socket is not None:
            wasyncore.read(dispatcher)
        if events & selectors.EVENT_WRITE and dispatcher.socket is not None:
            wasyncore.write(dispatcher)

    def readable(self) -> bool:
        return not self._is_full

    def handle_accept(self) -> None:
        if len(self.active_channels) >= self.adj.connection_limit:
            self._make_room()
        self._is_full = len(self.active_channels) >= self.adj.connection_limit
        if not self._is_full:
            super().handle_accept()

    def _make_room(self) -> None:
        """Close the hundredth of the connections that is missed least.

        They are the longest quiet of whichever kind fills the server. So a crowd of idle readers
        does not displace a slow upload, nor a crowd of stalled uploads a client that has just come.
        """
        waiting = [one for one in self._connections() if not one.waits_for_site]
        idle = [one for one in waiting if not one.is_transferring]
        transferring = [one for one in waiting if one.is_transferring]
        crowd = idle if len(idle) >= len(transferring) else transferring
        crowd.sort(key=attrgetter("quiet_since"))
        for connection in crowd[: 1 + self.adj.connection_limit // 100]:
            connection.handle_close()

    def _connections(self) -> list[ClientConnection]:
        return list(self.active_channels.values())
