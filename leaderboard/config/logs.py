"""Keeps references and tokens out of the logs."""

import logging
import re
import traceback
from typing import Any

from django.core.exceptions import ImproperlyConfigured
from django.db import OperationalError

_SECRETS = re.compile(
    r"(/(?:setup|join|invitations|rate|confirm-email|reset/key)/)[^/\s]+|(\bdh_)[\w-]{20,}"
)
# These speak of the machine. Any other message may quote the text that was being handled.
_SAFE = (OSError, OperationalError, ImportError, ImproperlyConfigured, MemoryError)


class RedactingFormatter(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        record.exc_text = None  # Another formatter may have left its own.
        return _SECRETS.sub(r"\1\2…", super().format(record))

    def formatException(self, ei: Any) -> str:
        """Write the error and its causes, earliest first, without messages that may quote text."""
        chain: list[BaseException] = []
        error = ei[1]
        while error is not None and error not in chain:
            chain.append(error)
            error = error.__cause__ or error.__context__
        return "\nwhich led to:\n".join(map(_without_data, reversed(chain)))


def _without_data(error: BaseException) -> str:
    frames = "".join(traceback.format_tb(error.__traceback__))
    message = f": {error}" if isinstance(error, _SAFE) else " (its message is left out)"
    return f"Traceback (most recent call last):\n{frames}{type(error).__name__}{message}"
