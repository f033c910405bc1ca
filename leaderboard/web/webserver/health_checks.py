"""A thread for the health check alone."""

from waitress.task import ThreadedTaskDispatcher

from leaderboard.web.webserver.connections import ClientConnection


class HealthCheckThread(ThreadedTaskDispatcher):  # type: ignore[misc]
    """Behind a crowd of long downloads, a site that is only busy would be taken for dead."""

    def __init__(self) -> None:
        super().__init__()
        self.set_thread_count(1)

    @staticmethod
    def serves(connection: ClientConnection) -> bool:
        """Return whether the connection's next request is the health check."""
        return getattr(connection.requests[0], "path", "") == "/healthz"
