"""A database's rows as JSON Lines, in a form that owes nothing to the database."""

import base64
import json
from collections.abc import Iterable, Iterator
from datetime import datetime
from itertools import islice
from typing import Any

from django.apps.registry import Apps
from django.db import connections, models

Model = type[models.Model]

# Of the moment only. After a restore, everyone signs in again.
PASSING = ("django_session", "leaderboard_worker", "leaderboard_ratewindow")


def of(apps: Apps) -> dict[str, Model]:
    return {model._meta.db_table: model for model in apps.get_models(include_auto_created=True)}


def dump(model: Model, alias: str) -> Iterator[str]:
    fields = model._meta.concrete_fields
    yield json.dumps([field.column for field in fields]) + "\n"
    rows = model._base_manager.using(alias).order_by("pk").values_list(*(f.attname for f in fields))
    for row in rows.iterator(_batch_size(model)):
        yield json.dumps(row, default=_encode) + "\n"


def load(model: Model, alias: str, lines: Iterable[str]) -> None:
    """By plain SQL, as saving a model would give it new timestamps."""
    connection, rows = connections[alias], map(json.loads, lines)
    by_column = {field.column: field for field in model._meta.concrete_fields}
    columns = next(rows)
    fields = [by_column[column] for column in columns]
    quote = connection.ops.quote_name
    insert = (
        f"INSERT INTO {quote(model._meta.db_table)} ({', '.join(map(quote, columns))}) "
        f"VALUES ({', '.join(['%s'] * len(fields))})"
    )
    with connection.cursor() as cursor:
        while batch := list(islice(rows, _batch_size(model))):
            values = [
                [
                    f.get_db_prep_save(f.to_python(v), connection)
                    for f, v in zip(fields, row, strict=True)
                ]
                for row in batch
            ]
            cursor.executemany(insert, values)


def _batch_size(model: Model) -> int:
    """A row with a file in it may take hundreds of megabytes."""
    is_large = model._meta.model_name == "output" or any(
        isinstance(field, models.BinaryField) for field in model._meta.concrete_fields
    )
    return 5 if is_large else 1000


def _encode(value: Any) -> str:
    return value.isoformat() if isinstance(value, datetime) else base64.b64encode(value).decode()
