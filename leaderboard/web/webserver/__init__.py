"""Waitress, set up for this site.

incoming       one request as it arrives: when it came, and how much of its body may be kept
connections    one client's connection: when it is read from, and when it has been quiet too long
streams        replies that are written while they are sent: their threads, and their limit
health_checks  the thread that answers /healthz, however busy the others are
server         all the connections: the loop that serves them, and making room for new ones
"""

import gc
import logging
import socket
import sys

from django.conf import settings
from django.urls import resolve
from waitress.adjustments import Adjustments

from leaderboard.web.webserver.server import SiteServer
from leaderboard.wsgi import application

MOST_CONNECTIONS = 4000
# A thread gives way at each query, and then waits this long for each one that is busy. Python's
# own 5 ms would make a short request take seconds beside a few long ones.
SWITCH_SECONDS = 0.001

logger = logging.getLogger(__name__)


def create(listener: socket.socket) -> SiteServer:
    """Return a server for the site on a socket that already listens. Its `run` starts it."""
    _shorten_pauses()
    adjustments = Adjustments(
        threads=8,
        connection_limit=_connection_limit(),
        max_request_body_size=sys.maxsize,  # Each route has a limit of its own.
        # An upload of the usual size never touches the disk.
        inbuf_overflow=4 << 20,
        recv_bytes=64 << 10,
        clear_untrusted_proxy_headers=not settings.PROXIES,
        ident="deadheat",
    )
    return SiteServer(application, listener, adjustments)


def _shorten_pauses() -> None:
    """Keep one thread's work from holding up the others for long."""
    sys.setswitchinterval(SWITCH_SECONDS)
    # A full collection stops every thread. It need not look through the site's code each time.
    resolve("/")  # This imports every page.
    gc.collect()
    gc.freeze()


def _connection_limit() -> int:
    """Raise the soft limit on open files, which is often 1,024, and return how many clients fit."""
    if sys.platform == "win32":
        return 500  # There, select() takes 512 sockets at most.
    import resource

    wanted = 2 * MOST_CONNECTIONS  # An upload or a download has a file beside its socket.
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    files = wanted if hard == resource.RLIM_INFINITY else min(wanted, hard)
    if soft != resource.RLIM_INFINITY and soft < files:
        resource.setrlimit(resource.RLIMIT_NOFILE, (files, hard))
    connections = min(MOST_CONNECTIONS, files * 3 // 4)
    if connections < MOST_CONNECTIONS:
        logger.warning(
            "The hard limit of %d open files leaves room for %d connections. Raise it to %d.",
            hard,
            connections,
            wanted,
        )
    return connections
