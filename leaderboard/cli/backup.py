"""`deadheat backup`: the whole site as one file."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

import click

from leaderboard.cli import site
from leaderboard.cli.offline.console import warn
from scoring.errors import InputError


@click.command("backup")
@click.argument("path", metavar="FILE", type=click.Path(dir_okay=False, path_type=Path))
@site.data_dir_option
def command(path: Path, data_dir: Path | None) -> None:
    """Write accounts, tasks, submissions, rankings and corpora to FILE, while the site runs.

    The file holds references and password hashes, so only its owner may read it.
    """
    site.load(data_dir)
    from django.conf import settings
    from django.db import connection

    from leaderboard.operations.backups import saving

    if path.exists():
        raise InputError(f"{path} exists. Choose another name, so that no backup is lost.")
    if not path.parent.is_dir():
        raise InputError(f"There is no folder {path.parent}.")
    with site.database_errors():
        if "leaderboard_task" not in connection.introspection.table_names():
            raise InputError(f"There is no site in {settings.DATA_DIR} or in DATABASE_URL.")
        with _whole_or_absent(path) as stream:
            missing = saving.write(stream)
    for name in missing:
        warn(f"The stored file {name} is gone, so the backup lacks it.")
    click.echo(f"Wrote {path} ({path.stat().st_size / 1e6:,.1f} MB).")


@contextmanager
def _whole_or_absent(path: Path) -> Iterator[BinaryIO]:
    """Yield a stream to a private file, which gets its name only once it is whole and on disk."""
    unfinished = path.with_name(f".backup-{os.urandom(6).hex()}")
    try:
        unfinished.touch(mode=0o600, exist_ok=False)
        with unfinished.open("wb") as stream:
            yield stream
            stream.flush()
            os.fsync(stream.fileno())
        unfinished.replace(path)  # Windows renames and deletes only a file that is closed.
    finally:
        unfinished.unlink(missing_ok=True)
