"""Making changes to one task, test set or team happen one after another."""

from typing import TypeVar

from django.db.models import Model

Row = TypeVar("Row", bound=Model)


def lock(row: Row) -> Row:
    """Lock the row until the transaction ends, and return a fresh copy of it.

    Others stay free to add rows that point to it. SQLite has no row locks, and needs none, as
    there every transaction takes the write lock at its start.
    """
    return type(row)._default_manager.select_for_update(no_key=True).get(pk=row.pk)
