"""Settings of Python's garbage collector that make a process start and end sooner."""

import atexit
import gc

from django.conf import settings
from django.db import connections

# Python's default of 700 has it walk the modules again and again while they load.
_NEW_OBJECTS_BETWEEN_COLLECTIONS = 10_000


def tune() -> None:
    """Collect less often, and not at all at the exit, when the system takes the memory back."""
    gc.set_threshold(_NEW_OBJECTS_BETWEEN_COLLECTIONS)
    atexit.register(_skip_last_collection)


def _skip_last_collection() -> None:
    if settings.configured:
        # That collection would have closed them, which moves SQLite's log into the database.
        connections.close_all()
    gc.freeze()
