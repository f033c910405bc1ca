"""Reading one long text from the database piece by piece, such as an output.

Loaded whole, a text can take five times its size in memory, and no other thread runs while Python
decodes it.
"""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from django.db import connection
from django.db.models import QuerySet

from leaderboard.models import blobs

PIECE_BYTES = 1 << 18
# This matches the whole strings at the start of a JSON list, or of the rest of one.
_WHOLE_STRINGS = re.compile(rb'(?:[\[,\s]++"(?:[^"\\]++|\\.)*+")*+')


def read_pieces(row: QuerySet[Any], column: str) -> Iterator[bytes]:
    """Yield the UTF-8 of a text column in the one row of a queryset, as it is at one moment."""
    if connection.vendor == "sqlite":
        return _from_sqlite(row, column)
    return _from_postgresql(row, column)


@dataclass(frozen=True)
class StoredStrings:
    """The list of strings in one row's `LongJSONField`. Each loop over it reads it again."""

    row: QuerySet[Any]
    column: str

    def __iter__(self) -> Iterator[str]:
        unread = b""
        for piece in read_pieces(self.row, self.column):
            unread += piece
            match = _WHOLE_STRINGS.match(unread)
            whole, unread = (match[0], unread[match.end() :]) if match else (b"", unread)
            yield from json.loads(b"[%b]" % whole.lstrip(b"[, \n"))


def _from_sqlite(row: QuerySet[Any], column: str) -> Iterator[bytes]:
    """Open the value as a file, as each call of SQLite's SUBSTR would load all of it."""
    with blobs.opened_in_sqlite(row, column) as value:
        if value is None:
            raise row.model.DoesNotExist
        while piece := value.read(PIECE_BYTES):
            yield piece


def _from_postgresql(row: QuerySet[Any], column: str) -> Iterator[bytes]:
    select, params = row.values_list(column).query.sql_with_params()
    # OFFSET 0 has the text converted once, and not once for each piece.
    in_pieces = f"""
        SELECT substring(bytes FROM start FOR {PIECE_BYTES})
        FROM (SELECT convert_to(text, 'UTF8') AS bytes FROM ({select}) AS found (text) OFFSET 0)
            AS converted,
            generate_series(1, greatest(1, length(bytes)), {PIECE_BYTES}) AS start
        ORDER BY start
    """
    with connection.chunked_cursor() as cursor:
        cursor.execute(in_pieces, params)
        found = cursor.fetchone()
        if found is None:
            raise row.model.DoesNotExist
        while found:
            yield bytes(found[0])
            found = cursor.fetchone()
