"""Copies of a campaign, which are much faster to put back than a campaign is to play again."""

from copy import deepcopy

from django.db import connection
from django.test import Client


class Snapshot:
    """All that the database holds now, and the `Campaign` that goes with it."""

    def __init__(self, campaign):
        self._last_restored = None
        self.attributes = deepcopy(vars(campaign) | {"_clients": {}})
        self.cookies = {name: deepcopy(one.cookies) for name, one in campaign._clients.items()}
        # The last table holds the next ids.
        tables = [*connection.introspection.table_names(), "sqlite_sequence"]
        with connection.cursor() as cursor:
            self.rows = {
                name: cursor.execute(f"SELECT * FROM {name}").fetchall() for name in tables
            }

    def restore(self, into):
        """Put the rows back into the database and the rest into a campaign, and return that."""
        with connection.cursor() as cursor:
            for table, rows in self.rows.items():
                cursor.execute(f"DELETE FROM {table}")
                if rows:
                    marks = ", ".join(["%s"] * len(rows[0]))
                    cursor.executemany(f"INSERT INTO {table} VALUES ({marks})", rows)
        vars(into).update(deepcopy(self.attributes))
        for name, cookies in self.cookies.items():
            into._clients[name] = Client()
            into._clients[name].cookies = deepcopy(cookies)
        self._last_restored = (into, _rows_written())
        return into

    def is_unchanged_in(self, campaign):
        """Return whether the campaign was restored from here, and nothing was stored since."""
        return self._last_restored == (campaign, _rows_written())


def _rows_written():
    return connection.connection.total_changes
