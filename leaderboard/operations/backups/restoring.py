"""Putting a backup in the place of a site's data: all of it, or nothing."""

import json
import zipfile
import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager
from functools import partial
from io import TextIOWrapper
from pathlib import Path
from tempfile import TemporaryDirectory

from django.apps import apps
from django.conf import settings
from django.core.files import File
from django.core.files.storage import default_storage
from django.core.management.color import no_style
from django.db import connection, connections, transaction
from django.db.migrations.executor import MigrationExecutor
from django.db.migrations.loader import MigrationLoader
from django.db.models import F, Max

from leaderboard.config import restore_lock
from leaderboard.models import Job, Task, User
from leaderboard.operations.backups import FORMAT, tables
from leaderboard.rules import uploads
from scoring.errors import InputError

# It returns a model's table in the form that `tables.dump` writes.
Lines = Callable[[tables.ModelClass], Iterable[str]]

_STAGE = "restoring"


def restore(path: Path, *, replace: bool) -> None:
    if not replace and (User.objects.exists() or Task.objects.exists()):
        raise InputError(
            "This site has accounts or tasks, which a restore would delete. "
            "Back them up, then give --replace."
        )
    try:
        with zipfile.ZipFile(path) as archive, ExitStack() as stack:
            migrations = _migrations(archive, path)
            lines: Lines = partial(_read, archive)
            if migrations != MigrationLoader(None).graph.nodes.keys():
                lines = stack.enter_context(_upgraded(lines, migrations))
            _copy_files(archive)
            with restore_lock.holding():
                _replace_tables(lines)
    except (zipfile.BadZipFile, zlib.error, KeyError, EOFError, json.JSONDecodeError) as error:
        raise InputError(
            f"{path} is not a whole deadheat backup ({error}). The site's data is as it was."
        ) from None


def _migrations(archive: zipfile.ZipFile, path: Path) -> set[tuple[str, str]]:
    """Return the migrations that the backup's tables have, if this release knows them all."""
    manifest = json.loads(archive.read("manifest.json"))
    migrations = {(app, name) for app, name in manifest["migrations"]}
    if manifest["format"] > FORMAT or migrations - MigrationLoader(None).graph.nodes.keys():
        raise InputError(f"{path} comes from a later release. Upgrade deadheat first.")
    return migrations


def _read(archive: zipfile.ZipFile, model: tables.ModelClass) -> Iterable[str]:
    return TextIOWrapper(archive.open(f"tables/{model._meta.db_table}.jsonl"), "utf-8")


@contextmanager
def _upgraded(lines: Lines, migrations: set[tuple[str, str]]) -> Iterator[Lines]:
    """Take an older backup through the later migrations, in a database of its own."""
    with TemporaryDirectory(dir=settings.DATA_DIR) as folder:
        config = {"ENGINE": "django.db.backends.sqlite3", "NAME": Path(folder, "stage.sqlite3")}
        options = {"init_command": "PRAGMA synchronous = OFF"}  # It need not outlast a crash.
        connections.settings[_STAGE] = connection.settings_dict | config | {"OPTIONS": options}
        try:
            models = _create_tables(migrations)
            with transaction.atomic(_STAGE):
                _fill(models, _STAGE, lines)
            executor = MigrationExecutor(connections[_STAGE])
            executor.migrate(executor.loader.graph.leaf_nodes())
            yield lambda model: tables.dump(model, _STAGE)
        finally:
            connections[_STAGE].close()
            del connections[_STAGE], connections.settings[_STAGE]


def _create_tables(migrations: set[tuple[str, str]]) -> list[tables.ModelClass]:
    """Make the tables as these migrations leave them, which is far quicker than running them."""
    executor = MigrationExecutor(connections[_STAGE])
    state = executor.loader.project_state(sorted(migrations))
    with connections[_STAGE].schema_editor() as editor:
        for model in state.apps.get_models():
            editor.create_model(model)
    for key in sorted(migrations):
        executor.recorder.record_applied(*key)
    return list(tables.of(state.apps).values())


def _copy_files(archive: zipfile.ZipFile) -> None:
    """Copy the files before the tables. That harms no live file, as no name is ever used twice."""
    for member in archive.infolist():
        name = member.filename.removeprefix("files/")
        if name == member.filename or member.is_dir():
            continue
        if default_storage.exists(name) and default_storage.size(name) != member.file_size:
            default_storage.delete(name)  # An earlier restore left it half written.
        if not default_storage.exists(name):
            with archive.open(member) as stream:
                default_storage.save(name, File(stream))


@transaction.atomic
def _replace_tables(lines: Lines) -> None:
    models = tables.of(apps)
    with connection.cursor() as cursor:
        if connection.vendor == "postgresql":  # Readers go on, and the workers wait to write.
            names = ", ".join(map(connection.ops.quote_name, sorted(models)))
            cursor.execute(f"LOCK TABLE {names} IN EXCLUSIVE MODE")
        old_files = uploads.stored_names(models.values())
        claims = Job.objects.aggregate(most=Max("claims", default=0))["most"]
        _fill(models.values(), connection.alias, lines)
        for statement in connection.ops.sequence_reset_sql(no_style(), list(models.values())):
            cursor.execute(statement)
    # No run that started on the old data holds a job any more.
    Job.objects.update(claims=F("claims") + claims + 1, notified_at=None)
    running = Job.objects.filter(state=Job.State.RUNNING)
    running.update(state=Job.State.WAITING, attempts=0, lease_until=None)
    for name in old_files - uploads.stored_names(models.values()):
        uploads.delete_named_on_commit(name)


def _fill(models: Iterable[tables.ModelClass], alias: str, lines: Lines) -> None:
    """Replace the tables' rows. Any order will do, as only the commit checks foreign keys."""
    for model in models:
        table = model._meta.db_table
        with connections[alias].cursor() as cursor:
            cursor.execute(f"DELETE FROM {connections[alias].ops.quote_name(table)}")
        if table not in tables.TRANSIENT:
            tables.load(model, alias, lines(model))
