"""What the commands that open the site's database share. Django is imported only when they run."""

import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import click

from scoring.errors import InputError


def data_dir_option(command: Callable[..., Any]) -> Callable[..., Any]:
    return click.option(
        "--data-dir",
        type=click.Path(file_okay=False, path_type=Path),
        help="Where the site keeps its database, files and secret.  "
        "[default: $DEADHEAT_DATA_DIR, or ./deadheat-data]",
    )(command)


def load(data_dir: Path | None) -> None:
    """Read the settings and set Django up."""
    import django
    from django.core.exceptions import ImproperlyConfigured

    if data_dir:
        os.environ["DEADHEAT_DATA_DIR"] = str(data_dir)
    os.environ["DJANGO_SETTINGS_MODULE"] = "leaderboard.settings"
    try:
        django.setup()
    except ImproperlyConfigured as error:
        raise InputError(str(error)) from None


@contextmanager
def database_errors() -> Iterator[None]:
    """Turn a fault of the database into a message that says which database it is."""
    from django.conf import settings
    from django.db import DatabaseError

    try:
        yield
    except DatabaseError as error:
        where = "in DATABASE_URL" if os.environ.get("DATABASE_URL") else f"in {settings.DATA_DIR}"
        raise InputError(f"Cannot use the database {where}: {error}") from None


def migrate() -> None:
    """Bring the database up to date. Processes that start at once take turns."""
    from django.conf import settings
    from django.core.management import call_command
    from django.db import connection
    from django.db.migrations.executor import MigrationExecutor
    from filelock import FileLock

    with database_errors(), FileLock(settings.DATA_DIR / "migrate.lock"):
        if connection.vendor == "postgresql":  # They may be on several machines.
            connection.cursor().execute("SELECT pg_advisory_lock(hashtext('deadheat migrate'))")
        executor = MigrationExecutor(connection)
        if executor.migration_plan(executor.loader.graph.leaf_nodes()):
            call_command("migrate", verbosity=0, interactive=False)
        connection.close()  # This frees PostgreSQL's lock.


def open_site(data_dir: Path | None) -> None:
    load(data_dir)
    migrate()
