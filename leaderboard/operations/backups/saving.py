"""Writing a backup, while the site runs."""

import json
import shutil
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from typing import IO

from django.core.files.storage import default_storage
from django.db import connection, transaction
from django.db.migrations.loader import MigrationLoader

from leaderboard.operations.backups import FORMAT, tables
from leaderboard.rules import uploads


def write(target: IO[bytes]) -> list[str]:
    """Write the backup, and return the names of the stored files that were gone."""
    with zipfile.ZipFile(target, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        with _snapshot():
            # The schema is the database's own, so that a backup before an upgrade changes nothing.
            loader = MigrationLoader(connection)
            applied = sorted(loader.applied_migrations.keys() & loader.graph.nodes.keys())
            manifest = {"format": FORMAT, "migrations": applied}
            archive.writestr("manifest.json", json.dumps(manifest))
            models = tables.of(loader.project_state(applied).apps)
            for table, model in sorted(models.items()):
                if table not in tables.TRANSIENT:
                    _write_table(table, model, archive)
            names = uploads.stored_names(models.values())
        gone = []
        for name in sorted(names):
            try:
                _write_file(name, archive)
            except FileNotFoundError:
                gone.append(name)
        return gone


def _write_table(table: str, model: tables.ModelClass, archive: zipfile.ZipFile) -> None:
    with archive.open(f"tables/{table}.jsonl", "w", force_zip64=True) as member:
        for line in tables.dump(model, connection.alias):
            member.write(line.encode())


def _write_file(name: str, archive: zipfile.ZipFile) -> None:
    with (
        default_storage.open(name, "rb") as stored,
        archive.open(f"files/{name}", "w", force_zip64=True) as member,
    ):
        shutil.copyfileobj(stored, member)


@contextmanager
def _snapshot() -> Iterator[None]:
    """Show all tables as of one moment, without holding up anyone who writes."""
    connection.ensure_connection()
    # The site's mode for SQLite takes the write lock at once. PostgreSQL ignores this attribute.
    mode = getattr(connection, "transaction_mode", None)
    connection.transaction_mode = "DEFERRED"  # type: ignore[attr-defined]
    try:
        with transaction.atomic():
            if connection.vendor == "postgresql":
                with connection.cursor() as cursor:
                    cursor.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ ONLY")
            yield
    finally:
        connection.transaction_mode = mode  # type: ignore[attr-defined]
