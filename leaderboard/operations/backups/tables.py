"""A database's rows as JSON Lines, in a form that owes nothing to the database."""

import base64
import json
from collections.abc import Iterable, Iterator
from datetime import datetime, timedelta
from itertools import islice
from typing import Any

from django.apps.registry import Apps
from django.db import connections, models
from django.utils.duration import duration_iso_string

ModelClass = type[models.Model]

# These tables matter only for the moment and are left out, so after a restore all sign in again.
TRANSIENT = (
    "django_session",
    "leaderboard_worker",
    "leaderboard_ratewindow",
    "leaderboard_pairanalysis",
    "leaderboard_pairblock",
)


def of(apps: Apps) -> dict[str, ModelClass]:
    """Return every model by the name of its table."""
    return {model._meta.db_table: model for model in apps.get_models(include_auto_created=True)}


def dump(model: ModelClass, alias: str) -> Iterator[str]:
    """Yield a line with the names of the columns, then a line for each row."""
    fields = model._meta.concrete_fields
    yield json.dumps([field.column for field in fields]) + "\n"
    names = [field.attname for field in fields]
    rows = model._base_manager.using(alias).order_by("pk").values_list(*names)
    for row in rows.iterator(_batch_size(model)):
        yield json.dumps(row, default=_encode) + "\n"


def load(model: ModelClass, alias: str, lines: Iterable[str]) -> None:
    """Insert what `dump` wrote. It takes SQL, as saving a model would renew its timestamps."""
    connection = connections[alias]
    rows = map(json.loads, lines)
    by_column = {field.column: field for field in model._meta.concrete_fields}
    columns = next(rows)
    fields = [by_column[column] for column in columns]
    quote = connection.ops.quote_name
    insert = (
        f"INSERT INTO {quote(model._meta.db_table)} ({', '.join(map(quote, columns))}) "
        f"VALUES ({', '.join(['%s'] * len(fields))})"
    )

    def for_database(row: list[Any]) -> list[Any]:
        return [
            field.get_db_prep_save(field.to_python(value), connection)
            for field, value in zip(fields, row, strict=True)
        ]

    with connection.cursor() as cursor:
        while batch := list(islice(rows, _batch_size(model))):
            cursor.executemany(insert, [for_database(row) for row in batch])


def _batch_size(model: ModelClass) -> int:
    """Return how many rows to hold at once. One with a file may take hundreds of megabytes."""
    is_large = model._meta.model_name in ("output", "cut", "passage") or any(
        isinstance(field, models.BinaryField) for field in model._meta.concrete_fields
    )
    return 5 if is_large else 1000


def _encode(value: Any) -> str:
    """Return what JSON has no type for as the text that its field's `to_python` reads."""
    if isinstance(value, datetime):
        return value.isoformat()
    if isinstance(value, timedelta):
        return duration_iso_string(value)
    return base64.b64encode(value).decode()
