"""The lock that a restore holds while it replaces the tables, which every process can see.

Nothing can be written to the database meanwhile, so the lock is no row. It is one of PostgreSQL's
advisory locks, or else the lock of an empty SQLite file in the data folder. Both kinds end with
their process, and any number of processes can look at them at once.
"""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager

from django.conf import settings
from django.db import connection

_KEY = "hashtext('deadheat restore')"


@contextmanager
def holding() -> Iterator[None]:
    """Hold the lock for the block, which must enclose the whole of the restore's transaction."""
    if connection.vendor == "postgresql":
        connection.cursor().execute(f"SELECT pg_advisory_lock({_KEY})")
        try:
            yield
        finally:
            connection.close()  # This frees the lock.
    else:
        with _lock_file(wait_seconds=30) as file:
            file.execute("BEGIN EXCLUSIVE")
            yield


def is_held() -> bool:
    """Return whether a restore is replacing the tables now. This never waits for it."""
    if connection.vendor == "postgresql":
        with connection.cursor() as cursor:
            cursor.execute(f"SELECT pg_try_advisory_xact_lock_shared({_KEY})")
            return not cursor.fetchone()[0]
    with _lock_file(wait_seconds=0) as file:
        try:
            file.execute("PRAGMA schema_version")
        except sqlite3.OperationalError as error:
            return error.sqlite_errorcode == sqlite3.SQLITE_BUSY
    return False


def _lock_file(wait_seconds: int) -> closing[sqlite3.Connection]:
    return closing(sqlite3.connect(settings.DATA_DIR / "restore.lock", timeout=wait_seconds))
