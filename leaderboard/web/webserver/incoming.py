"""One request as it arrives, and what the site is told of its arrival."""

import time
from contextlib import suppress
from datetime import datetime
from typing import Any

from django.utils import timezone
from waitress.parser import HTTPRequestParser
from waitress.task import WSGITask

from leaderboard.web.admission import BODY_ERROR
from leaderboard.web.body_limits import SMALL_BODY_BYTES
from leaderboard.web.middleware import RECEIVED_AT

CONNECTION = "deadheat.connection"


class IncomingRequest(HTTPRequestParser):  # type: ignore[misc]
    # This is when the last byte came. The request may wait for a free thread long after that.
    received_at: datetime
    admitted_bytes = SMALL_BODY_BYTES
    body_error: Exception | None = None

    def __init__(self, adjustments: Any) -> None:
        super().__init__(adjustments)
        self.started = time.time()

    @property
    def body_size(self) -> int:
        """Return the declared size, or as much of a chunked body as has come."""
        size: int = max(self.content_length, self.body_bytes_received)
        return size

    @property
    def needs_admission(self) -> bool:
        return not self.completed and self.body_size > self.admitted_bytes

    def received(self, data: bytes) -> Any:
        self.received_at = timezone.now()
        try:
            return super().received(data)
        except OSError as error:  # The temporary folder may be full.
            self.drop_body(error)
            return len(data)

    def drop_body(self, error: Exception) -> None:
        """End the request here and without its body, so that the site answers with the error."""
        self.close()
        self.body_rcv = None
        self.body_error = error
        self.completed = True
        self.headers["CONNECTION"] = "close"

    def close(self) -> None:
        with suppress(OSError):  # On a full disk, the file is closed although it cannot be flushed.
            super().close()


class SiteCall(WSGITask):  # type: ignore[misc]
    """The call of the site's application for one request."""

    def get_environment(self) -> Any:
        environment = super().get_environment()
        environment[RECEIVED_AT] = self.request.received_at
        environment[CONNECTION] = self.channel
        if self.request.body_error:
            environment[BODY_ERROR] = self.request.body_error
        return environment

    def service(self) -> None:
        super().service()
        if self.request.body_error:
            # The client is left to close. If we did so while it sends, it would see a reset
            # connection in the place of the reply.
            self.channel.is_discarding = True
            self.close_on_finish = False
