"""Lets a command that is told to stop remove its unfinished files, as it does after Ctrl-C."""

import signal
import sys
import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

# SIGHUP comes when the terminal closes. Windows has no such signal.
_STOPS = [signal.SIGTERM] if sys.platform == "win32" else [signal.SIGTERM, signal.SIGHUP]


@contextmanager
def unwinding_when_stopped() -> Iterator[None]:
    """Raise SystemExit at a signal that would end the process without any `finally` or `with`."""
    if threading.current_thread() is not threading.main_thread():
        yield  # Only the main thread of a program can handle signals.
        return
    with ExitStack() as undo:
        for number in _STOPS:
            if signal.getsignal(number) == signal.SIG_DFL:  # Under nohup, SIGHUP stays ignored.
                signal.signal(number, _exit)
                undo.callback(signal.signal, number, signal.SIG_DFL)
        yield


def _exit(number: int, frame: object) -> None:
    sys.exit(128 + number)  # A shell reports this status for a process that the signal ended.
