"""Whether anything at all has been stored since an earlier look, by any process."""

import sqlite3
import threading
import time
from collections.abc import Hashable
from functools import cache

from django.db import connection

# A query that uses the database's clock can get another answer although nothing was stored. So a
# revision lasts this long at most. Such a query tells whether the workers are alive.
SECONDS = 2

_onlooker_lock = threading.Lock()


def current() -> Hashable | None:
    """Return a value that is another after each commit.

    Inside a transaction there is none, as its own changes would not show in it.
    """
    if connection.in_atomic_block:
        return None
    commits = _of_postgresql() if connection.vendor == "postgresql" else _of_sqlite()
    return commits, time.monotonic() // SECONDS


def _of_postgresql() -> Hashable:
    """Return the snapshot, which says exactly which transactions have ended."""
    with connection.cursor() as cursor:
        cursor.execute("SELECT pg_current_snapshot()::text")
        snapshot: Hashable = cursor.fetchone()
    return snapshot


def _of_sqlite() -> Hashable:
    with _onlooker_lock, connection.wrap_database_errors:
        onlooker = _onlooker(connection.settings_dict["NAME"])
        [data_version] = onlooker.execute("PRAGMA data_version").fetchall()
    return tuple(data_version)


@cache
def _onlooker(database: Hashable) -> sqlite3.Connection:
    """Return a connection that never writes, as SQLite tells only of other connections' commits.

    All threads use this one, since the numbers of two connections cannot be compared.
    """
    onlooker: sqlite3.Connection = connection.get_new_connection(connection.get_connection_params())
    return onlooker
