"""Reading a long binary field in pieces, as loading it the usual way copies all of it twice."""

import sqlite3
from collections.abc import Iterator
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


def _from_sqlite(one_row: QuerySet[Any], field: str, start: int, size: int) -> Iterator[bytes]:
    rowids = one_row.values_list(RawSQL("rowid", []), flat=True)
    rowid = rowids.first()
    if rowid is None:
        return
    table = one_row.model._meta.db_table
    try:
        blob = connection.connection.blobopen(table, field, rowid, readonly=True)
    except sqlite3.OperationalError:
        if one_row.exists():
            raise
        return
    with blob:
        # While it is open, queries see the database as it does.
        if rowids.first() == rowid:
            blob.seek(start)
            for done in range(0, size, _SQLITE_PIECE_BYTES):
                yield blob.read(min(_SQLITE_PIECE_BYTES, size - done))
