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
    """Returns the names of stored files that were gone."""
    with zipfile.ZipFile(target, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        with _snapshot():
            # The database's own schema, so that a backup before an upgrade changes nothing.
            loader = MigrationLoader(connection)
            applied = sorted(loader.applied_migrations.keys() & loader.graph.nodes.keys())
            manifest = {"format": FORMAT, "migrations": applied}
            archive.writestr("manifest.json", json.dumps(manifest))
            models = tables.of(loader.project_state(applied).apps)
            for table, model in sorted(models.items()):
                if table not in tables.PASSING:
                    with archive.open(f"tables/{table}.jsonl", "w", force_zip64=True) as member:
                        for line in tables.dump(model, connection.alias):
                            member.write(line.encode())
            names = uploads.stored_names(models.values())
        return [name for name in sorted(names) if not _copy(name, archive)]


def _copy(name: str, archive: zipfile.ZipFile) -> bool:
    try:
        stored = default_storage.open(name, "rb")
    except FileNotFoundError:
        return False
    with stored, archive.open(f"files/{name}", "w", force_zip64=True) as member:
        shutil.copyfileobj(stored, member)
    return True


@contextmanager
def _snapshot() -> Iterator[None]:
    """All tables as of one moment, without holding up anyone who writes."""
    connection.ensure_connection()
    mode = vars(connection).get("transaction_mode")
    vars(connection)["transaction_mode"] = "DEFERRED"  # SQLite's; ours takes the write lock
    try:
        with transaction.atomic():
            if connection.vendor == "postgresql":
                with connection.cursor() as cursor:
                    cursor.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ ONLY")
            yield
    finally:
        vars(connection)["transaction_mode"] = mode
