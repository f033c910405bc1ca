"""Reading a long binary field in pieces, as loading it the usual way copies all of it twice."""

import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from django.db import connection
from django.db.models import BinaryField, QuerySet
from django.db.models.expressions import RawSQL
from django.db.models.functions import Substr

_SQLITE_PIECE_BYTES = 1 << 20


def read(one_row: QuerySet[Any], field: str, start: int, size: int) -> Iterator[bytes]:
    """Yield `size` bytes of the field from `start` on, or nothing if the query finds no row.

    They are all from one moment. Take them without a pause, as that moment is held until the last.
    """
    if connection.vendor == "sqlite":  # Its SUBSTR would load the whole value.
        yield from _from_sqlite(one_row, field, start, size)
    else:
        part = Substr(field, start + 1, size, output_field=BinaryField())
        yield from one_row.values_list(part, flat=True)


@contextmanager
def opened_in_sqlite(one_row: QuerySet[Any], field: str) -> Iterator[sqlite3.Blob | None]:
    """Yield the field's value as an open file, or None if the query finds no row."""
    table = one_row.model._meta.db_table
    rowids = one_row.values_list(RawSQL(f"{table}.rowid", []), flat=True)
    rowid = rowids.first()
    if rowid is None:
        yield None
        return
    try:
        blob = connection.connection.blobopen(table, field, rowid, readonly=True)
    except sqlite3.OperationalError:
        if one_row.exists():
            raise
        yield None
        return
    with blob:
        # An open value holds the database still. Until then, another row could get that number.
        yield blob if rowids.first() == rowid else None


def _from_sqlite(one_row: QuerySet[Any], field: str, start: int, size: int) -> Iterator[bytes]:
    with opened_in_sqlite(one_row, field) as blob:
        if blob is None:
            return
        blob.seek(start)
        for done in range(0, size, _SQLITE_PIECE_BYTES):
            yield blob.read(min(_SQLITE_PIECE_BYTES, size - done))
